// Where the browser comes back to: a port on this machine that is open for one sign-in, and the page shown there.
#pragma once

#include "base/platform/Random.h"
#include "transport/oauth/Form.h"
#include "transport/server/HttpServer.h"

#include <QPointer>

namespace bk::auth {

class Redirect : public QObject {
public:
    /// `arrived` gets the query of the first request that has our `state`. It runs from the event loop.
    explicit Redirect(std::function<void(const Form&)> arrived);

    /// Port 0 takes any free one.
    Result<> listen(quint16 port) { return http_.listen(port); }
    QUrl url() const;
    const QString& state() const { return state_; }
    /// Tells the browser, if it has come back, how the sign-in went.
    void show(const Result<>& outcome);

private:
    void serve(loopback::Exchange& exchange);

    std::function<void(const Form&)> arrived_;
    QString state_ = randomName<256>();
    QPointer<loopback::Exchange> browser_;
    loopback::HttpServer http_;
};

} // namespace bk::auth
