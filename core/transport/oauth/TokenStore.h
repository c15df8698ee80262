// Keeps secrets by key, in the system keychain or, where there is none, in files that only the user can read.
// The first save chooses between the two, and the choice stands until everything is erased.
#pragma once

#include "base/platform/Result.h"
#include "transport/oauth/Keychain.h"

#include <QObject>

#include <deque>
#include <functional>
#include <optional>

namespace bk::auth {

struct StoreError {
    enum class Kind {
        /// The keychain is locked or cannot be reached. What it holds is intact.
        Locked,
        Failed,
    };

    Kind kind = Kind::Failed;
    QString message;
};

template <class T = void>
using Stored = std::expected<T, StoreError>;

/// Operations run in the order of their calls. Each calls `done` from the event loop, and not once the store is
/// destroyed; `done` may destroy it. Callers keep other processes from changing the same key at the same time.
class TokenStore : public QObject {
public:
    enum class Place { Undecided, Keychain, Files };
    /// Whether a locked keychain may ask the user for its password.
    enum class Unlock { Never, Ask };
    using Done = std::function<void(const Stored<>&)>;
    using Loaded = std::function<void(const Stored<std::optional<QByteArray>>&)>;

    /// When set, the first save chooses files.
    static constexpr const char* noKeychainVariable = "BRIDGEKEEPER_NO_KEYCHAIN";

    explicit TokenStore(Unlock unlock = Unlock::Never) : unlock_(unlock) {}

    /// No value for a key that is not saved. One that never was costs a look at a file and starts no process.
    void load(const QString& key, Loaded done);
    void save(const QString& key, const QByteArray& secret, Done done);
    /// A key that is not saved counts as erased.
    void erase(const QString& key, Done done);
    /// Also forgets the choice of place.
    void eraseAll(Done done);

    static Result<Place> place();
    /// In either place, this file is replaced by every save of `key` and removed by its erasure, so other processes
    /// can follow it with fileIdentity() or a watch on folder().
    static QString fileFor(const QString& key);
    static QString folder();

private:
    /// Runs `operation` after the earlier ones. It ends by calling the function that it is given, once.
    template <class Callback>
    void enqueue(Callback done, std::function<void(const std::type_identity_t<Callback>&)> operation);
    void startNext();

    void loadFile(const QString& file, const Loaded& done);
    void saveFile(const QString& file, const QByteArray& secret, const Done& done);
    void eraseFiles(QStringList files, const Done& done);
    void askKeychain(keychain::Request request, const std::function<void(const keychain::Reply&)>& done);

    Unlock unlock_;
    std::deque<std::function<void()>> operations_;
};

} // namespace bk::auth
