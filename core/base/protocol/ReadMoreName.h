// Names the tool that reads on in a paged result, for the tool list and for a client's list of allowed tools.
#pragma once

#include <QRegularExpression>

#include <string>

namespace bk {

/// The part of a server's name that every client accepts at the start of a tool's name.
inline std::string readMoreStem(QString server)
{
    // Clients put the server's name before a tool's, and some allow 60 characters for both.
    constexpr qsizetype maxStemLength = 20;
    static const QRegularExpression invalid("[^A-Za-z0-9_-]+");
    static const QRegularExpression trimmed(R"(\A[^A-Za-z]+|[_-]+\z)");
    const QString stem = server.replace(invalid, "_").remove(trimmed).left(maxStemLength).remove(trimmed);
    return stem.isEmpty() ? "server" : stem.toStdString();
}

inline std::string readMoreToolName(const std::string& stem)
{
    return stem + "_read_more";
}

} // namespace bk
