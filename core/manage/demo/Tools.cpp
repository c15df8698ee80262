#include "manage/demo/Tools.h"

#include "base/platform/Time.h"

#include <QTimer>

#include <array>
#include <cmath>

namespace bk::demo {
namespace {

using loopback::Exchange;

/// An optional whole-number argument.
struct Count {
    const char* name;
    int usual;
    int maximum;

    Json schema() const
    {
        return Json::object({{"type", Json::string("integer")},
                             {"minimum", Json::number(1)},
                             {"maximum", Json::number(maximum)},
                             {"default", Json::number(usual)}});
    }

    Result<int> read(const Message& call) const
    {
        const Json given = call.param("arguments")[name];
        const double value = given ? given.toNumber().value_or(0) : usual;
        if (value < 1 || value > maximum || value != std::floor(value))
            return fail(QString("`%1` must be a whole number from 1 to %2.").arg(name).arg(maximum));
        return static_cast<int>(value);
    }
};

constexpr Count stepCount{"steps", 10, 6000};
constexpr Count recordCount{"count", 1000, 200'000};
constexpr Duration stepTime = 100ms;

void finishWith(Exchange& exchange, const Message& reply)
{
    exchange.writeEvent(reply.json().bytes());
    exchange.end();
}

void finishWithText(Exchange& exchange, const Message& call, const QString& text)
{
    finishWith(exchange, Message::reply(call.id(), textResult(text)));
}

Result<> echo(const Message& call, Exchange& exchange)
{
    const Json text = call.param("arguments")["text"];
    if (!text.isString())
        return fail("`text` must be a string.");
    finishWithText(exchange, call, text.toText());
    return {};
}

Result<> countdown(const Message& call, Exchange& exchange)
{
    return stepCount.read(call).transform([&](int steps) {
        auto* timer = new QTimer(&exchange);
        timer->callOnTimeout([call, &exchange, steps, done = 0]() mutable {
            ++done;
            if (const Json token = call.progressToken()) {
                const Json progress = Json::object(
                    {{"progressToken", token}, {"progress", Json::number(done)}, {"total", Json::number(steps)}});
                exchange.writeEvent(Message::notification(Method::Progress, progress).json().bytes());
            }
            if (done == steps)
                finishWithText(exchange, call, QString("Counted down from %1.").arg(steps));
        });
        timer->start(stepTime);
    });
}

Result<> records(const Message& call, Exchange& exchange)
{
    return recordCount.read(call).transform([&](int count) {
        std::vector<Json> rows;
        rows.reserve(count);
        for (qint64 number = 1; number <= count; ++number) {
            rows.push_back(Json::object({{"number", Json::number(number)},
                                         {"square", Json::number(number * number)},
                                         {"binary", Json::text(QString::number(number, 2))}}));
        }
        finishWithText(exchange, call, QString::fromUtf8(Json::array(rows).bytes()));
    });
}

struct Tool {
    std::string_view name;
    std::string_view description;
    Json properties;
    Json required;
    /// On an error it has written nothing.
    Result<> (*run)(const Message&, Exchange&);
};

const std::array<Tool, 3>& tools()
{
    static const std::array table{
        Tool{"echo", "Returns the text that it is given.", R"({"text":{"type":"string"}})"_json, R"(["text"])"_json,
             echo},
        Tool{"countdown",
             "A slow call: takes a tenth of a second for each step, and reports its progress.",
             Json::object({{stepCount.name, stepCount.schema()}}),
             {},
             countdown},
        Tool{"records",
             "A large result: a JSON array of numbers with their squares and binary forms.",
             Json::object({{recordCount.name, recordCount.schema()}}),
             {},
             records},
    };
    return table;
}

} // namespace

Json toolList()
{
    std::vector<Json> list;
    for (const Tool& tool : tools()) {
        const Json schema = Json::object(
            {{"type", Json::string("object")}, {"properties", tool.properties}, {"required", tool.required}});
        list.push_back(Json::object({{"name", Json::string(tool.name)},
                                     {"description", Json::string(tool.description)},
                                     {"inputSchema", schema},
                                     {"annotations", R"({"readOnlyHint":true})"_json}}));
    }
    return Json::object({{"tools", Json::array(list)}});
}

void callTool(const Message& call, Exchange& exchange)
{
    exchange.beginEvents();
    const auto* tool = std::ranges::find(tools(), call.param("name").toString(), &Tool::name);
    if (tool == tools().end())
        finishWith(exchange, Message::errorReply(call.id(), RpcError::InvalidParams, "No such tool. See tools/list."));
    else if (const auto started = tool->run(call, exchange); !started)
        finishWith(exchange, failureReply(call, started.error()));
}

} // namespace bk::demo
