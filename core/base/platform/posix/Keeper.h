// A small process that ends a process group once its owner releases it or dies, even by SIGKILL.
// It waits 2 s for the group to end by itself, sends SIGTERM, waits 2 s more and sends SIGKILL.
#pragma once

#include "base/platform/ProcessTree.h"
#include "base/platform/Stream.h"

namespace bk {

/// Destroying the Keeper releases the group.
class Keeper {
public:
    using Grace = ProcessTree::Grace;

    explicit Keeper(Grace grace) : grace_(grace) {}

    Result<> start();
    /// Call in the child, between fork and exec, so that the group is never without a keeper.
    void watchOwnGroup() const;
    /// Lets a keeper that is killed be replaced.
    void rememberGroup(qint64 group) { group_ = group; }

private:
    void watchGroup(qint64 group) const;

    Grace grace_;
    std::unique_ptr<Stream> line_;
    int socket_ = -1;
    qint64 group_ = 0;
};

} // namespace bk
