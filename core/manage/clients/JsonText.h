// A config's JSON, edited by replacing ranges of its text. Comments, trailing commas, order, numbers, indentation
// and line ends outside the member that changes stay as they are. Nothing here touches a file.
#pragma once

#include "manage/clients/JsonSyntax.h"
#include "manage/clients/WrittenMember.h"

namespace bk::clients {

class JsonText {
public:
    /// Keys from the top down. Of repeated keys the last counts, as it does for the clients.
    using Path = std::vector<std::string>;

    /// The text must hold an object; one with no value counts as `{}`. Errors name the line.
    static Result<JsonText> parse(QByteArray text, Syntax syntax);

    const QByteArray& text() const { return text_; }
    /// As standard JSON; no value when the path leads nowhere.
    Json value(const Path& path) const;
    /// The value as it is written, comments included.
    QByteArray source(const Path& path) const;
    /// In the order of the text.
    std::vector<WrittenMember> membersOf(const Path& path) const;

    /// Sets the member, or adds it after the last one, laid out like its neighbours. Missing parents are created.
    Result<JsonText> with(const Path& path, const Json& value) const;
    /// Replaces an existing member's value with exactly this text.
    Result<JsonText> withSource(const Path& path, const QByteArray& source) const;
    /// Undoes with() byte for byte, except that an object left empty becomes `{}`.
    Result<JsonText> without(const Path& path) const;

    /// Adds an element to an array, laid out like the one that is at `index` now. With none there, nothing changes.
    Result<JsonText> withElementBefore(const Path& path, size_t index, const Json& element) const;
    /// Undoes withElementBefore() byte for byte.
    Result<JsonText> withoutElement(const Path& path, size_t index) const;

private:
    struct Span;
    struct Layout;

    JsonText(QByteArray text, Blanked blanked, Syntax syntax);

    qsizetype offsetOf(const Json& part) const;
    std::vector<Span> spansIn(const Json& object) const;
    std::vector<Span> elementSpansIn(const Json& array) const;
    std::optional<qsizetype> commaAfter(qsizetype offset) const;
    QByteArray indentAt(qsizetype offset) const;
    bool startsLine(qsizetype offset) const;
    bool endsLineComment(std::optional<qsizetype> offset) const;
    Layout layoutAt(qsizetype offset, bool multiline) const;

    QByteArray appended(const Json& object, bool objectStartsLine, const std::string& key, const Json& value) const;
    QByteArray removed(const Json& parent, const std::vector<Span>& spans, size_t index) const;

    QByteArray text_;
    QByteArray code_;
    std::vector<qsizetype> lineCommentEnds_;
    qsizetype rootOffset_ = 0;
    Json root_;
    Syntax syntax_;
};

} // namespace bk::clients
