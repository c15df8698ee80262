// A config's TOML, edited by replacing ranges of its text, with the interface of JsonText. Each edit is read back, and
// refused if it changed any value but its own. Nothing here touches a file.
#pragma once

#include "manage/clients/TomlOutline.h"
#include "manage/clients/WrittenMember.h"

#include <map>

namespace bk::clients {

class TomlText {
public:
    using Path = TomlItem::Path;

    /// Errors name the line, and never quote the text.
    static Result<TomlText> parse(QByteArray text);

    const QByteArray& text() const { return text_; }
    /// As JSON; no value when the path leads nowhere.
    Json value(const Path& path) const;
    /// In the order of the text. A source holds the headers and assignments that define the member.
    std::vector<WrittenMember> membersOf(const Path& path) const;

    /// Sets the value, or adds it in the way that its parent is written. Missing parents are created.
    Result<TomlText> with(const Path& path, const Json& value) const;
    /// Replaces an existing member's source with exactly this text.
    Result<TomlText> withSource(const Path& path, const QByteArray& source) const;
    /// Undoes with() byte for byte, except for a header that it added to a table which had none.
    Result<TomlText> without(const Path& path) const;

private:
    struct Piece;
    using Pieces = std::vector<Piece>;

    std::map<std::string, Pieces> piecesIn(const Path& table) const;
    Pieces piecesOf(const Path& path) const;
    QByteArray section(const Path& path, const Json& table) const;
    Result<QByteArray> added(const Path& path, const Json& value) const;
    Result<TomlText> checked(QByteArray edited, const Path& path) const;

    QByteArray text_;
    Json root_;
    std::vector<TomlItem> items_;
};

} // namespace bk::clients
