#include "tests/soak/Tools.h"

#include <QDir>

namespace bk::soak {
namespace {

QFile& ledger()
{
    static QFile file(QDir::home().filePath("ledger"));
    if (!file.isOpen() && !file.open(QFile::ReadWrite | QFile::Append | QFile::Unbuffered))
        qFatal("cannot open the ledger: %s", qPrintable(file.errorString()));
    return file;
}

} // namespace

Json toolList()
{
    const Json schema = R"({"type":"object","properties":{"id":{},"count":{},"delay":{}}})"_json;
    std::vector<Json> tools;
    for (const std::string_view name : {"read", "write", "records"}) {
        tools.push_back(Json::object({{"name", Json::string(name)},
                                      {"inputSchema", schema},
                                      {"annotations", Json().with("readOnlyHint", Json::boolean(name != "write"))}}));
    }
    return Json::array(tools);
}

Json receiptOf(const QString& server, qint64 id)
{
    return Json::object({{"server", Json::text(server)}, {"id", Json::number(id)}});
}

Json recordOf(qint64 id, qint64 index)
{
    const QByteArray padding((id + index) % 40, 'x');
    return Json::fromValid(R"({"id":)" + QByteArray::number(id) + R"(,"index":)" + QByteArray::number(index)
                           + R"(,"text":"a \"quoted\" naïve line\n)" + padding + R"("})");
}

qint64 integerOf(const Json& value)
{
    return static_cast<qint64>(value.toNumber().value_or(0));
}

void enterInLedger(qint64 id)
{
    ledger().write(QByteArray::number(id) + '\n');
}

std::map<qint64, int> readLedger()
{
    std::map<qint64, int> runs;
    ledger().seek(0);
    for (const QByteArray& line : ledger().readAll().split('\n')) {
        if (!line.isEmpty())
            ++runs[line.toLongLong()];
    }
    return runs;
}

} // namespace bk::soak
