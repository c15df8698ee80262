#include "relay/Backend.h"

#include "settings/Url.h"
#include "upstream/StreamableUpstream.h"

#include <QFileInfo>

namespace bk {
namespace {

class BridgeBackend final : public Backend {
public:
    BridgeBackend(const Entry& entry, const QUrl& url, Headers headers)
        : Backend(entry), server_{client_, Endpoint(url, entry.options.caFile), std::move(headers),
                                  config_.retryInterval}
    {
    }

    std::unique_ptr<Upstream> makeUpstream() override { return std::make_unique<StreamableUpstream>(server_); }
    bool isOnThisMachine() const override { return isLoopback(server_.endpoint.url()); }

private:
    HttpClient client_;
    HttpServer server_;
};

class BrokenUpstream final : public Upstream {
public:
    explicit BrokenUpstream(QString error) : error_(std::move(error)) {}

    void open(Listener& listener) override { listener.lost({Cause::Misconfigured, error_}); }
    void send(Ticket /*ticket*/, const Message& /*message*/, bool /*isSafe*/, Duration /*waited*/) override {}
    void abandon(Ticket /*ticket*/) override {}
    void setPaused(bool /*paused*/) override {}
    void close(std::function<void()> done) override
    {
        if (done)
            done();
    }

private:
    QString error_;
};

class BrokenBackend final : public Backend {
public:
    BrokenBackend(const Entry& entry, QString error) : Backend(entry), error_(std::move(error)) {}

    std::unique_ptr<Upstream> makeUpstream() override { return std::make_unique<BrokenUpstream>(error_); }
    bool isOnThisMachine() const override { return true; }

private:
    QString error_;
};

} // namespace

Result<std::unique_ptr<Backend>> makeBackend(const Entry& entry)
{
    entry.hideSecrets();
    const Options& options = entry.options;
    if (!options.caFile.isEmpty() && !QFileInfo(options.caFile).isReadable())
        return fail(QString("--ca-file: cannot read %1").arg(options.caFile));
    const auto url = parseServerUrl(entry.url, options.allowHttp);
    if (!url)
        return fail(url.error());
    const auto headers = resolveHeaders(options);
    if (!headers)
        return fail(headers.error());
    return std::make_unique<BridgeBackend>(entry, *url, *headers);
}

std::unique_ptr<Backend> makeBrokenBackend(const Entry& entry, const QString& error)
{
    return std::make_unique<BrokenBackend>(entry, error);
}

} // namespace bk
