// One way to reach a server: its entry or its plain `bridge`, its HTTP server if it has one, and its two clients.
#pragma once

#include "base/platform/Descriptor.h"
#include "base/platform/Timer.h"
#include "tests/soak/Client.h"
#include "tests/soak/Server.h"
#include "tests/support/World.h"

namespace bk::soak {

struct Blueprint {
    QString name;
    Transport transport;
    QStringList flags;
    /// Whether its worker lives for as long as the last Supervisor, to be measured.
    bool keepsWorker = false;
    bool hasEntry = true;

    bool isHttp() const { return transport != Transport::Stdio; }
    bool hasWorker() const { return hasEntry && (isHttp() || flags.contains("--shared")); }
};

class Site : public QObject {
public:
    Site(Blueprint plan, const QString& program, test::World& world, Tally& tally, Random& random);
    ~Site() override;

    /// For an HTTP server. One that has ended is started again after `downtime`.
    void answerWith(int status);
    void closeServer();

    const Blueprint blueprint;
    /// The first stays for the whole run, and the second comes and goes.
    std::array<std::unique_ptr<Client>, 2> clients;
    Duration downtime{};
    /// While above zero, its clients make no calls.
    int rests = 0;

private:
    quint16 reservePort();
    QStringList target(test::World& world);

    Descriptor reservation_;
    QProcess server_;
    Timer restart_{[this] { server_.start(); }};
};

} // namespace bk::soak
