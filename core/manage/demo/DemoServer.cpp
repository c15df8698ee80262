#include "manage/demo/DemoServer.h"

#include "base/platform/Program.h"
#include "manage/demo/Tools.h"

#include <QUuid>

#include <array>

namespace bk::demo {
namespace {

using loopback::Exchange;

constexpr const char* endpoint = "/mcp";
constexpr size_t maxSessions = 1000;
/// Newest first. Earlier revisions would oblige the server to take batches.
constexpr std::array revisions{"2025-11-25", "2025-06-18"};

bool supportsRevision(const QByteArray& revision)
{
    return std::find(revisions.begin(), revisions.end(), revision) != revisions.end();
}

/// Any web page can send requests to loopback, also under a name of its own that resolves there.
bool comesFromThisMachine(const loopback::HttpRequest& request)
{
    const auto isLocal = [](const QByteArray& url) {
        return QStringList{"127.0.0.1", "localhost", "::1"}.contains(QUrl::fromEncoded(url).host());
    };
    return isLocal("//" + request.headers.value("host"))
           && (!request.headers.contains("origin") || isLocal(request.headers.value("origin")));
}

void sendJson(Exchange& exchange, const Message& message, int status = 200, loopback::HeaderMap headers = {})
{
    headers.insert("Content-Type", "application/json");
    exchange.respond(status, std::move(headers), message.json().bytes());
}

void reject(Exchange& exchange, int status, const QString& reason, RpcError code = RpcError::InvalidRequest)
{
    sendJson(exchange, Message::errorReply("null"_json, code, reason), status);
}

void endIfOpen(Exchange* stream)
{
    if (stream != nullptr)
        stream->end();
}

} // namespace

void DemoServer::Session::endStreams()
{
    endIfOpen(events);
    for (const auto& [key, call] : calls)
        endIfOpen(call);
}

DemoServer::DemoServer() : http_([this](Exchange& exchange) { serve(exchange); }, maxMessageBytes) {}

Result<QUrl> DemoServer::listen(quint16 port)
{
    return http_.listen(port).transform([this] { return http_.url(endpoint); });
}

void DemoServer::serve(Exchange& exchange)
{
    const loopback::HttpRequest& request = exchange.request();
    if (!comesFromThisMachine(request))
        return reject(exchange, 403, "The Host and the Origin must be localhost or 127.0.0.1.");
    if (request.path() != endpoint)
        return exchange.respondWithText(404, "The MCP endpoint is " + http_.url(endpoint).toString());
    if (request.method == "POST")
        return post(exchange);
    if (request.method != "GET" && request.method != "DELETE")
        return exchange.respond(405, {{"Allow", "GET, POST, DELETE"}});

    const auto session = sessionOf(exchange);
    if (session == sessions_.end())
        return;
    if (request.method == "GET") {
        endIfOpen(std::exchange(session->events, &exchange));
        exchange.beginEvents();
    } else {
        session->endStreams();
        sessions_.erase(session);
        exchange.respond(200);
    }
}

void DemoServer::post(Exchange& exchange)
{
    const auto json = parseWireJson(exchange.request().body);
    if (!json)
        return reject(exchange, 400, "The body is not JSON: " + json.error(), RpcError::Parse);
    const auto message = Message::from(*json);
    if (!message)
        return reject(exchange, 400, "The body must be one JSON-RPC message.");
    if (message->isRequest() && message->method() == Method::Initialize)
        return initialize(*message, exchange);

    const auto session = sessionOf(exchange);
    if (session == sessions_.end())
        return;
    if (!message->isRequest()) {
        if (message->method() == Method::Cancelled)
            endIfOpen(session->calls[idKey(message->param("requestId"))]);
        return exchange.respond(202);
    }
    switch (message->method()) {
    case Method::Ping: return sendJson(exchange, Message::reply(message->id(), "{}"_json));
    case Method::ListTools: return sendJson(exchange, Message::reply(message->id(), toolList()));
    case Method::CallTool:
        std::erase_if(session->calls, [](const auto& call) { return call.second.isNull(); });
        session->calls[idKey(message->id())] = &exchange;
        return callTool(*message, exchange);
    default:
        return sendJson(exchange,
                        Message::errorReply(message->id(), RpcError::MethodNotFound, "The demo offers tools only."));
    }
}

void DemoServer::initialize(const Message& request, Exchange& exchange)
{
    if (sessions_.size() == maxSessions) {
        sessions_.back().endStreams();
        sessions_.pop_back();
    }
    sessions_.push_front({.id = QUuid::createUuid().toByteArray(QUuid::Id128)});

    const Json wanted = request.param("protocolVersion");
    const Json result = Json::object(
        {{"protocolVersion", supportsRevision(wanted.toText().toUtf8()) ? wanted : Json::string(revisions.front())},
         {"capabilities", R"({"tools":{}})"_json},
         {"serverInfo", R"({"name":"bridgekeeper-demo"})"_json.with("version", Json::string(program::version()))}});
    sendJson(exchange, Message::reply(request.id(), result), 200, {{"Mcp-Session-Id", sessions_.front().id}});
}

DemoServer::Sessions::iterator DemoServer::sessionOf(Exchange& exchange)
{
    const loopback::HeaderMap& headers = exchange.request().headers;
    const auto session = std::ranges::find(sessions_, headers.value("mcp-session-id"), &Session::id);
    if (!headers.contains("mcp-session-id")) {
        reject(exchange, 400, "Send `initialize` first, then its Mcp-Session-Id with every request.");
    } else if (session == sessions_.end()) {
        reject(exchange, 404, "The session has ended. Send `initialize` again.");
    } else if (!supportsRevision(headers.value("mcp-protocol-version", revisions.front()))) {
        reject(exchange, 400, "The MCP-Protocol-Version must be the one that `initialize` returned.");
    } else {
        sessions_.splice(sessions_.begin(), sessions_, session);
        return session;
    }
    return sessions_.end();
}

} // namespace bk::demo
