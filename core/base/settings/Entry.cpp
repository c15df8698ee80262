#include "base/settings/Entry.h"

#include "base/platform/Log.h"
#include "base/platform/Paths.h"
#include "base/secrets/Detection.h"
#include "base/settings/CommandLine.h"
#include "base/settings/Sharing.h"
#include "base/settings/Url.h"

#include <QDir>
#include <QJsonArray>
#include <QRegularExpression>

namespace bk {
namespace {

/// A setting as the texts that its flag would take; nothing for a value that no flag could give.
std::optional<QStringList> textsOf(const QJsonValue& value)
{
    QStringList texts;
    for (const auto& item : value.isArray() ? value.toArray() : QJsonArray{value}) {
        if (item.isString())
            texts += item.toString();
        else if (item.isBool())
            texts += item.toBool() ? "true" : "false";
        else if (item.isDouble())
            texts += QString::number(item.toDouble(), 'g', 16);
        else
            return {};
    }
    return texts;
}

Result<> readOptions(Entry& entry, const QJsonObject& json)
{
    for (auto field = json.begin(); field != json.end(); ++field) {
        const Option* option = findOption(field.key());
        if (option == nullptr) {
            entry.unknownOptions.insert(field.key(), field.value());
            continue;
        }
        const auto texts = textsOf(field.value());
        if (!texts)
            return fail(QString("the option %1 must be text, or a list of texts").arg(field.key()));
        for (const QString& text : *texts) {
            if (auto assigned = option->assign(entry.options, text); !assigned)
                return assigned;
        }
    }
    return {};
}

/// Arguments may hold secrets, so only the script or package that an interpreter runs is named.
QString programName(const QStringList& command)
{
    static const QRegularExpression interpreter(R"(\A(node|npx|bunx?|uvx|python[\d.]*)\z)");
    static const QRegularExpression plain(R"(\A[\w@./-]+\z)");
    const QString program = QFileInfo(command.first()).fileName();
    const QString script = command.value(QStringList{"-y", "--yes", "-m"}.contains(command.value(1)) ? 2 : 1);
    if (!interpreter.match(program).hasMatch() || script.startsWith('-') || !plain.match(script).hasMatch()
        || !secrets::partsOf({}, script).isEmpty())
        return program;
    return program + ' ' + QFileInfo(script).fileName();
}

} // namespace

Kind Entry::kind() const
{
    if (!command.isEmpty())
        return Kind::Local;
    return manifest.isEmpty() ? Kind::Bridge : Kind::Adapter;
}

bool Entry::hasWorker() const
{
    return kind() != Kind::Local || (options.shared && !dependsOnClientFolder(*this));
}

Entry Entry::withoutPolicy() const
{
    Entry bare = *this;
    bare.enabled = true;
    for (const Option& option : optionTable()) {
        if (option.isPolicy())
            option.reset(bare.options);
    }
    return bare;
}

QString Entry::target() const
{
    switch (kind()) {
    case Kind::Bridge: return displayUrl(QUrl(url));
    case Kind::Local: return programName(command);
    case Kind::Adapter: return QFileInfo(manifest).fileName();
    }
    Q_UNREACHABLE();
}

QString Entry::label() const
{
    return name.isEmpty() ? target() : QString("\"%1\" (%2)").arg(name, target());
}

Result<> Entry::check() const
{
    if (int(!url.isEmpty()) + int(!command.isEmpty()) + int(!manifest.isEmpty()) != 1)
        return fail("a server needs either a URL or a command");
    for (const Option& option : optionTable()) {
        if (!option.kinds.testFlag(kind()) && !option.values(options).isEmpty())
            return fail(QString("--%1 does not apply to this kind of server").arg(option.name));
    }
    if (kind() == Kind::Bridge)
        return parseServerUrl(url, options.allowHttp).transform([](const QUrl&) {});
    return {};
}

void Entry::hideSecrets() const
{
    hideUrlSecrets(QUrl(url));
    for (const QString& assignment : options.environment)
        std::ranges::for_each(secrets::partsOf(assignment.section('=', 0, 0), assignment.section('=', 1)),
                              log::addSecret);
    for (const QStringList& words : {command, splitCommandLine(options.launch).value_or(QStringList())}) {
        for (qsizetype index = 1; index < words.size(); ++index)
            std::ranges::for_each(secrets::partsOfArgument(words, index), log::addSecret);
    }
}

QJsonObject Entry::toJson() const
{
    QJsonObject chosen = unknownOptions;
    for (const Option& option : optionTable()) {
        const QStringList values = option.values(options);
        if (values.isEmpty())
            continue;
        if (option.isList())
            chosen.insert(option.name, QJsonArray::fromStringList(values));
        else
            chosen.insert(option.name, option.isSwitch() ? QJsonValue(true) : values.first());
    }
    QJsonObject json = unknownFields;
    json.insert("name", name);
    json.insert("enabled", enabled);
    json.insert("options", chosen);
    switch (kind()) {
    case Kind::Bridge: json.insert("url", url); break;
    case Kind::Local: json.insert("command", QJsonArray::fromStringList(command)); break;
    case Kind::Adapter: json.insert("manifest", manifest); break;
    }
    return json;
}

Result<Entry> Entry::fromJson(QJsonObject json)
{
    const QJsonValue enabled = json.take("enabled");
    const QJsonValue options = json.take("options");
    const QJsonValue command = json.take("command");
    const auto words = textsOf(command.toArray());
    if (!words || !(command.isArray() || command.isUndefined()))
        return fail(R"("command" must be a list of texts)");
    Entry entry{.name = json.take("name").toString(),
                .enabled = enabled.toBool(true),
                .url = json.take("url").toString(),
                .command = *words,
                .manifest = json.take("manifest").toString()};
    entry.unknownFields = json;
    if (!(enabled.isBool() || enabled.isUndefined()) || !(options.isObject() || options.isUndefined()))
        return fail(R"("enabled" must be true or false, and "options" an object)");
    return checkEntryName(entry.name)
        .and_then([&] { return readOptions(entry, options.toObject()); })
        .and_then([&] { return entry.check(); })
        .transform([&] { return entry; });
}

Result<> checkEntryName(const QString& name)
{
    constexpr qsizetype maxNameLength = 100;
    const bool printable = std::ranges::none_of(name, [](QChar c) { return c.category() == QChar::Other_Control; });
    if (name.isEmpty() || name.size() > maxNameLength || !printable || name != name.trimmed() || name.startsWith('-')) {
        return fail(QString("'%1' cannot be a name; use 1 to %2 printable characters, "
                            "with no dash at the start and no space at either end")
                        .arg(log::excerpt(name, maxNameLength), QString::number(maxNameLength)));
    }
    return {};
}

QStringList withAbsolutePaths(QStringList command, const QString& folder)
{
    const QDir base(folder);
    for (QString& word : command) {
        const bool isProgram = &word == &command.first();
        const QString start = QDir::fromNativeSeparators(word).section('/', 0, 0);
        const bool looksRelative = start == "." || start == "..";
        // A bare word may be a subcommand that shares its name with a folder; one with a dot or slash is a path.
        const bool namesFile = (paths::hasFolder(word) || word.contains('.')) && base.exists(word);
        if (QDir::isRelativePath(word) && (isProgram ? paths::hasFolder(word) : looksRelative || namesFile))
            word = QDir::cleanPath(base.absoluteFilePath(word));
    }
    return command;
}

} // namespace bk
