#include "manage/adoption/Approvals.h"

#include "base/protocol/ReadMoreName.h"
#include "manage/clients/ConfigFile.h"
#include "manage/clients/JsonText.h"

#include <algorithm>

namespace bk::adoption {
namespace {

using clients::Client;
using clients::JsonText;

JsonText::Path pathOfRules(const char* list)
{
    return {"permissions", list};
}

QStringList rulesIn(const JsonText& text, const char* list)
{
    QStringList rules;
    std::ranges::transform(text.value(pathOfRules(list)).elements(), std::back_inserter(rules), &Json::toText);
    return rules;
}

/// The rule that covers a whole server. A rule for one tool adds `__` and the tool's name.
QString ruleForServer(QString server)
{
    static const QRegularExpression invalid("[^A-Za-z0-9_-]");
    return "mcp__" + server.replace(invalid, "_");
}

bool matchesWildcard(const QString& pattern, const QString& text)
{
    const QString expression = QRegularExpression::escape(pattern).replace("\\*", ".*");
    return QRegularExpression(QRegularExpression::anchoredPattern(expression)).match(text).hasMatch();
}

/// The index in `permissions.allow` where `rule` belongs; no value when it is not needed.
std::optional<size_t> indexFor(const JsonText& text, const QString& server, const QString& rule)
{
    const QString wholeServer = ruleForServer(server);
    const QStringList allowed = rulesIn(text, "allow");
    const auto forTool =
        std::ranges::find_if(allowed, [&](const QString& other) { return other.startsWith(wholeServer + "__"); });
    const auto covers = [&](const QString& other) { return other == wholeServer || matchesWildcard(other, rule); };
    if (forTool == allowed.end() || std::ranges::any_of(allowed + rulesIn(text, "ask") + rulesIn(text, "deny"), covers))
        return {};
    return static_cast<size_t>(forTool - allowed.begin());
}

Result<JsonText> parseRules(const FileContent& content)
{
    return JsonText::parse(content.value_or(QByteArray()), clients::Syntax::JsonWithTrailingCommas);
}

Result<> editRules(const Client& client, const QString& file,
                   const std::function<Result<JsonText>(const JsonText&)>& edit)
{
    // The id names the folder of backups, and these must not push out those of the client's config.
    const QByteArray id = QByteArray(client.id) + "-approvals";
    Client owner = client.at(file);
    owner.id = id.constData();
    return clients::editConfig(owner, [&](const FileContent& content) -> Result<clients::Rewrite> {
        const auto before = parseRules(content);
        const auto after = before.and_then(edit);
        if (!before || !after)
            return fail(QString("%1 cannot be used: %2").arg(file, after.error()));
        return after->text() == before->text() ? clients::Rewrite() : clients::Rewrite(std::in_place, after->text());
    });
}

} // namespace

std::optional<Approval> neededApproval(const Client& client, const QString& server, const QString& entry)
{
    if (!client.locateApprovals)
        return {};
    const Approval approval{client.locateApprovals(UserFolders::current()),
                            ruleForServer(server) + "__"
                                + QString::fromStdString(readMoreToolName(readMoreStem(entry)))};
    const auto text = clients::readConfig(client.at(approval.file)).and_then(parseRules);
    return text && indexFor(*text, server, approval.rule) ? std::optional(approval) : std::nullopt;
}

Result<> addApproval(const Client& client, const QString& server, const Approval& approval)
{
    return editRules(client, approval.file, [&](const JsonText& text) -> Result<JsonText> {
        const auto index = indexFor(text, server, approval.rule);
        return index ? text.withElementBefore(pathOfRules("allow"), *index, Json::text(approval.rule)) : text;
    });
}

Result<> removeApproval(const Client& client, const Approval& approval)
{
    return editRules(client, approval.file, [&](const JsonText& text) -> Result<JsonText> {
        const qsizetype index = rulesIn(text, "allow").indexOf(approval.rule);
        return index >= 0 ? text.withoutElement(pathOfRules("allow"), static_cast<size_t>(index)) : text;
    });
}

} // namespace bk::adoption
