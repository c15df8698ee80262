// `bridge` toward a server behind a proxy that ends TLS.
#include "tests/support/MockServer.h"
#include "tests/support/Suite.h"
#include "tests/support/World.h"

#include <QSslKey>
#include <QSslServer>
#include <QTest>

namespace bk::test {

class TlsTest : public QObject {
    Q_OBJECT
private slots:
    void trustsAPrivateAuthorityOnlyWhenItIsNamed();
    void staysOnTlsWhenTheServerBehindTheProxyRedirectsToHttp();
    void trustsTheNamedAuthorityForAProxyToo();
    void quotesNoProxyPassword();
};

namespace {

/// Its certificate signs itself, and is `ca.pem` in the World's home.
class TlsFront {
public:
    TlsFront(World& world, const MockServer& server)
    {
        const QString request =
            "req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -keyout key.pem "
            "-out ca.pem -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
        QCOMPARE(outcomeOf(world.startProgram("openssl", request.split(' '))).code, 0);
        QSslConfiguration identity = QSslConfiguration::defaultConfiguration();
        identity.setLocalCertificate(QSslCertificate(world.read("ca.pem")));
        identity.setPrivateKey(QSslKey(world.read("key.pem"), QSsl::Ec));
        identity.setPeerVerifyMode(QSslSocket::VerifyNone);
        listener_.setSslConfiguration(identity);
        QVERIFY(listener_.listen(QHostAddress::LocalHost));
        QObject::connect(&listener_, &QTcpServer::pendingConnectionAvailable, [this, port = QUrl(server.url()).port()] {
            QTcpSocket* outer = listener_.nextPendingConnection();
            auto* inner = new QTcpSocket(outer);
            inner->connectToHost(QHostAddress::LocalHost, static_cast<quint16>(port));
            QObject::connect(outer, &QIODevice::readyRead, inner, [=] { inner->write(outer->readAll()); });
            QObject::connect(inner, &QIODevice::readyRead, outer, [=] { outer->write(inner->readAll()); });
        });
    }

    QString url() const { return QString("https://127.0.0.1:%1/mcp").arg(listener_.serverPort()); }

private:
    QSslServer listener_;
};

/// The error for a handshake that is given little time.
QString handshakeError(World& world, const QString& url)
{
    McpClient& client = world.client({"bridge", url, "--max-wait", "2s"});
    return textOf(client.replyTo(client.request(Method::Initialize, "{}"_json)));
}

} // namespace

void TlsTest::trustsAPrivateAuthorityOnlyWhenItIsNamed()
{
    MockServer server;
    World world;
    const TlsFront front(world, server);
    VERIFY_CONTAINS(handshakeError(world, front.url()), "cannot be reached: SSL certificate");
    VERIFY_CONTAINS(handshakeError(world, front.url()), "pass --ca-file");
    QVERIFY(server.receipts().empty());

    McpClient& client = world.client({"bridge", front.url(), "--ca-file", "ca.pem"});
    QVERIFY(client.handshake());
    QCOMPARE(client.echo("private"), "private");

    world.environment.insert("SSL_CERT_FILE", world.pathOf("ca.pem"));
    QVERIFY(world.client({"bridge", front.url()}).handshake());
}

void TlsTest::staysOnTlsWhenTheServerBehindTheProxyRedirectsToHttp()
{
    MockServer server;
    server.intercept = [](const Message&, loopback::Exchange& exchange) {
        const bool lacksSlash = exchange.request().path() == "/mcp";
        if (lacksSlash)
            exchange.respond(307, {{"Location", "http://" + exchange.request().headers["host"] + "/mcp/"}});
        return lacksSlash;
    };
    World world;
    const TlsFront front(world, server);
    McpClient& client = world.client({"bridge", front.url(), "--ca-file", "ca.pem"});
    QVERIFY(client.handshake());
    QCOMPARE(client.echo("moved"), "moved");
}

void TlsTest::trustsTheNamedAuthorityForAProxyToo()
{
    MockServer proxy;
    World world;
    const TlsFront front(world, proxy);
    // The mock takes a request for a whole URL as one for itself, so no name is looked up.
    world.environment.insert("http_proxy", front.url().remove("/mcp"));
    McpClient& client = world.client({"bridge", "http://server.invalid/mcp", "--allow-http", "--ca-file", "ca.pem"});
    QVERIFY(client.handshake());
    QCOMPARE(client.echo("through the proxy"), "through the proxy");
}

void TlsTest::quotesNoProxyPassword()
{
    World world;
    // curl refuses the proxy's scheme before it looks any name up.
    world.environment.insert("https_proxy", "unknown://me:open-sesame@127.0.0.1:9");
    const QString error = handshakeError(world, "https://server.invalid/mcp");
    QVERIFY2(error.contains("proxy") && !error.contains("open-sesame"), qPrintable(error));
}

const Suite<TlsTest> tlsSuite;

} // namespace bk::test

#include "TlsTest.moc"
