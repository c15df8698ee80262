// A text block that Bridgekeeper adds to a tool result. Paging keeps it on the first page.
#pragma once

#include "base/protocol/Message.h"

namespace bk {

inline constexpr std::string_view noteKey = "bridgekeeper/stateLost";

inline Json noteBlock(const QString& text)
{
    return textBlock("Note from Bridgekeeper: " + text).with("_meta", Json().with(noteKey, "true"_json));
}

inline bool isNoteBlock(const Json& block)
{
    return block["_meta"][noteKey].isTrue();
}

} // namespace bk
