#include "app/commands/ClientFlag.h"

namespace bk::cli {

Parameter clientFlag()
{
    static const QByteArray help = clients::clientIds().join(", ").toUtf8();
    return {"--client", help.constData()};
}

Result<const clients::Client*> chosenClient(const Arguments& arguments)
{
    const QString id = arguments.value(clientFlag().name);
    return clients::findClient(id).transform_error(
        [&id](const QString& why) { return QString("--client '%1': %2").arg(id, why); });
}

} // namespace bk::cli
