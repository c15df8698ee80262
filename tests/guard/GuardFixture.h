// The pager between a recording client and a session that the test plays.
#pragma once

#include "relay/filters/pager/PagerFilter.h"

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

    /// Answers the newest request that has reached the session.
    void sessionReplies(const Message& reply);

    struct FakeSession : Filter {
        using Filter::Filter;
        void onRequest(Request request) override { requests.push_back(std::move(request)); }
        std::deque<Request> requests;
    };

    Instant time;
    std::vector<Message> toClient;
    Request::Handle lastRequest;
    Context context;
    Policy& policy = context.policy;
    PagerFilter pager;
    FakeSession session{context};
    qint64 lastId = 0;
};

} // namespace bk::test
