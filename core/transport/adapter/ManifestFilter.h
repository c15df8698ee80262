// Answers at once whatever an adapter's manifest can answer, even while its service is down.
#pragma once

#include "relay/Filter.h"
#include "transport/adapter/Facade.h"

namespace bk {

class ManifestFilter final : public Filter {
public:
    /// The manifest must outlive it.
    ManifestFilter(Context& context, const Manifest& manifest) : Filter(context), manifest_(manifest) {}

    void onRequest(Request request) override
    {
        const auto resolved = facade::resolve(manifest_, request.message);
        if (const auto* reply = std::get_if<Message>(&resolved)) {
            if (request.method() == Method::Initialize)
                sendUp(request.message);
            return std::move(request).answer(*reply);
        }
        // Reading a resource runs a tool, and is no safer than that tool.
        request.safetyCheck = [tool = facade::toolBehind(manifest_, request.message)] { return tool->isReadOnly; };
        sendUp(std::move(request));
    }

private:
    const Manifest& manifest_;
};

} // namespace bk
