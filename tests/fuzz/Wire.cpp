#include "tests/fuzz/Wire.h"

#include "base/platform/LocalSocket.h"
#include "tests/fuzz/Input.h"

#include <QCoreApplication>
#include <QDeadlineTimer>
#include <QTemporaryDir>

namespace bk::fuzz {

std::unique_ptr<Stream> acceptFrom(const std::function<void(const QString& path)>& connect)
{
    static const QTemporaryDir folder;
    const QString path = folder.filePath("socket");
    std::unique_ptr<Stream> accepted;
    const auto listener =
        LocalListener::listen(path, [&accepted](std::unique_ptr<Stream> stream) { accepted = std::move(stream); });
    REQUIRE(listener.has_value());
    connect(path);
    runUntil([&accepted] { return accepted != nullptr; });
    return accepted;
}

std::pair<std::unique_ptr<Stream>, std::unique_ptr<Stream>> connectedStreams()
{
    std::unique_ptr<Stream> caller;
    auto callee = acceptFrom([&caller](const QString& path) { caller = connectLocal(path).value(); });
    return {std::move(caller), std::move(callee)};
}

void runUntil(const std::function<bool()>& isDone)
{
    for (const QDeadlineTimer deadline(std::chrono::seconds(20)); !isDone(); QCoreApplication::processEvents())
        REQUIRE(!deadline.hasExpired());
}

} // namespace bk::fuzz
