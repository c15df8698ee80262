#include "transport/upstream/http/ProxyRefusals.h"

#include <algorithm>
#include <array>

namespace bk {
namespace {

/// An empty field matches anything.
struct Refusal {
    int status;
    std::string_view serverStart;
    std::string_view bodyPart;
    std::string_view wholeBody;
};

constexpr std::array refusals{
    // HAProxy has no server that is up.
    Refusal{.status = 503, .bodyPart = "No server is available to handle this request."},
    // Traefik has no server, or no route.
    Refusal{.status = 503, .wholeBody = "no available server\n"},
    Refusal{.status = 404, .wholeBody = "404 page not found\n"},
    // Apache could not connect.
    Refusal{.status = 503, .serverStart = "Apache", .bodyPart = "maintenance downtime or capacity problems"},
    // Envoy, also inside Istio and Azure Container Apps, has no server that is up.
    Refusal{.status = 503, .wholeBody = "no healthy upstream"},
    // An AWS load balancer has no target, or did not get the whole request.
    Refusal{.status = 503, .serverStart = "awselb/"},
    Refusal{.status = 408, .serverStart = "awselb/"},
    // Azure Application Gateway has no listener, or did not get the whole request.
    Refusal{.status = 404, .serverStart = "Microsoft-Azure-Application-Gateway/"},
    Refusal{.status = 408, .serverStart = "Microsoft-Azure-Application-Gateway/"},
    // The origin refused Cloudflare's connection.
    Refusal{.status = 521, .serverStart = "cloudflare"},
};

/// Envoy words the start differently when it has retried, and then an earlier try may have run.
bool isEnvoyConnectFailure(std::string_view body)
{
    constexpr std::string_view start = "upstream connect error or disconnect/reset before headers. reset reason: ";
    constexpr std::array reasons{"remote connection failure",
                                 "local connection failure",
                                 "connection failure",
                                 "connection timeout",
                                 "overflow",
                                 "remote refused stream reset"};
    return body.starts_with(start) && std::ranges::any_of(reasons, [&](const char* reason) {
               return body.substr(start.size()).starts_with(reason);
           });
}

} // namespace

bool isProxyRefusal(int status, std::string_view serverHeader, std::string_view body)
{
    const auto matches = [&](const Refusal& refusal) {
        return status == refusal.status && serverHeader.starts_with(refusal.serverStart)
               && body.contains(refusal.bodyPart) && (refusal.wholeBody.empty() || body == refusal.wholeBody);
    };
    return std::ranges::any_of(refusals, matches) || (status == 503 && isEnvoyConnectFailure(body));
}

} // namespace bk
