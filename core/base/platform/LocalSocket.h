// Sockets between processes of one user, at paths of any length.
#pragma once

#include "base/platform/Stream.h"

#include <functional>

namespace bk {

/// Our own sockets are this user's. A service that a manifest names may be a system daemon.
enum class SocketOwner { ThisUser, Anyone };

/// Fails at once when nobody listens.
Result<std::unique_ptr<Stream>> connectLocal(const QString& path, SocketOwner owner = SocketOwner::ThisUser);

class LocalListener {
public:
    using Handler = std::function<void(std::unique_ptr<Stream>)>;

    /// Takes the path over from whoever had it, so the caller must know that it is the only owner.
    /// Other users cannot connect.
    static Result<std::unique_ptr<LocalListener>> listen(const QString& path, Handler handler);

    virtual ~LocalListener() = default;
};

} // namespace bk
