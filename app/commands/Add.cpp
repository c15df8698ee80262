// `add` and `set`: save an entry and its flags.
#include "app/commands/Commands.h"
#include "app/commands/Login.h"
#include "app/commands/Orders.h"
#include "base/platform/Program.h"
#include "base/settings/Headers.h"
#include "base/settings/Settings.h"
#include "base/settings/Sharing.h"
#include "transport/adapter/Adapter.h"

namespace bk::cli {
namespace {

/// No error, since a variable or file may be there by the time the entry is used.
void warnAboutHeaders(const Options& options)
{
    if (const auto headers = resolveHeaders(options); !headers)
        warn("saved, but it cannot connect yet: " + headers.error());
}

Exit runAdd(const Arguments& arguments)
{
    Entry entry{.name = arguments.value("NAME"), .url = arguments.value("URL").trimmed(), .command = arguments.program};
    if (const QString manifest = arguments.value("--manifest"); !manifest.isEmpty())
        entry.manifest = storedManifestSource(manifest);
    if (QStringList{entry.url, entry.command.value(0), entry.manifest}.count(QString()) != 2) {
        return refuse("give either a URL or a command or a manifest: `add NAME URL`, `add NAME -- COMMAND...`, or `add "
                      "NAME --manifest FILE`",
                      Exit::Usage);
    }
    const auto valid =
        checkEntryName(entry.name).and_then([&] { return arguments.applyTo(entry.options); }).and_then([&] {
            return entry.check();
        });
    if (!valid)
        return refuse(valid.error(), Exit::Usage);
    if (entry.kind() == Kind::Adapter) {
        if (const auto adapter = Adapter::load(entry); !adapter)
            return refuse(adapter.error(), Exit::Usage);
    }
    entry.command = withAbsolutePaths(entry.command, entry.options.folder);
    if (const auto shareable = checkSharing(entry); !shareable)
        return refuse(shareable.error(), Exit::Usage);

    const auto saved = updateSettings([&entry](Settings& settings) { return settings.add(entry); });
    if (saved)
        warnAboutHeaders(entry.options);
    const Exit exit = concludeChange(saved, QString("Added %1.").arg(entry.label()));
    return saved && program::printsToTerminal() ? signInIfNeeded(entry) : exit;
}

Result<> applyChanges(const Arguments& arguments, Options& options)
{
    for (const QString& flag : arguments.values("--unset")) {
        const Option* option = findOption(flag.startsWith("--") ? flag.sliced(2) : flag);
        if (option == nullptr) {
            return fail(QString("--unset '%1': there is no such flag; `bridgekeeper set --help` lists them").arg(flag));
        }
        option->reset(options);
    }
    for (const QString& pattern : arguments.values("--show-tool")) {
        if (options.ignoredTools.removeAll(pattern) == 0)
            return fail(QString("--show-tool '%1': it is not among the hidden patterns: %2")
                            .arg(pattern, options.ignoredTools.join(", ")));
    }
    return arguments.applyTo(options);
}

Exit runSet(const Arguments& arguments)
{
    if (arguments.options.empty() && !arguments.has("--unset") && !arguments.has("--show-tool"))
        return refuse("give a flag to set, or --unset FLAG. See `bridgekeeper set --help`", Exit::Usage);
    const QString name = arguments.value("NAME");
    Result<> valid;
    Options options;
    const auto saved = updateEntry(name, [&](Entry& entry) {
        valid = applyChanges(arguments, entry.options).and_then([&entry] { return entry.check(); });
        if (valid && std::ranges::count(arguments.options, findOption("shared"), [](const auto& given) {
                         return given.first;
                     }) != 0)
            valid = checkSharing(entry);
        options = entry.options;
        return valid;
    });
    if (!valid)
        return refuse(valid.error(), Exit::Usage);
    if (saved)
        warnAboutHeaders(options);
    return concludeChange(saved, QString("Changed \"%1\".").arg(name));
}

} // namespace

Command addCommand()
{
    return {.name = "add",
            .summary = "Save a server as an entry: a URL, a manifest, or a command after --",
            .parameters = {{"NAME", "What to call the entry"},
                           {"URL", "The server's address", Parameter::Takes::OptionalValue},
                           {"--manifest",
                            "A JSON-RPC service's manifest: a file, or the name of one that ships with Bridgekeeper",
                            Parameter::Takes::OptionalValue}},
            .run = runAdd,
            .options = Kind::Bridge | Kind::Local | Kind::Adapter,
            .takesProgram = true};
}

Command setCommand()
{
    return {.name = "set",
            .summary = "Change an entry's flags",
            .parameters = {entryName,
                           {"--unset", "Return a flag to its default, as in --unset header", Parameter::Takes::Values},
                           {"--show-tool", "Take back one --ignore-tool", Parameter::Takes::Values}},
            .run = runSet,
            .options = Kind::Bridge | Kind::Local | Kind::Adapter};
}

} // namespace bk::cli
