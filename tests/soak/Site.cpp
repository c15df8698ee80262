#include "tests/soak/Site.h"

#include "tests/soak/Tools.h"

#include <QCoreApplication>

#include <netinet/in.h>

namespace bk::soak {
namespace {

/// Short enough for a fault of a second to meet every limit.
const QStringList quickTimings{"--initial-retry-interval", "50ms", "--max-wait", "1s"};

Json manifestFor(const QString& name, const QString& url)
{
    const Json params = R"({"id":{"$arg":"id"},"count":{"$arg":"count"},"delay":{"$arg":"delay"}})"_json;
    std::vector<Json> tools = toolList().elements();
    for (Json& tool : tools)
        tool = tool.with("method", tool["name"]).with("params", params);
    return Json::object({{"name", Json::text(name)}, {"url", Json::text(url)}, {"tools", Json::array(tools)}});
}

} // namespace

Site::Site(Blueprint plan, const QString& program, test::World& world, Tally& tally, Random& random)
    : blueprint(std::move(plan))
{
    const QStringList settings = quickTimings + blueprint.flags + target(world);
    QStringList command = QStringList{program, "bridge"} + settings;
    if (blueprint.hasEntry) {
        const auto added = test::outcomeOf(world.startProgram(program, QStringList{"add", blueprint.name} + settings));
        if (added.code != 0)
            tally.violate(QString("%1 could not be added: %2").arg(blueprint.name, added.err));
        command = {program, "connect", blueprint.name};
    }
    for (auto& client : clients)
        client = std::make_unique<Client>(blueprint.name, command, world.environment, tally, random());
}

Site::~Site()
{
    server_.disconnect(this);
    server_.kill();
    server_.waitForFinished();
}

void Site::answerWith(int status)
{
    if (server_.state() != QProcess::NotRunning)
        server_.write(QByteArray::number(status) + '\n');
}

void Site::closeServer()
{
    server_.disconnect(this);
    restart_.stop();
    server_.closeWriteChannel();
}

/// A bound socket that does not listen keeps the port from other programs while our server is down.
quint16 Site::reservePort()
{
    reservation_.reset(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    const int yes = 1;
    ::setsockopt(reservation_.get(), SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    if (::bind(reservation_.get(), generic, size) != 0 || ::getsockname(reservation_.get(), generic, &size) != 0)
        qFatal("cannot reserve a port: %s", qPrintable(qt_error_string()));
    return ntohs(address.sin_port);
}

/// Starts an HTTP server, and returns the arguments that lead to the server.
QStringList Site::target(test::World& world)
{
    const QString self = QCoreApplication::applicationFilePath();
    const QString port = QString::number(blueprint.isHttp() ? reservePort() : 0);
    const QStringList serve{"serve", blueprint.name, QString::number(static_cast<int>(blueprint.transport)), port};
    if (!blueprint.isHttp())
        return QStringList{"--", self} + serve;

    server_.setProcessEnvironment(world.environment);
    server_.setProcessChannelMode(QProcess::ForwardedErrorChannel);
    connect(&server_, &QProcess::finished, this, [this] { restart_.startIn(downtime); });
    server_.start(self, serve);
    const QString url = QString("http://127.0.0.1:%1/").arg(port);
    if (blueprint.transport != Transport::JsonRpc)
        return {url};
    world.write("manifest.json", manifestFor(blueprint.name, url).bytes());
    return {"--manifest", world.pathOf("manifest.json")};
}

} // namespace bk::soak
