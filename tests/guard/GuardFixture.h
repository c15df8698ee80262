// A Guard between a recording client and a session that the test plays.
#pragma once

#include "relay/filters/pager/Guard.h"

namespace bk::test {

/// A result with one text block for each text.
Json resultOf(const QByteArrayList& texts);
/// `count` records such as {"id":7,"title":"Paper 7: Größe","abstract":"…"}.
QByteArray papers(int count, int abstractBytes = 60);

QString summaryOf(const Message& reply);
QByteArray pageOf(const Message& reply);
Json cursorOf(const Message& reply);
QByteArray joined(const std::vector<Message>& replies);

struct GuardFixture : Clock {
    explicit GuardFixture(qsizetype budget = 40'000, qint64 capacity = ResultStore::defaultCapacity);
    Instant now() const override { return time; }

    /// Each returns what the client gets.
    Message exchange(Method method, const Json& params, const Json& result);
    Message call(const Json& result, std::string_view tool = "search");
    Message readMore(const Json& cursor, const Json& arguments = "{}"_json);
    /// `first`, and every reply that its cursors lead to.
    std::vector<Message> follow(const Message& first, const Json& arguments = "{}"_json);

    Instant time;
    std::vector<Message> toSession;
    std::vector<Message> toClient;
    GuardConfig config;
    Guard guard;
    qint64 lastId = 0;
};

} // namespace bk::test
