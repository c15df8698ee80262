#include "relay/filters/pager/SplitResult.h"

#include "base/platform/Bytes.h"
#include "base/platform/Log.h"
#include "base/platform/Memory.h"
#include "base/protocol/JsonString.h"
#include "base/protocol/Revision.h"
#include "relay/Note.h"
#include "relay/filters/pager/JsonWalk.h"

namespace bk {
namespace {

constexpr std::string_view structuredKey = "structuredContent";

void appendContent(QByteArray& out, const Json& content)
{
    if (content.isString())
        appendUnescaped(out, content.raw().substr(1, content.raw().size() - 2));
    else
        out.append(content.raw());
}

bool equalButForSpace(std::string_view left, std::string_view right)
{
    if (left == right)
        return true;
    for (size_t inLeft = 0, inRight = 0;; ++inLeft, ++inRight) {
        inLeft = walk::skipSpace(left, inLeft);
        inRight = walk::skipSpace(right, inRight);
        if (inLeft == left.size() || inRight == right.size())
            return inLeft == left.size() && inRight == right.size();
        if (left[inLeft] != right[inRight])
            return false;
    }
}

/// Python's SDK sends a list as one block for each item. Such a run becomes the array again; any other, lines.
void appendRun(QByteArray& out, const std::vector<Json>& run)
{
    const qsizetype start = out.size();
    bool areRecords = run.size() > 1;
    for (const Json& content : run) {
        if (!areRecords)
            break;
        out += out.size() == start ? '[' : ',';
        const auto at = static_cast<size_t>(out.size());
        appendContent(out, content);
        const std::string_view text = viewOf(out);
        areRecords = walk::isAt(text, at, '{') && walk::skipValue(text, at) == text.size();
    }
    if (areRecords) {
        out += ']';
        return;
    }
    out.resize(start);
    for (const Json& content : run)
        appendContent(out.append(&content == run.data() ? "" : "\n"), content);
}

} // namespace

qsizetype PageExtras::mediaBytes() const
{
    qsizetype bytes = 0;
    for (const Json& block : media)
        bytes += block.size() + 1;
    return bytes;
}

SplitResult::SplitResult(const Json& result, qsizetype budget) : budget_(budget)
{
    const Json::Members members = result.members();
    isPageable_ =
        (members["content"] || members["contents"] || members[structuredKey]) && !revision::asksForInput(members);
    content_ = members["content"].isArray() ? members["content"] : members["contents"];
    structured_ = members[structuredKey];
    sortBlocks();
    sortMembers(members);
}

qsizetype SplitResult::uncountedBytes() const
{
    const qsizetype media = extras_.mediaBytes();
    return media + std::min(content_.size() - media, structured_.size());
}

void SplitResult::sortBlocks()
{
    const auto blocks = itemsOf(content_);
    if (!blocks) {
        blocks_.push_back({content_, 1, "the content blocks, as JSON"});
        return;
    }
    size_t number = 0;
    for (const Json& block : *blocks) {
        ++number;
        const Json::Members fields = block.members();
        const Json::Members resource = fields["resource"].members();
        const std::string type = fields["type"].toString();
        if (type == "image" || type == "audio" || resource["blob"] || fields["blob"]) {
            extras_.media.push_back(block);
        } else if (fields["_meta"] && !extras_.note && block.size() < budget_ / 3 && isNoteBlock(block)) {
            extras_.note = block;
        } else if (resource["text"].isString() && block.size() > budget_ / 2) {
            blocks_.push_back(
                {resource["text"], number, "the resource " + log::excerpt(resource["uri"].toText(), 200)});
        } else {
            blocks_.push_back(
                {(type == "text" || type.empty()) && fields["text"].isString() ? fields["text"] : block, number});
        }
    }
}

/// The note and the small members together leave two thirds of the budget to the summary and the page.
void SplitResult::sortMembers(const Json::Members& members)
{
    const Json isError = members["isError"];
    const Json resultType = members["resultType"];
    qsizetype room = std::min(budget_ / 4, budget_ / 3 - extras_.note.size());
    for (const auto& member : members) {
        // Of repeated keys, only the last one counts.
        const auto is = [&member](const Json& value) { return member.value.raw().data() == value.raw().data(); };
        if (is(content_) && content_.isArray())
            continue;
        const qsizetype size = Json::string(member.key).size() + member.value.size() + 2;
        const bool isFlag = (is(isError) || is(resultType)) && member.value.size() < 20;
        const bool isContent = member.key == "content" || member.key == "contents" || member.key == structuredKey;
        if (isFlag || (!isContent && size <= room)) {
            extras_.members.push_back(member);
            room -= size;
        } else {
            largeMembers_.push_back(member);
        }
    }
}

std::vector<Part> SplitResult::parts() const
{
    QByteArray text;
    qsizetype capacity = 0;
    for (const Block& block : blocks_)
        capacity += block.content.size() + 2;
    for (const auto& member : largeMembers_)
        capacity += member.value.size();
    makeRoom(text, capacity);
    [[maybe_unused]] const auto faulting = faultInBackground(text);

    std::vector<Part> parts;
    const auto endPart = [&](const QString& label) -> Part& {
        const size_t begin = parts.empty() ? 0 : parts.back().begin + parts.back().size;
        return parts.emplace_back(
            Part{.begin = begin, .size = static_cast<size_t>(text.size()) - begin, .label = label});
    };
    const auto isSmall = [this](const Block& block) {
        return block.label.isEmpty() && block.content.size() <= budget_ / 2;
    };
    for (auto first = blocks_.begin(); first != blocks_.end();) {
        const auto end = isSmall(*first) ? std::find_if_not(first, blocks_.end(), isSmall) : first + 1;
        std::vector<Json> run;
        std::transform(first, end, std::back_inserter(run), std::mem_fn(&Block::content));
        appendRun(text, run);
        QString label = first->label;
        if (run.size() > 1)
            label = QString("content blocks %1 to %2, joined").arg(first->number).arg((end - 1)->number);
        else if (label.isEmpty() && blocks_.size() > 1)
            label = QString("content block %1").arg(first->number);
        if (endPart(label).size == 0)
            parts.pop_back();
        first = end;
    }
    const auto contentSize = static_cast<size_t>(text.size());
    for (const auto& [key, value] : largeMembers_) {
        const bool isRepeat = key == structuredKey && repeats(value, {text.constData(), contentSize});
        text.append(value.raw());
        Part& part = endPart(log::excerpt(QString::fromStdString(key), 40));
        part.pointer = walk::pointerStep(Json::string(key).raw(), 0);
        part.isRepeat = isRepeat;
    }

    const auto blob = std::make_shared<Blob>(std::move(text));
    for (Part& part : parts) {
        part.blob = blob;
        if (!part.isRepeat)
            part.shape = shapeOf(part.text());
    }
    return parts;
}

/// Servers put the text's JSON there, or wrap it, or the text or the blocks themselves, in one member.
bool SplitResult::repeats(const Json& structured, std::string_view text) const
{
    if (equalButForSpace(structured.raw(), text))
        return true;
    const Json::Members members = structured.members();
    if (members.size() != 1)
        return false;
    const Json& wrapped = members.front().value;
    return wrapped == content_ || (blocks_.size() == 1 && wrapped == blocks_.front().content)
           || equalButForSpace(wrapped.raw(), text);
}

} // namespace bk
