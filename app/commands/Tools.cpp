// `tools`: an entry's tools, as a client would be shown them.
#include "app/cli/ServerText.h"
#include "app/commands/Commands.h"
#include "app/commands/Probing.h"
#include "base/platform/Log.h"

#include <set>

namespace bk::cli {
namespace {

/// As in `search(query, [limit])`.
QString signatureOf(const Json& tool)
{
    const Json schema = tool["inputSchema"];
    std::set<std::string> required;
    for (const Json& name : schema["required"].elements())
        required.insert(name.toString());
    QStringList parameters;
    for (const Json::Member& property : schema["properties"].members()) {
        const QString name = QString::fromStdString(property.key);
        parameters += required.contains(property.key) ? name : '[' + name + ']';
    }
    return inert(QString("%1(%2)").arg(tool["name"].toText(), parameters.join(", ")).simplified());
}

void printTools(const std::vector<Json>& tools)
{
    constexpr qsizetype maxDescriptionLength = 200;
    if (tools.empty())
        print("The server has no tools.");
    for (const Json& tool : tools) {
        print(signatureOf(tool));
        if (const QString words = log::excerpt(tool["description"].toText(), maxDescriptionLength); !words.isEmpty())
            print("    " + words);
    }
}

Exit runTools(const Arguments& arguments)
{
    return runProbe(arguments.value("NAME"), [&arguments](Probe& probe) {
        probe.listTools([&arguments, &probe](const Result<std::vector<Json>>& tools) {
            if (!tools)
                return closeAndLeave(probe, refuse(tools.error()));
            if (arguments.has("--json"))
                print(inertJson(Json::object({{"tools", Json::array(*tools)}})));
            else
                printTools(*tools);
            closeAndLeave(probe, Exit::Done);
        });
    });
}

} // namespace

Command toolsCommand()
{
    return {"tools",
            "List an entry's tools",
            {entryName, {"--json", "Print one line of JSON, with the schemas", Parameter::Takes::Nothing}},
            runTools};
}

} // namespace bk::cli
