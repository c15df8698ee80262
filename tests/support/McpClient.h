// Plays an MCP client on a program's stdio. It fails the running test when stdout carries anything but JSON-RPC
// messages, or when a request is answered twice.
#pragma once

#include "base/protocol/LineReader.h"
#include "tests/support/Messages.h"

#include <QProcess>

#include <map>

namespace bk::test {

class McpClient : public QObject {
public:
    explicit McpClient(QProcess& process);

    QProcess& process() const { return process_; }

    void sendLine(const QByteArray& line);
    /// Both return the request's id without waiting.
    Json request(Method method, const Json& params = {});
    Json startCall(std::string_view tool, const Json& arguments = "{}"_json);

    /// Waits for the reply. When none comes, the test fails and the message is empty.
    Message replyTo(const Json& id);
    bool hasReplyTo(const Json& id) const { return replies_.contains(idKey(id)); }

    /// Each of these waits for its reply, and returns whether that is a result.
    [[nodiscard]] bool handshake();
    [[nodiscard]] bool ping();

    Message call(std::string_view tool, const Json& arguments = "{}"_json)
    {
        return replyTo(startCall(tool, arguments));
    }
    /// Calls the `echo` tool of the mock or the demo, and returns the reply's text.
    QString echo(const QString& text) { return textOf(replyTo(startEcho(text))); }
    Json startEcho(const QString& text);

    /// Everything that has arrived, in order.
    const std::vector<Message>& received() const { return received_; }

private:
    void receive(const QByteArray& line);

    QProcess& process_;
    LineReader reader_;
    std::vector<Message> received_;
    std::map<std::string, Message> replies_;
    qint64 lastId_ = 0;
};

} // namespace bk::test
