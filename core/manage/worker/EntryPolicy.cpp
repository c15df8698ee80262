#include "manage/worker/EntryPolicy.h"

#include "manage/worker/DiskCatalogue.h"

namespace bk {

Policy policyFor(const Entry& entry)
{
    const Options& options = entry.options;
    Policy policy{.server = entry.label(), .entry = entry.name, .kind = entry.kind()};
    policy.retryInterval = options.retryInterval();
    policy.maxWait = options.maxWait.value_or(policy.maxWait);
    policy.maxDisconnectedTime = options.maxDisconnectedTime.value_or(0ms);
    policy.requestTimeout = options.requestTimeout.value_or(policy.kind == Kind::Adapter ? 15s : 0ms);
    // A first start through npx or uvx downloads the server, and killing that would only start it over.
    if (policy.kind == Kind::Local)
        policy.handshakeTimeout = 5min;
    else if (policy.requestTimeout > 0ms)
        policy.handshakeTimeout = std::min(policy.handshakeTimeout, policy.requestTimeout);
    policy.isLazy = options.lazy;
    policy.idleStop = options.idleStop.value_or(0ms);
    policy.hiddenTools = options.ignoredTools;
    policy.maxResultBytes = options.maxResultBytes;
    policy.profile = options.profile.isEmpty() ? nullptr : &profileWithId(options.profile);
    return policy;
}

Policy policyBehindWorker(const Entry& entry)
{
    const Options& options = entry.options;
    const Policy full = policyFor(entry);
    const QStringList listShape{"worker", options.profile, QString::number(options.maxResultBytes.value_or(-1))};
    return {.server = full.server,
            .entry = full.entry,
            .kind = full.kind,
            .isBehindWorker = true,
            .retryInterval = full.retryInterval,
            .maxWait = full.maxWait,
            .handshakeTimeout = 0ms,
            .maxResultBytes = 0,
            .catalogue =
                std::make_shared<DiskCatalogue>(entry, (listShape + options.ignoredTools).join('\n').toUtf8())};
}

} // namespace bk
