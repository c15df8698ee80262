#include "ui/ConnectionTest.h"

#include "transport/oauth/SignIn.h"

namespace bk::ui {
namespace {

QStringList namesOfTools(const std::vector<Json>& tools)
{
    QStringList names;
    for (const Json& tool : tools)
        names += tool["name"].toText();
    return names;
}

} // namespace

ConnectionTest::ConnectionTest(const Entry& entry, const std::function<void(const QUrl&)>& showPage, const Done& done)
{
    auth::checkSignIn(entry, &signIn_, [=, this](const Result<auth::SignInState>& state) {
        // The probe's error is the clearer one for a server that cannot be reached.
        if (state != auth::SignInState::Needed)
            return probe(entry, done);
        auth::signIn(entry, &signIn_, showPage, [=, this](const Result<>& signedIn) {
            signedIn ? probe(entry, done) : done(fail(signedIn.error()));
        });
    });
}

void ConnectionTest::probe(const Entry& entry, const Done& done)
{
    probe_ = Probe::forTrial(entry);
    const auto finish = [this, done](const Result<std::vector<Json>>& tools) {
        release();
        done(tools.transform(namesOfTools));
    };
    probe_->open(
        [this, finish](const Result<>& opened) { opened ? probe_->listTools(finish) : finish(fail(opened.error())); });
}

/// The probe outlives the test for as long as its server needs to stop.
void ConnectionTest::release()
{
    if (Probe* probe = probe_.release())
        probe->close([probe] { probe->deleteLater(); });
}

} // namespace bk::ui
