// Drains what a program prints into the log, and keeps its last lines for the error about its end.
#pragma once

#include "base/platform/Stream.h"
#include "base/protocol/LineReader.h"

namespace bk {

class OutputLog {
public:
    explicit OutputLog(std::unique_ptr<Stream> stream);

    /// Reads the rest, and returns words such as "; its last output was: ...", or nothing after silence.
    QString quoteLastLines();
    /// Logs one line that came some other way.
    static void write(const QByteArray& line);

private:
    void take(std::string_view bytes);
    QString remember(const Line& line);

    std::unique_ptr<Stream> stream_;
    LineReader reader_;
    QStringList lastLines_;
};

} // namespace bk
