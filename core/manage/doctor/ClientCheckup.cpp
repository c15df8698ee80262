#include "manage/doctor/ClientCheckup.h"

#include "base/platform/ChildProcess.h"
#include "base/platform/Log.h"
#include "manage/clients/Installations.h"
#include "manage/clients/Launch.h"
#include "manage/doctor/Remedy.h"

#include <QFileInfo>

namespace bk {
namespace {

using clients::Client;

std::optional<Finding> examineOurs(const Client& client, const clients::Launch& launch, const Settings* settings)
{
    const QString flag = QString("--client ") + client.id;
    if (!launch.isOfThisHome())
        return {};
    if (settings != nullptr && !settings->isTaken(launch.entry)) {
        return Finding{QString("connects to the entry '%1', which does not exist").arg(launch.entry),
                       "Add that entry again, or take it out: " + commandFor("uninstall", launch.entry, flag)};
    }
    const QFileInfo program(launch.program);
    if (program.isAbsolute() && program.isExecutable())
        return {};
    const char* fault =
        program.isAbsolute() ? "no longer exists" : "is no absolute path, and clients have a short PATH";
    return Finding{QString("starts %1, which %2").arg(launch.program, fault),
                   "Write today's path: " + commandFor("install", launch.entry, flag)};
}

std::optional<Finding> examineTheirs(const Client& client, const Json& definition, const QProcessEnvironment& login)
{
    QStringList command{definition["command"].toText()};
    const bool isOff = definition["disabled"].isTrue() || definition["enabled"] == "false"_json;
    if (command.first().isEmpty() || isOff || !client.variableIn(command.first()).isEmpty())
        return {};
    std::ranges::transform(definition["args"].elements(), std::back_inserter(command), &Json::toText);
    const QString folder = definition["cwd"].toText();
    if (const QStringList relative = relativePathsIn(command); !relative.isEmpty() && folder.isEmpty()) {
        return Finding{QString("uses the relative path %1, and the client starts in any folder").arg(relative.first()),
                       "Write the full path in the config."};
    }
    ChildProcess::Recipe recipe{command, QProcessEnvironment::systemEnvironment(),
                                client.variableIn(folder).isEmpty() ? folder : QString()};
    if (const Json path = definition["env"]["PATH"])
        recipe.environment.insert("PATH", path.toText());
    recipe.addPathOf(login);
    if (const auto program = recipe.findProgram(); !program)
        return Finding{"cannot start: " + program.error().message, "Mend its command in the config."};
    return {};
}

} // namespace

std::vector<Checkup> examineClients(const Settings* settings, const QProcessEnvironment& login)
{
    std::vector<Checkup> checkups;
    const auto lost = clients::lostInstallations();
    for (const Client& client : clients::clientTable()) {
        Checkup checkup{client.name, client.configFile()};
        for (const clients::Installation& installation : lost) {
            if (installation.client == &client)
                checkup.findings.push_back(
                    {QString("has lost the entry '%1'").arg(installation.entry),
                     "Quit the client, then put it back: " + commandFor("repair", installation.entry)});
        }
        const auto config = clients::loadConfig(client);
        if (!config)
            checkup.findings.push_back({config.error(), "Mend the file; the client cannot read it either."});
        for (const clients::Server& server : config ? config->servers() : std::vector<clients::Server>()) {
            const auto launch = clients::Launch::read(server.definition);
            if (auto finding =
                    launch ? examineOurs(client, *launch, settings) : examineTheirs(client, server.definition, login)) {
                const QString where =
                    QString("%1, line %2: '%3' ")
                        .arg(client.configFile(), QString::number(server.line), log::excerpt(server.name));
                checkup.findings.push_back({where + finding->problem, finding->fix});
            }
        }
        if (!checkup.findings.empty() || QFileInfo::exists(client.configFile()))
            checkups.push_back(std::move(checkup));
    }
    return checkups;
}

} // namespace bk
