#include "app/cli/Dispatch.h"

#include "base/platform/Bytes.h"
#include "base/platform/Paths.h"
#include "base/platform/Program.h"

#include <QDir>

#include <CLI/CLI.hpp>

namespace bk::cli {
namespace {

using Takes = Parameter::Takes;

CLI::Option* declare(CLI::App& parser, const std::string& name, const char* help, Takes takes,
                     const std::function<void(const QString&)>& store)
{
    if (takes == Takes::Nothing)
        return parser.add_flag_callback(name, [store] { store("true"); }, help);
    const auto storeAll = [store, name, takes](const CLI::results_t& values) {
        if (takes != Takes::Values && std::ranges::adjacent_find(values, std::not_equal_to()) != values.end())
            throw CLI::ValidationError(name, "it takes one value, but was given several");
        for (const std::string& value : values)
            store(wholeText(value));
        return true;
    };
    CLI::Option* option = parser.add_option(name, storeAll, help)->required(takes == Takes::Value);
    if (takes == Takes::Values || option->nonpositional())
        option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    return option;
}

void declareHome(CLI::App& parser)
{
    declare(parser, "--home", "Keep settings, logs and caches in this folder (or set BRIDGEKEEPER_HOME)",
            Takes::OptionalValue,
            [](const QString& path) { qputenv(paths::homeVariable, QFile::encodeName(QDir(path).absolutePath())); })
        ->type_name("DIR");
}

void declareParameters(CLI::App& parser, const Command& command, Arguments& arguments)
{
    for (const Parameter& parameter : command.parameters) {
        declare(parser, parameter.name, parameter.help, parameter.takes,
                [&arguments, &parameter](const QString& value) { arguments.given[parameter.name] += value; });
    }
    for (const Option& option : optionTable()) {
        if (!(option.kinds & command.options))
            continue;
        const Takes takes = option.isSwitch() ? Takes::Nothing : option.isList() ? Takes::Values : Takes::OptionalValue;
        CLI::Option* flag =
            declare(parser, std::string("--") + option.name, option.help, takes,
                    [&arguments, &option](const QString& value) { arguments.options.emplace_back(&option, value); })
                ->type_name(option.valueName);
        // A later time or size overrides an earlier one, as it does the flag's variable.
        if (!option.variable().isEmpty())
            flag->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
    }
    declareHome(parser);
    if (command.takesProgram)
        parser.footer("A server's command and its arguments follow `--`.");
}

/// CLI11 quotes the words that it did not expect, and a header given without quotes would be among them.
QString describe(const CLI::ParseError& error, const CLI::App& parser, const std::vector<Command>& commands)
{
    const std::vector<std::string> extras = parser.remaining(true);
    if (extras.empty())
        return error.what();
    const QString word = QString::fromStdString(extras.front());
    if (word.startsWith('-'))
        return "there is no flag " + word.section('=', 0, 0);
    if (parser.get_subcommands().empty() && std::ranges::find(commands, word, &Command::name) == commands.end())
        return QString("there is no command '%1'").arg(word);
    return "there are too many arguments; put quotes around a value that has spaces";
}

} // namespace

Exit dispatch(const std::vector<Command>& commands, QStringList words)
{
    Arguments arguments;
    if (const qsizetype dashes = words.indexOf("--"); dashes >= 0) {
        arguments.program = words.sliced(dashes + 1);
        words.resize(dashes);
    }

    CLI::App parser("Keeps MCP clients connected to their servers.", "bridgekeeper");
    parser.set_version_flag("--version", std::string("bridgekeeper ") + program::version());
    parser.require_subcommand(1);
    parser.get_formatter()->column_width(38);
    declareHome(parser);
    for (const Command& command : commands) {
        CLI::App* subcommand = parser.add_subcommand(command.name, command.summary);
        subcommand->group(*command.summary != 0 ? "Commands" : "");
        // Declaring the flags of every command would be a noticeable part of a start.
        if (words.contains(command.name))
            declareParameters(*subcommand, command, arguments);
    }

    std::vector<std::string> reversed;
    std::transform(words.crbegin(), words.crend(), std::back_inserter(reversed), std::mem_fn(&QString::toStdString));
    try {
        parser.parse(reversed);
    } catch (const CLI::Success& request) {
        return static_cast<Exit>(parser.exit(request));
    } catch (const CLI::ParseError& error) {
        const auto chosen = parser.get_subcommands();
        const QString name = chosen.empty() ? QString() : QString::fromStdString(chosen.front()->get_name() + ' ');
        return refuse(QString("%1. See `bridgekeeper %2--help`").arg(describe(error, parser, commands), name),
                      Exit::Usage);
    }

    const Command& command = *std::ranges::find(commands, parser.get_subcommands().front()->get_name(), &Command::name);
    if (!command.takesProgram && !arguments.program.isEmpty())
        return refuse(QString("`%1` takes nothing after --").arg(command.name), Exit::Usage);
    return command.run(arguments);
}

} // namespace bk::cli
