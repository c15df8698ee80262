// A stdio MCP server for the tests, which misbehaves on request. It appends each call's tool to $HOME/calls.
#include "base/platform/Paths.h"
#include "base/protocol/Message.h"

#include <QCoreApplication>
#include <QDir>
#include <QProcess>
#include <QThread>

#include <fstream>
#include <iostream>

namespace bk {
namespace {

const Json greeting =
    R"({"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"scripted","version":"1"}})"_json;

QStringList commandLine;

/// A process that outlives the server, and that no closed stdin would end.
qint64 startHelper()
{
    static auto* const helpers = new QObject;
    auto* helper = new QProcess(helpers);
    helper->start(commandLine.first(), {"--sleep"});
    helper->waitForStarted();
    return helper->processId();
}

Json toolList()
{
    std::vector<Json> tools;
    for (const char* name : {"echo", "pid", "folder", "variable", "print", "complain", "crash"})
        tools.push_back(Json::object({{"name", Json::string(name)}, {"inputSchema", R"({"type":"object"})"_json}}));
    return Json::object({{"tools", Json::array(tools)}});
}

/// Every tool takes one argument, `text`, and most answer with it.
QString runTool(const std::string& tool, const std::string& text)
{
    std::ofstream((paths::userHome() + "/calls").toStdString(), std::ios::app | std::ios::binary) << tool << '\n';
    if (tool == "pid")
        return QString::number(QCoreApplication::applicationPid());
    if (tool == "arguments")
        return commandLine.sliced(1).join('\n');
    if (tool == "helper")
        return QString::number(startHelper());
    if (tool == "folder")
        return QDir::currentPath();
    if (tool == "variable")
        return qEnvironmentVariable(text.c_str());
    if (tool == "print")
        std::cout << text;
    if (tool == "complain" || tool == "crash")
        std::cerr << text << '\n';
    if (tool == "crash")
        std::_Exit(3);
    return QString::fromStdString(text);
}

Json resultFor(const Message& request)
{
    switch (request.method()) {
    case Method::Initialize: return greeting;
    case Method::ListTools: return toolList();
    case Method::CallTool:
        return textResult(runTool(request.param("name").toString(), request.param("arguments")["text"].toString()));
    default: return "{}"_json;
    }
}

} // namespace
} // namespace bk

int main(int argc, char** argv)
{
    using namespace bk;
    commandLine = QStringList(argv, argv + argc);
    if (commandLine.contains("--sleep"))
        QThread::sleep(120);
    for (std::string line; std::getline(std::cin, line);) {
        const auto message = Message::from(Json::parse(QByteArray::fromStdString(line)).value_or(Json()));
        if (!message || !message->isRequest())
            continue;
        const Message reply = Message::reply(message->id(), resultFor(*message));
        std::cout << reply.json().raw() << '\n' << std::flush;
    }
}
