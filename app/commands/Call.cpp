// `call`: runs one of an entry's tools and prints the result, or all the pages of a large one.
#include "app/cli/ServerText.h"
#include "app/commands/Commands.h"
#include "app/commands/Probing.h"
#include "relay/filters/pager/ReadMore.h"

#include <cstdio>

namespace bk::cli {
namespace {

Result<QByteArray> readStandardInput()
{
    // QFile would return with what a pipe holds at the moment.
    QByteArray text(maxMessageBytes + 1, Qt::Uninitialized);
    text.truncate(static_cast<qsizetype>(std::fread(text.data(), 1, static_cast<size_t>(text.size()), stdin)));
    if (std::ferror(stdin) != 0)
        return fail("stdin cannot be read");
    if (text.size() > maxMessageBytes)
        return fail(QString("it is larger than %1 MiB").arg(maxMessageBytes >> 20));
    return text;
}

Result<Json> toolArgumentsIn(const Arguments& arguments)
{
    const QString given = arguments.has("JSON") ? arguments.value("JSON") : "{}";
    auto json = (given == "-" ? readStandardInput() : given.toUtf8()).and_then(parseWireJson);
    if (json && json->isObject())
        return json;
    return fail(QString(R"(cannot use the JSON argument, because %1; give one object, such as '{"text": "hello"}')")
                    .arg(json ? "it is not an object" : json.error()));
}

/// A block that is not text is only named. `--json` prints its data.
QString textOfBlock(const Json& block)
{
    const Json::Members fields = block.members();
    const Json::Members source = fields["resource"] ? fields["resource"].members() : fields;
    if (source["text"].isString())
        return source["text"].toText();
    const QStringList facts{fields["type"].toText(), source["uri"].toText(), source["mimeType"].toText()};
    return '[' + facts.join(' ').simplified() + ']';
}

/// One call, and the reading of its further pages.
class ToolRun {
public:
    explicit ToolRun(const Arguments& arguments)
        : tool_(arguments.value("TOOL")), wantsJson_(arguments.has("--json")), wantsAll_(arguments.has("--all"))
    {
    }

    void start(Probe& probe, const Json& arguments)
    {
        probe_ = &probe;
        if (!wantsAll_)
            return call(tool_, arguments);
        probe.listTools([this, arguments](const Result<std::vector<Json>>& tools) {
            if (!tools)
                return abandon(tools.error());
            // The guard's tool comes last, after any of the server's own with such a name.
            for (const Json& tool : *tools) {
                if (const QString name = tool["name"].toText(); name.endsWith("read_more"))
                    readMore_ = name;
            }
            call(tool_, arguments);
        });
    }

private:
    void call(const QString& tool, const Json& arguments)
    {
        probe_->callTool(tool, arguments,
                         [this](const Result<Json>& result) { result ? show(*result) : abandon(result.error()); });
    }

    void show(const Json& result)
    {
        const Json::Members fields = result.members();
        const Json cursor = fields["_meta"][nextCursorKey];
        const bool goesOn = cursor && !readMore_.isEmpty();
        std::vector<Json> blocks = fields["content"].elements();
        if (fields["isError"].isTrue())
            code_ = Exit::Failed;

        if (wantsJson_)
            print(inertJson(result));
        else if ((goesOn || isPaging_) && blocks.size() >= 2)
            writePage(blocks);
        else if (isPaging_)
            return abandon("the result is incomplete: " + inert(blocks.empty() ? QString() : textOfBlock(blocks[0])));
        else if (blocks.empty() && fields["structuredContent"])
            print(inertJson(fields["structuredContent"]));
        else
            std::ranges::for_each(blocks, [this](const Json& block) { writeBlock(block); });

        isPaging_ = goesOn && std::ferror(stdout) == 0;
        if (isPaging_)
            return call(readMore_, Json::object({{"cursor", cursor}, {"limit", Json::number(ReadMore::maxLimit)}}));
        std::ranges::for_each(attachments_, [this](const Json& block) { writeBlock(block); });
        endLine();
        if (cursor && !wantsAll_)
            warn("this is one page of a larger result; with --all, a call prints every page");
        closeAndLeave(*probe_, std::ferror(stdout) == 0 ? code_ : Exit::Failed);
    }

    /// Leaves out the summary, and keeps what follows the page for the end, so that pages of text join up.
    void writePage(const std::vector<Json>& blocks)
    {
        write(textOfBlock(blocks[1]));
        attachments_.insert(attachments_.end(), blocks.begin() + 2, blocks.end());
    }

    void writeBlock(const Json& block)
    {
        endLine();
        write(textOfBlock(block));
    }

    void write(const QString& text)
    {
        if (text.isEmpty())
            return;
        std::fputs(inert(text).toUtf8().constData(), stdout);
        std::fflush(stdout);
        isMidLine_ = !text.endsWith('\n');
    }

    void endLine()
    {
        if (isMidLine_)
            write("\n");
    }

    void abandon(const QString& error)
    {
        endLine();
        closeAndLeave(*probe_, refuse(error));
    }

    QString tool_;
    bool wantsJson_;
    bool wantsAll_;
    Probe* probe_ = nullptr;
    QString readMore_;
    std::vector<Json> attachments_;
    bool isPaging_ = false;
    bool isMidLine_ = false;
    Exit code_ = Exit::Done;
};

Exit runCall(const Arguments& arguments)
{
    const auto toolArguments = toolArgumentsIn(arguments);
    if (!toolArguments)
        return refuse(toolArguments.error(), Exit::Usage);
    ToolRun run(arguments);
    return runProbe(arguments.value("NAME"), [&](Probe& probe) { run.start(probe, *toolArguments); });
}

} // namespace

Command callCommand()
{
    using Takes = Parameter::Takes;
    return {"call",
            "Run one of an entry's tools and print its result; exits 1 on a tool error",
            {entryName,
             {"TOOL", "The tool, as `tools` lists it"},
             {"JSON", "Its arguments as one object, or - to read that from stdin", Takes::OptionalValue},
             {"--all", "Print every page of a large result", Takes::Nothing},
             {"--json", "Print the whole result as JSON, one line for each page", Takes::Nothing}},
            runCall};
}

} // namespace bk::cli
