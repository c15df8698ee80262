#include "base/platform/Autostart.h"

#include "base/platform/Files.h"
#include "base/platform/Paths.h"

#include <QFileInfo>
#include <QXmlStreamWriter>

namespace bk::autostart {
namespace {

/// launchd reads the folder at each login.
QString agentFile()
{
    return paths::userHome() + "/Library/LaunchAgents/" + name() + ".plist";
}

/// launchd.plist(5) describes the keys.
Result<QByteArray> agentText()
{
    QByteArray text;
    QXmlStreamWriter xml(&text);
    const auto key = [&xml](const QString& key) -> QXmlStreamWriter& {
        xml.writeTextElement("key", key);
        return xml;
    };
    xml.setAutoFormatting(true);
    xml.writeStartDocument();
    xml.writeStartElement("plist");
    xml.writeAttribute("version", "1.0");
    xml.writeStartElement("dict");
    key("Label").writeTextElement("string", name());
    key("RunAtLoad").writeEmptyElement("true");
    key("LimitLoadToSessionType").writeTextElement("string", "Aqua");
    // Any other type is throttled, and so are the servers that it starts.
    key("ProcessType").writeTextElement("string", "Interactive");
    // Workers end their servers in order, which launchd would cut short.
    key("AbandonProcessGroup").writeEmptyElement("true");
    key("ProgramArguments").writeStartElement("array");
    for (const QString& word : command())
        xml.writeTextElement("string", word);
    xml.writeEndDocument();
    if (xml.hasError())
        return fail("launchd cannot take a path that holds a control character; rename Bridgekeeper's folder");
    return text;
}

} // namespace

bool isEnabled()
{
    return QFileInfo::exists(agentFile());
}

Result<> setEnabled(bool enabled)
{
    if (!enabled)
        return removeFile(agentFile());
    return agentText().and_then([](const QByteArray& text) { return writePrivateFile(agentFile(), text); });
}

} // namespace bk::autostart
