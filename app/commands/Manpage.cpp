// The hidden `manpage` prints the parts of bridgekeeper(1) that come from the command and option tables.
#include "app/commands/Commands.h"

namespace bk::cli {
namespace {

/// The leading \& keeps a full stop or a quote from being read as a request.
QString roff(QString text)
{
    return R"(\&)" + text.replace('\\', R"(\e)").replace('-', R"(\-)").replace('\'', R"(\(aq)");
}

QString bold(const QString& text)
{
    return R"(\fB)" + roff(text) + R"(\fR)";
}

QString italic(const QString& text)
{
    return R"(\fI)" + roff(text) + R"(\fR)";
}

void printItem(const QString& term, const QString& meaning)
{
    print(".TP\n" + term + '\n' + roff(meaning) + '.');
}

QString termFor(const Parameter& parameter)
{
    if (*parameter.name != '-')
        return italic(parameter.name);
    const QString flag = bold(QString(parameter.name).replace(',', ", "));
    return parameter.takes == Parameter::Takes::Nothing ? flag : flag + ' ' + italic("VALUE");
}

QString synopsisOf(const Command& command)
{
    QString line = bold(command.name);
    for (const Parameter& parameter : command.parameters)
        line +=
            ' ' + (parameter.takes == Parameter::Takes::Value ? termFor(parameter) : '[' + termFor(parameter) + ']');
    if (command.options)
        line += " [" + italic("FLAG") + "...]";
    if (command.takesProgram)
        line += " [" + bold("--") + ' ' + italic("COMMAND") + "...]";
    return line;
}

void printCommand(const Command& command)
{
    printItem(synopsisOf(command), command.summary);
    if (command.parameters.empty())
        return;
    print(".RS");
    for (const Parameter& parameter : command.parameters)
        printItem(termFor(parameter), parameter.help);
    print(".RE");
}

void printOption(const Option& option, const std::vector<Command>& commands)
{
    QStringList takers;
    for (const Command& command : commands) {
        if (command.options & option.kinds)
            takers += bold(command.name);
    }
    const QString flag = bold(QString("--") + option.name);
    printItem(option.isSwitch() ? flag : flag + ' ' + italic(option.valueName), option.help);
    if (option.isList())
        print("May be repeated.");
    if (!option.variable().isEmpty())
        print("Falls back to " + bold(option.variable()) + '.');
    print("For " + takers.join(", ") + '.');
}

Exit runManpage(const Arguments& /*arguments*/)
{
    std::vector<Command> commands = allCommands();
    std::erase_if(commands, [](const Command& command) { return *command.summary == 0; });
    print(".SH COMMANDS");
    std::ranges::for_each(commands, printCommand);
    print(".SH FLAGS");
    for (const Option& option : optionTable())
        printOption(option, commands);
    return Exit::Done;
}

} // namespace

Command manpageCommand()
{
    return {.name = "manpage", .summary = "", .run = runManpage};
}

} // namespace bk::cli
