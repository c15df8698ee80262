// Codex configs that declare their servers in every way that TOML has, for property tests.
#pragma once

#include "tests/clients/RandomConfig.h"

namespace bk::test {

/// Draws from RapidCheck, so it works only inside a property. The servers are named s0, s1 and s2.
class RandomToml {
public:
    QByteArray document() const
    {
        const int style = RandomConfig::below(4);
        QByteArray text = gap() + (RandomConfig::below(2) == 0 ? line("model" + equals() + value()) : "");
        QByteArrayList members;
        if (style == 0)
            text += line("[ mcp_servers ]");
        for (int index = RandomConfig::below(4); index-- > 0;) {
            const QByteArray quote = oneOf({"", "\"", "'"});
            const QByteArray name = quote + 's' + QByteArray::number(index) + quote;
            if (style == 3) {
                text += line("[mcp_servers." + name + ']') + line("command" + equals() + value());
                if (RandomConfig::below(2) == 0)
                    text += line("[ 'mcp_servers' . " + name + ".env]") + line("K" + equals() + value());
                continue;
            }
            for (const QByteArray& assignment : assignments(name)) {
                if (style == 2)
                    members += assignment;
                else
                    text += line((style == 1 ? "mcp_servers . " : "") + assignment);
            }
        }
        if (style == 2)
            text +=
                line("mcp_servers" + equals() + '{' + blank() + members.join(blank() + ',' + blank()) + blank() + '}');
        if (RandomConfig::below(2) == 0)
            text += line(oneOf({"[[hooks]]", "[projects.\"/a]b\"]"})) + line("mcp_servers" + equals() + value());
        return RandomConfig::below(3) == 0 ? text.trimmed() : text;
    }

private:
    static QByteArray oneOf(const QByteArrayList& choices) { return RandomConfig::oneOf(choices); }
    static QByteArray blank() { return oneOf({"", " ", "\t"}); }
    static QByteArray equals() { return blank() + '=' + blank(); }
    static QByteArray gap() { return oneOf({"", "", "\n", "\r\n", " \n", "# [mcp_servers.docs] ü \"\n"}); }

    static QByteArray line(const QByteArray& code)
    {
        return blank() + code + oneOf({"", " ", " # a = '"}) + oneOf({"\n", "\r\n"}) + gap();
    }

    static QByteArray value()
    {
        return oneOf({"1_000", "0x1F", "1.5e3", "inf", "true", "1979-05-27 07:32:00Z", "\"ü # \\\" } \\\\\"", "'C:\\'",
                      "''", "\"\"\"\n[mcp_servers.docs]\n\"\"\"\"", "'''a\r\n'b'''''", "[\n 1, # ]\n {a = '}'},\n]",
                      "{ a.b = [], 'c' = {} }"});
    }

    static QByteArrayList assignments(const QByteArray& name)
    {
        if (RandomConfig::below(2) == 0)
            return {name + equals() + "{command" + equals() + value() + blank() + '}'};
        return {name + ".command" + equals() + value(), name + ".env.K" + equals() + value()};
    }
};

} // namespace bk::test
