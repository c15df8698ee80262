// `completions` prints a shell's script, which asks the hidden `complete` for candidates. So the words always
// come from the command table, the settings and the client table as they are now.
#include "app/commands/Commands.h"
#include "base/settings/Settings.h"
#include "manage/clients/Client.h"

namespace bk::cli {
namespace {

const std::map<QString, const char*> completionScripts{
    {"bash", R"sh(_bridgekeeper() {
    local word
    COMPREPLY=()
    while IFS= read -r word; do
        COMPREPLY+=("$(printf %q "$word")")
    done < <("$1" complete -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _bridgekeeper bridgekeeper)sh"},
    {"zsh", R"zsh(#compdef bridgekeeper
_bridgekeeper() {
    local -a found=(${(f)"$($words[1] complete -- "${(@)words[2,CURRENT]}" 2>/dev/null)"})
    compadd -a found || _files
}
if [[ $funcstack[1] == _bridgekeeper ]]; then _bridgekeeper; else compdef _bridgekeeper bridgekeeper; fi)zsh"},
    {"fish", R"sh(function __bridgekeeper_complete
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    $words[1] complete -- $words[2..-1] "$current" 2>/dev/null
end
complete -c bridgekeeper -a '(__bridgekeeper_complete)')sh"},
};

/// Each flag of the command, and whether it takes a value.
std::map<QString, bool> flagsOf(const Command& command)
{
    std::map<QString, bool> flags{{"--help", false}, {"--home", true}};
    for (const Parameter& parameter : command.parameters) {
        if (*parameter.name == '-')
            flags.emplace(QString(parameter.name).section(',', -1), parameter.takes != Parameter::Takes::Nothing);
    }
    for (const Option& option : optionTable()) {
        if (option.kinds & command.options)
            flags.emplace(QString("--") + option.name, !option.isSwitch());
    }
    return flags;
}

QStringList valuesOf(const QString& flag)
{
    QStringList values;
    if (flag == "--client")
        values = clients::clientIds();
    else if (flag == "--unset")
        std::ranges::transform(optionTable(), std::back_inserter(values), &Option::name);
    else if (const Option* option = findOption(flag.sliced(2));
             option != nullptr && QString(option->valueName).contains('|'))
        values = QString(option->valueName).split('|');
    return values;
}

/// None leaves the word to the shell, which offers files.
QStringList candidates(const QStringList& before, const QString& word)
{
    QStringList words;
    const std::vector<Command> commands = allCommands();
    if (before.isEmpty()) {
        for (const Command& command : commands) {
            if (*command.summary != 0)
                words += command.name;
        }
        return words;
    }
    const auto command = std::ranges::find(commands, before.first(), &Command::name);
    if (command == commands.end() || before.contains("--"))
        return {};
    const auto flags = flagsOf(*command);
    if (const auto flag = flags.find(before.last()); flag != flags.end() && flag->second)
        return valuesOf(flag->first);
    if (word.startsWith('-'))
        std::ranges::transform(flags, std::back_inserter(words), [](const auto& flag) { return flag.first; });
    else if (before == QStringList{"autostart"})
        words = {"on", "off"};
    else if (before == QStringList{"completions"})
        std::ranges::transform(completionScripts, std::back_inserter(words),
                               [](const auto& script) { return script.first; });
    else if (before.size() == 1 && before.first() != "add" && !command->parameters.empty()
             && qstrcmp(command->parameters.front().name, entryName.name) == 0)
        std::ranges::transform(loadSettings().value_or(Settings()).entries, std::back_inserter(words), &Entry::name);
    return words;
}

Exit runComplete(const Arguments& arguments)
{
    QStringList before = arguments.program;
    const QString word = before.isEmpty() ? QString() : before.takeLast().remove('\\');
    for (const QString& candidate : candidates(before, word)) {
        if (candidate.startsWith(word))
            print(candidate);
    }
    return Exit::Done;
}

Exit runCompletions(const Arguments& arguments)
{
    const auto script = completionScripts.find(arguments.value("SHELL"));
    if (script == completionScripts.end())
        return refuse(QString("completions '%1': it must be bash, zsh or fish").arg(arguments.value("SHELL")),
                      Exit::Usage);
    print(script->second);
    return Exit::Done;
}

} // namespace

Command completionsCommand()
{
    return {"completions", "Print the completion script for a shell", {{"SHELL", "bash, zsh or fish"}}, runCompletions};
}

Command completeCommand()
{
    return {.name = "complete", .summary = "", .run = runComplete, .takesProgram = true};
}

} // namespace bk::cli
