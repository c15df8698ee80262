// One JSON-RPC message: its original bytes, and slices of the few fields that decide where it goes.
#pragma once

#include "base/protocol/Json.h"
#include "base/protocol/Method.h"

#include <functional>

namespace bk {

/// The size limit of one message, counted after decompression.
inline constexpr qsizetype maxMessageBytes = 64 << 20;
/// For what comes from a relay of ours, which may have added to a message at the limit.
inline constexpr qsizetype maxRelayedBytes = 2 * maxMessageBytes;
/// The most messages in a batch, tools in a list, or blocks that are paged one by one.
inline constexpr size_t maxListItems = 100'000;

enum class RpcError {
    Parse = -32700,
    InvalidRequest = -32600,
    MethodNotFound = -32601,
    InvalidParams = -32602,
    Internal = -32603,
    /// Revision 2026-07-28 uses InvalidParams for this.
    ResourceNotFound = -32002,
    HeaderMismatch = -32020,
    MissingCapability = -32021,
    UnsupportedRevision = -32022,
};

/// Reads JSON as it travels, and drops a byte order mark and any line breaks between tokens, so that it fits a line.
/// Bytes that are not UTF-8 become U+FFFD.
Result<Json> parseWireJson(QByteArray text);

/// The elements of an array that a peer sent; nothing when there are more than maxListItems.
std::optional<std::vector<Json>> itemsOf(const Json& list);
/// The same for a batch, with an error that says so.
Result<std::vector<Json>> splitBatch(const Json& array);

class Message {
public:
    enum class Kind { Request, Notification, Response };

    Message() = default;

    /// Nothing when the value is no JSON-RPC message.
    static std::optional<Message> from(const Json& json);
    static Message request(const Json& id, Method method, const Json& params = {});
    static Message notification(Method method, const Json& params = {});
    static Message reply(const Json& id, const Json& result);
    static Message errorReply(const Json& id, RpcError code, const QString& text);
    static Message cancellation(const Json& id, const QString& reason);

    bool isRequest() const { return kind_ == Kind::Request; }
    bool isNotification() const { return kind_ == Kind::Notification; }
    bool isResponse() const { return kind_ == Kind::Response; }
    Method method() const { return method_; }

    const Json& json() const { return json_; }
    const Json& id() const { return id_; }
    const Json& methodName() const { return methodName_; }
    const Json& params() const { return params_; }
    const Json& result() const { return result_; }
    const Json& error() const { return error_; }
    bool hasError(RpcError code) const { return error_["code"].toNumber() == static_cast<int>(code); }
    /// One member of `params`, without reading them again.
    Json param(std::string_view key) const { return paramMembers_[key]; }
    /// The token under which a request asks for progress, if it does.
    Json progressToken() const { return param("_meta")["progressToken"]; }
    /// Whether it is the error of a peer that could not read the request's id.
    bool isAnonymousError() const { return error_ && (!id_ || id_.type() == Json::Type::Null); }

    Message withId(const Json& id) const;
    Message withParams(const Json& params) const;
    Message withParam(std::string_view key, const Json& value) const { return withParams(params_.with(key, value)); }
    Message withResult(const Json& result) const;
    /// A copy in which `part`, a slice of this message, is replaced.
    Message replaced(const Json& part, const Json& replacement) const;

private:
    Kind kind_ = Kind::Notification;
    Method method_ = Method::Other;
    Json json_;
    Json id_;
    Json methodName_;
    Json params_;
    Json result_;
    Json error_;
    Json::Members paramMembers_;
};

using MessageSink = std::function<void(const Message&)>;

/// The messages in a line, a body or an event: one, or those of a batch.
Result<std::vector<Message>> messagesIn(QByteArray text);

/// Equal for two spellings of one id or progress token, and different for `1` and `"1"`.
std::string idKey(const Json& id);
/// Whether `echo` is `id`, perhaps rounded or respelled by a server that holds numbers as doubles.
bool echoesId(const Json& echo, const Json& id);
/// The first and last bytes of a text: all that salvageId() reads.
QByteArray endsOf(const QByteArray& text);
/// The id in text that was too large or too broken to parse, when it stands first or last as SDKs put it.
Json salvageId(const QByteArray& text);

/// A `{"type": "text"}` content block.
Json textBlock(const Json& text);
Json textBlock(const QString& text);
/// A tool result of one text block.
Json textResult(const QString& text);
/// Whether a tool result can answer the request. A call that expects a task takes none.
bool takesToolResult(const Message& request);
/// A tool result with `isError`.
Json toolError(const Message& call, const Json& text);
/// A tool error, or a JSON-RPC error for a request that takes none.
Message failureReply(const Message& request, const QString& text);

} // namespace bk
