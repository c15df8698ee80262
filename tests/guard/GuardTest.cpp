#include "base/platform/Paths.h"
#include "relay/Note.h"
#include "tests/guard/GuardFixture.h"
#include "tests/support/Suite.h"

#include <QDir>
#include <QTest>

namespace bk::test {

class GuardTest : public QObject {
    Q_OBJECT
private slots:
    void aResultWithinTheBudgetIsUntouched();
    void recordsComeFiftyAPageAndTwoHundredAtMost();
    void textIsCutAtLineEnds();
    void theFirstPageKeepsFlagsMediaAndOurNote();
    void structuredContentThatRepeatsTheTextIsReachedByPathAlone();
    void structuredContentThatSaysMoreFollowsTheText();
    void theLargerOfContentAndStructuredContentCounts();
    void oneBlockForEachRecordIsPagedAsRecords();
    void aHugeProtocolErrorBecomesAPagedToolError();
    void aRequestForInputIsNeverPaged();
    void anAdaptersResourceIsPagedToo();
    void searchFindsRecordsHoweverTheyAreEscaped();
    void repeatingASearchWithItsCursorGoesOn();
    void fieldsAloneKeepThePlace();
    void anObjectIsOutlinedAndSearchedByPath();
    void aSearchInTextGivesNumberedLines();
    void badArgumentsAreNamed();
    void resultsExpireAfterAnHourAndOldestFirst();
    void queriesEvictNothingAndTheirCursorsLast();
    void aResultOnDiskHasNoNameAndReadsTheSame();
    void aListInPagesIsGatheredAndGainsReadMore();
    void cancellingAListReachesThePageBeingFetched();
    void theResultInsideATaskIsPaged();
    void aToolWithAnAppIsExempt();
    void readMoreHasANameThatEveryClientTakes();
};

void GuardTest::aResultWithinTheBudgetIsUntouched()
{
    GuardFixture f;
    const Json result = resultOf({papers(100)}).with("structuredContent", "1.10"_json);
    QCOMPARE(f.call(result).result(), result);
}

void GuardTest::recordsComeFiftyAPageAndTwoHundredAtMost()
{
    GuardFixture f;
    const Message first = f.call(resultOf({papers(1200)}));
    QVERIFY(summaryOf(first).startsWith("PARTIAL RESULT"));
    QVERIFY(summaryOf(first).contains("1,200 records") && summaryOf(first).contains("records 1 to 50"));
    QVERIFY(summaryOf(first).contains("call docs_read_more with {\"cursor\":" + cursorOf(first).bytes() + '}'));
    QCOMPARE(pageOf(first), papers(50));
    const Message second = f.readMore(cursorOf(first), R"({"limit":999})"_json);
    QCOMPARE(Json::parse(pageOf(second))->elements().size(), 200);
    QCOMPARE(pageOf(f.readMore(cursorOf(first), R"({"limit":999})"_json)), pageOf(second));
    QCOMPARE(f.session.requests.size(), 1);
}

void GuardTest::textIsCutAtLineEnds()
{
    GuardFixture f(2000);
    for (const Message& reply : f.follow(f.call(resultOf({QByteArray("[INFO] a line\r\n").repeated(900)}))))
        QVERIFY(pageOf(reply).endsWith("line\r\n"));
}

void GuardTest::theFirstPageKeepsFlagsMediaAndOurNote()
{
    GuardFixture f;
    const Json image = R"({"type":"image"})"_json.with("data", Json::string(std::string(90'000, 'A')));
    const Json small = Json::object({{"content", Json::array({textBlock("a"), image})}});
    QCOMPARE(f.call(small).result(), small);

    const Json content = Json::array({textBlock(QString(90'000, 'e')), image, noteBlock("the server was restarted.")});
    const Json result = f.call(R"({"isError":true,"_meta":{"k":1.10}})"_json.with("content", content)).result();
    QVERIFY(result["isError"].isTrue() && result["_meta"]["k"] == "1.10"_json);
    QCOMPARE(result["content"].elements().at(2), image);
    QVERIFY(isNoteBlock(result["content"].elements().back()));
    QVERIFY(result.size() - image.size() < 40'000);
}

void GuardTest::structuredContentThatRepeatsTheTextIsReachedByPathAlone()
{
    GuardFixture f;
    const QByteArray text = QByteArray("é line\n").repeated(9000);
    const Json structured = Json::object({{"content", Json::string(text.toStdString())}});
    const Message first = f.call(resultOf({text}).with("structuredContent", structured));
    QVERIFY(!first.result()["structuredContent"]);
    QCOMPARE(joined(f.follow(first)), text);
    QCOMPARE(joined(f.follow(f.readMore(cursorOf(first), R"({"path":"/structuredContent"})"_json))),
             structured.bytes());
}

void GuardTest::structuredContentThatSaysMoreFollowsTheText()
{
    GuardFixture f;
    const Json structured = Json::object({{"rows", Json::fromValid(papers(900))}});
    const Message first = f.call(resultOf({"Found 900."}).with("structuredContent", structured));
    QCOMPARE(joined(f.follow(first)), "Found 900." + structured.bytes());
    QCOMPARE(pageOf(f.readMore(cursorOf(first), R"({"path":"/rows/7/id"})"_json)), "7");
}

void GuardTest::theLargerOfContentAndStructuredContentCounts()
{
    GuardFixture f;
    const auto resultWith = [](qsizetype textBytes, size_t structuredBytes) {
        const Json structured = Json::object({{"content", Json::string(std::string(structuredBytes, 'x'))}});
        return resultOf({QByteArray(textBytes, 'x')}).with("structuredContent", structured);
    };
    QCOMPARE(f.call(resultWith(39'000, 39'000)).result(), resultWith(39'000, 39'000));
    QVERIFY(cursorOf(f.call(resultWith(41'000, 10))));
    QVERIFY(cursorOf(f.call(resultWith(10, 41'000))));
}

void GuardTest::oneBlockForEachRecordIsPagedAsRecords()
{
    GuardFixture f;
    QByteArrayList blocks;
    for (const Json& record : Json::fromValid(papers(900)).elements())
        blocks += record.bytes();
    QCOMPARE(pageOf(f.call(resultOf(blocks))), papers(50));
}

void GuardTest::aHugeProtocolErrorBecomesAPagedToolError()
{
    GuardFixture f;
    f.call({});
    f.sessionReplies(Message::errorReply("1"_json, RpcError::Internal, QString(90'000, 'e')));
    QVERIFY(f.toClient.back().result()["isError"].isTrue() && pageOf(f.toClient.back()).contains("-32603"));
}

void GuardTest::aRequestForInputIsNeverPaged()
{
    GuardFixture f;
    const Json result = resultOf({papers(900)}).with("resultType", R"("input_required")"_json);
    QCOMPARE(f.call(result).result(), result);
}

void GuardTest::anAdaptersResourceIsPagedToo()
{
    GuardFixture f;
    f.policy.kind = Kind::Adapter;
    const Json item = R"({"uri":"x://1"})"_json.with("text", Json::string(papers(900).toStdString()));
    const Message first =
        f.exchange(Method::ReadResource, R"({"uri":"x://1"})"_json, Json::object({{"contents", Json::array({item})}}));
    QCOMPARE(first.result()["contents"].elements().at(1)["text"].toText(), papers(50));
    QVERIFY(pageOf(f.readMore(cursorOf(first))).startsWith(R"([{"id":50,)"));
}

void GuardTest::searchFindsRecordsHoweverTheyAreEscaped()
{
    GuardFixture f;
    const Json cursor = cursorOf(f.call(resultOf({papers(900).replace("7: Größe", "7: Gr\\u00F6\\u00dfe")})));
    QCOMPARE(pageOf(f.readMore(cursor, R"({"search":"PAPER 7: größe","fields":["id"]})"_json)), R"([{"id":7}])");
    QCOMPARE(pageOf(f.readMore(cursor, R"({"search":"absent"})"_json)), "[]");
    QCOMPARE(pageOf(f.readMore(cursor, Json().with("search", Json::text(QChar(QChar::ByteOrderMark))))), "[]");
}

void GuardTest::repeatingASearchWithItsCursorGoesOn()
{
    GuardFixture f;
    const Json search = R"({"search":"Paper 1","fields":["id"]})"_json;
    const auto replies = f.follow(f.readMore(cursorOf(f.call(resultOf({papers(900)}))), search), search);
    QCOMPARE(replies.size(), 3);
    QCOMPARE(joined(replies).count("id"), 111);
}

void GuardTest::fieldsAloneKeepThePlace()
{
    GuardFixture f;
    const Json cursor = cursorOf(f.call(resultOf({papers(900)})));
    QCOMPARE(pageOf(f.readMore(cursor, R"({"fields":["id"],"limit":2})"_json)), R"([{"id":50},{"id":51}])");
}

void GuardTest::anObjectIsOutlinedAndSearchedByPath()
{
    GuardFixture f;
    const Message first = f.call(resultOf({R"({"name":"Intro","a/b":[{"clips":)" + papers(900) + "}]}"}));
    QVERIFY(summaryOf(first).contains("/a~1b/0/clips (900 records"));
    QCOMPARE(pageOf(f.readMore(cursorOf(first), R"({"path":"/a~1b/0/clips"})"_json)), papers(50));
    QCOMPARE(pageOf(f.readMore(cursorOf(first), R"({"search":"paper 899","fields":["id"]})"_json)),
             R"([{"path":"/a~1b/0/clips/899","value":{"id":899}}])");
}

void GuardTest::aSearchInTextGivesNumberedLines()
{
    GuardFixture f;
    const QByteArray filler = QByteArray("fine\n").repeated(9000);
    const Json cursor = cursorOf(f.call(resultOf({filler + "an Error\n" + filler + "error"})));
    QCOMPARE(pageOf(f.readMore(cursor, R"({"search":"error"})"_json)), "9001: an Error\n18002: error\n");
    QCOMPARE(pageOf(f.readMore(cursor, R"({"path":"/18001"})"_json)), "fine\nerror");
}

void GuardTest::badArgumentsAreNamed()
{
    GuardFixture f;
    const Json cursor = cursorOf(f.call(resultOf({papers(900)})));
    const std::vector<std::pair<Json, QString>> cases{{R"({"limit":0})"_json, "limit"},
                                                      {R"({"fields":"id"})"_json, "fields"},
                                                      {R"({"fields":["nope"]})"_json, "id, title, abstract"},
                                                      {R"({"path":"/900/id"})"_json, "nothing at /900."}};
    for (const auto& [arguments, words] : cases) {
        const Message reply = f.readMore(cursor, arguments);
        QVERIFY2(reply.result()["isError"].isTrue() && summaryOf(reply).contains(words), qPrintable(summaryOf(reply)));
    }
}

void GuardTest::resultsExpireAfterAnHourAndOldestFirst()
{
    GuardFixture f(40'000, 250'000);
    const Json oldest = cursorOf(f.call(resultOf({papers(900)})));
    const Json older = cursorOf(f.call(resultOf({papers(900)})));
    f.call(resultOf({papers(900)}));
    QVERIFY(summaryOf(f.readMore(oldest)).contains("expired"));
    QVERIFY(cursorOf(f.readMore(older)));
    f.time += 1h;
    QVERIFY(summaryOf(f.readMore(older)).contains("expired"));
}

void GuardTest::queriesEvictNothingAndTheirCursorsLast()
{
    const QByteArray records = papers(900);
    for (const qint64 capacity : {2 * records.size(), 4 * records.size()}) {
        GuardFixture f(40'000, capacity);
        const Json other = cursorOf(f.call(resultOf({records})));
        const Json cursor = cursorOf(f.call(resultOf({records})));
        const Json withinSearch = cursorOf(f.readMore(cursor, R"({"search":"Paper 1"})"_json));
        const QByteArray secondPage = pageOf(f.readMore(withinSearch));
        QVERIFY(secondPage.startsWith(R"([{"id":139,)"));

        for (const char* search : {"paper", "title", "abstract", "id", "xx"})
            QCOMPARE(pageOf(f.readMore(cursor, Json().with("search", Json::string(search)))), papers(50));
        QVERIFY(cursorOf(f.readMore(cursor, R"({"fields":["abstract"]})"_json)));
        QCOMPARE(pageOf(f.readMore(cursor, R"({"path":"/7/title"})"_json)), "Paper 7: Größe");

        QCOMPARE(pageOf(f.readMore(withinSearch)), secondPage);
        QVERIFY(pageOf(f.readMore(other)).startsWith(R"([{"id":50,)"));
    }
}

void GuardTest::aResultOnDiskHasNoNameAndReadsTheSame()
{
    Blob blob(papers(30'000));
    while (blob.spillSome()) {
    }
    QVERIFY(blob.text() == papers(30'000).toStdString());
    QVERIFY(QDir(paths::cacheFolder()).exists() && QDir(paths::cacheFolder()).isEmpty());
}

void GuardTest::aListInPagesIsGatheredAndGainsReadMore()
{
    GuardFixture f;
    f.exchange(Method::ListTools, {}, R"({"tools":[{"name":"a","outputSchema":{}}],"nextCursor":"2"})"_json);
    QCOMPARE(f.session.requests.back().message.param("cursor").toText(), "2");
    f.sessionReplies(
        Message::reply(f.session.requests.back().message.id(), R"({"tools":[{"name":"docs_read_more"}]})"_json));
    QCOMPARE(f.toClient.size(), 1);
    QCOMPARE(f.toClient[0].id(), "1"_json);
    const auto tools = f.toClient[0].result()["tools"].elements();
    QCOMPARE(tools.at(0), R"({"name":"a"})"_json);
    QCOMPARE(tools.at(2)["name"].toText(), "docs2_read_more");
    f.call({}, "docs_read_more");
    QCOMPARE(f.session.requests.back().message.method(), Method::CallTool);
}

void GuardTest::cancellingAListReachesThePageBeingFetched()
{
    GuardFixture f;
    f.exchange(Method::ListTools, {}, R"({"tools":[],"nextCursor":"2"})"_json);
    QCOMPARE(f.session.requests.size(), 2U);
    f.lastRequest.cancel();
    QVERIFY(f.session.requests.back().isCancelled());
}

void GuardTest::theResultInsideATaskIsPaged()
{
    GuardFixture f;
    const QByteArray text = QByteArray("a line of the result\n").repeated(9000);
    const Json task = R"({"resultType":"complete","taskId":"t","status":"completed"})"_json;
    const Message reply = f.exchange(Method::GetTask, R"({"taskId":"t"})"_json, task.with("result", resultOf({text})));
    QCOMPARE_LT(reply.json().size(), 40'000);
    QCOMPARE(reply.result().without("result"), task);
    QCOMPARE(joined(f.follow(Message::reply(reply.id(), reply.result()["result"]))), text);
}

void GuardTest::aToolWithAnAppIsExempt()
{
    GuardFixture f;
    const Json tool = R"({"name":"chart","outputSchema":{},"_meta":{"ui":{"resourceUri":"ui:chart"}}})"_json;
    QCOMPARE(f.exchange(Method::ListTools, {}, Json::object({{"tools", Json::array({tool})}}))
                 .result()["tools"]
                 .elements()
                 .at(0),
             tool);
    QCOMPARE(f.call(resultOf({papers(900)}), "chart").result(), resultOf({papers(900)}));
}

void GuardTest::readMoreHasANameThatEveryClientTakes()
{
    for (const auto& [server, name] : std::map<QString, std::string>{
             {"@acme/My Server v2 (the long one)", "acme_My_Server_v2_th_read_more"}, {"日本語", "server_read_more"}}) {
        ToolList tools;
        tools.nameAfter(server);
        QCOMPARE(tools.readMoreName(), name);
    }
}

const Suite<GuardTest> guardSuite;

} // namespace bk::test

#include "GuardTest.moc"
