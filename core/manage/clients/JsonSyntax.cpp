#include "manage/clients/JsonSyntax.h"

#include "base/platform/Words.h"
#include "base/protocol/Json.h"

namespace bk::clients {
namespace {

/// Walks the structure and leaves each string, number and literal to Json. A step that fails returns false.
class SyntaxChecker {
public:
    SyntaxChecker(const QByteArray& text, Syntax syntax) : text_(text), syntax_(syntax), blanked_{text, text} {}

    Result<Blanked> run()
    {
        if (skipSpace() && (atEnd() || value(0)) && (atEnd() || reject("there is more text after the last bracket")))
            return blanked_;
        return fail(error_);
    }

private:
    bool atEnd() const { return at_ >= text_.size(); }
    char next() const { return atEnd() ? '\0' : text_[at_]; }

    bool reject(const QString& why) { return rejectAt(at_, atEnd() ? "the text ends too early; " + why : why); }

    bool rejectAt(qsizetype offset, const QString& why)
    {
        error_ = atLine(text_, offset, why);
        return false;
    }

    void skipTo(std::string_view stops)
    {
        while (!atEnd() && !stops.contains(next()))
            ++at_;
    }

    bool skipSpace()
    {
        for (;;) {
            while (next() == ' ' || next() == '\t' || next() == '\r' || next() == '\n')
                ++at_;
            const QByteArrayView rest = QByteArrayView(text_).sliced(at_);
            if (!rest.startsWith("//") && !rest.startsWith("/*"))
                return true;
            if (!comment())
                return false;
        }
    }

    bool comment()
    {
        if (syntax_ < Syntax::JsonWithComments)
            return reject("this client allows no comments");
        const qsizetype start = at_;
        if (text_[start + 1] == '/') {
            skipTo("\r\n");
            blanked_.lineCommentEnds.push_back(at_);
        } else if (const qsizetype end = text_.indexOf("*/", start + 2); end >= 0) {
            at_ = end + 2;
        } else {
            return reject("a comment is never closed");
        }
        std::fill_n(blanked_.code.data() + start, at_ - start, ' ');
        std::fill_n(blanked_.standard.data() + start, at_ - start, ' ');
        return true;
    }

    /// Like every step that reads a token, it also reads the space after it.
    bool expect(char wanted, const char* why)
    {
        if (next() != wanted)
            return reject(why);
        ++at_;
        return skipSpace();
    }

    bool value(int depth)
    {
        if (depth >= Json::maxDepth)
            return reject(QString("it nests deeper than %1 levels").arg(Json::maxDepth));
        switch (next()) {
        case '{': return container('}', depth);
        case '[': return container(']', depth);
        case '"': return string();
        default: return atom();
        }
    }

    bool container(char close, int depth)
    {
        const bool isObject = close == '}';
        ++at_;
        if (!skipSpace())
            return false;
        while (next() != close) {
            if ((isObject && !key()) || !value(depth + 1))
                return false;
            if (next() == close)
                break;
            const qsizetype comma = at_;
            if (!expect(',', isObject ? "a comma or } is missing" : "a comma or ] is missing"))
                return false;
            if (next() == close) {
                if (syntax_ < Syntax::JsonWithTrailingCommas)
                    return rejectAt(comma, "this client allows no comma after the last item");
                blanked_.standard[comma] = ' ';
            }
        }
        ++at_;
        return skipSpace();
    }

    bool key()
    {
        if (next() != '"')
            return reject("a name in double quotes is missing");
        return string() && expect(':', "a colon is missing");
    }

    bool string()
    {
        const qsizetype start = at_++;
        for (skipTo("\"\\\n"); next() == '\\'; skipTo("\"\\\n"))
            at_ = std::min(at_ + 2, text_.size());
        if (next() != '"')
            return rejectAt(start, "a string has no closing quote");
        ++at_;
        return scalar(start, R"(a string is not valid; it must be UTF-8, with \\ for a backslash and \t for a tab)");
    }

    bool atom()
    {
        const qsizetype start = at_;
        skipTo(" \t\r\n,:/\"[]{}");
        if (at_ == start)
            return reject("a value is missing");
        return scalar(start, "this is not JSON; a file must be UTF-8, and text needs double quotes");
    }

    bool scalar(qsizetype start, const char* why)
    {
        return Json::parse(text_.sliced(start, at_ - start)) ? skipSpace() : rejectAt(start, why);
    }

    const QByteArray& text_;
    Syntax syntax_;
    Blanked blanked_;
    qsizetype at_ = 0;
    QString error_;
};

} // namespace

Result<Blanked> checkSyntax(const QByteArray& text, Syntax syntax)
{
    // Standard JSON suits every client, and this reads it many times faster.
    if (Json::parse(text))
        return Blanked{text, text};
    return SyntaxChecker(text, syntax).run();
}

} // namespace bk::clients
