#include "relay/filters/pager/ReadMore.h"

#include <algorithm>

namespace bk {
namespace {

constexpr qsizetype maxSearchLength = 300;
constexpr qsizetype maxPathBytes = 2000;
constexpr size_t maxFields = 1000;

} // namespace

Result<ReadMore> ReadMore::from(const Json& arguments)
{
    Json::Members given = arguments.members();
    // Some models send null for what they mean to leave out.
    std::erase_if(given, [](const Json::Member& member) { return member.value.type() == Json::Type::Null; });
    if (!given["cursor"].isString())
        return fail(R"("cursor" is missing. Copy it from the summary of a partial result.)");
    const QString cursor = given["cursor"].toText().trimmed();
    bool isNumber = false;
    ReadMore request{cursor.section('.', 0, 0).toStdString(), cursor.section('.', 1).toUInt(&isNumber)};
    if (!isNumber)
        return fail(unknownCursor());

    if (const Json limit = given["limit"]) {
        const double number = limit.toNumber().value_or(limit.toText().toDouble());
        if (!(number >= 1))
            return fail(QString(R"("limit" must be a number from 1 to %1.)").arg(maxLimit));
        request.limit = static_cast<int>(std::min<double>(number, maxLimit));
    }
    if (const Json path = given["path"]) {
        if (!path.isString() || path.size() > maxPathBytes)
            return fail(R"("path" must be a JSON Pointer, such as "/items/0".)");
        request.path = path.toText() == "/" ? QString() : path.toText();
    }
    if (const Json search = given["search"]) {
        request.search = search.isString() ? search.toText() : QString::fromUtf8(search.bytes());
        if (request.search->size() > maxSearchLength || search.isArray() || search.isObject())
            return fail(QString(R"("search" must be text of at most %1 characters.)").arg(maxSearchLength));
    }
    if (const Json fields = given["fields"]) {
        const std::vector<Json> keys = fields.elements(maxFields + 1);
        if (!fields.isArray() || keys.size() > maxFields || !std::ranges::all_of(keys, &Json::isString))
            return fail(
                QString(R"("fields" must be a list of at most %1 keys, such as ["id","title"].)").arg(maxFields));
        std::ranges::transform(keys, std::back_inserter(request.fields.emplace()), &Json::toText);
    }
    return request;
}

QString unknownCursor()
{
    return "this cursor is unknown or has expired. Stored results last an hour at most and end with a restart. "
           "Check that it was copied exactly; otherwise call the original tool again, if that is safe.";
}

} // namespace bk
