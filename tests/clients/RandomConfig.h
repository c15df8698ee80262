// Configs in every layout that a person or a program might save, for property tests.
#pragma once

#include "manage/clients/Client.h"

#include <QByteArray>

#include <rapidcheck.h>

namespace bk::test {

/// Draws from RapidCheck, so it works only inside a property.
class RandomConfig {
public:
    explicit RandomConfig(clients::Syntax syntax) : syntax_(syntax) {}

    QByteArray space() const
    {
        QByteArray text;
        for (int count = below(4); count > 0; --count) {
            const bool comment = syntax_ >= clients::Syntax::JsonWithComments && below(4) == 0;
            text += comment ? oneOf({"// a, \"b\" } \n", "//\r\n", "/* {,\n */", "/**/"})
                            : oneOf({" ", "\t", "\n", "\r\n", "\n  ", "\r\n\t"});
        }
        return text;
    }

    /// Holds the `extra` member too, if there is one.
    QByteArray object(int depth, const QByteArray& extra = {}) const
    {
        QByteArrayList members;
        for (int count = below(3); count > 0; --count)
            members += oneOf({"\"a\"", "\"\\u0062\"", "\"//\"", "\"\""}) + space() + ':' + space() + value(depth);
        if (!extra.isEmpty())
            members.insert(below(static_cast<int>(members.size()) + 1), extra);
        return '{' + list(members) + '}';
    }

    QByteArray document() const
    {
        switch (below(5)) {
        case 0: return space();
        case 1: return space() + object(1) + space();
        default: return object(1, "\"mcpServers\":" + space() + object(1));
        }
    }

    static int below(int limit) { return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, limit)); }
    static QByteArray oneOf(const QByteArrayList& choices) { return choices[below(static_cast<int>(choices.size()))]; }

private:
    QByteArray value(int depth) const
    {
        switch (depth > 0 ? below(3) : 0) {
        case 1: return object(depth - 1);
        case 2: return '[' + list({value(depth - 1), value(depth - 1)}) + ']';
        default: return oneOf({"1.10", "12345678901234567891", "null", "[]", "\"ü /* \\\" } \\\\\"", "\"http://x\""});
        }
    }

    QByteArray list(QByteArrayList items) const
    {
        for (QByteArray& item : items)
            item = space() + item + space();
        const bool trailing = syntax_ == clients::Syntax::JsonWithTrailingCommas && !items.isEmpty() && below(2) == 0;
        return items.join(',') + (trailing ? "," : "") + space();
    }

    clients::Syntax syntax_;
};

} // namespace bk::test
