// `manifest`: prints a manifest for the service that an OpenRPC document describes.
#include "app/commands/Commands.h"
#include "base/platform/Files.h"
#include "base/platform/Log.h"
#include "transport/adapter/OpenRpc.h"

namespace bk::cli {
namespace {

constexpr Parameter openRpcFile{"FILE", "An OpenRPC document, in JSON"};
constexpr Parameter serviceUrlFlag{"--url", "Where the service listens (default: the document's first server)",
                                   Parameter::Takes::OptionalValue};

Exit runManifest(const Arguments& arguments)
{
    const QString path = arguments.value(openRpcFile.name);
    const auto bytes = readFile(path, DraftManifest::maxDocument);
    if (!bytes)
        return refuse(bytes.error());
    const auto draft = draftManifest(*bytes, arguments.value(serviceUrlFlag.name));
    if (!draft)
        return refuse(path + ": " + log::excerpt(draft.error()));
    for (const QString& omission : draft->omissions)
        warn("left out, since it cannot be checked: " + log::excerpt(omission));
    print(QString::fromUtf8(draft->text));
    return Exit::Done;
}

} // namespace

Command manifestCommand()
{
    return {"manifest", "Print a manifest made from an OpenRPC document", {openRpcFile, serviceUrlFlag}, runManifest};
}

} // namespace bk::cli
