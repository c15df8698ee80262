#include "transport/http/Curl.h"

#include "base/platform/Log.h"
#include "base/platform/System.h"

#include <QLibrary>

#include <cstdlib>

namespace bk {
namespace {

template <class Function>
void resolve(QLibrary& library, const char* name, Function& function)
{
    function = reinterpret_cast<Function>(library.resolve(name));
    if (function != nullptr)
        return;
    qCCritical(lcBridge).noquote() << "bridgekeeper: install libcurl 7.88 or newer:" << library.errorString();
    std::_Exit(EXIT_FAILURE);
}

Curl load()
{
    constexpr int binaryInterface = 4;
    // Windows has the number in the name, and Qt leaves it out there.
    QLibrary library(thisSystem == System::Windows ? "libcurl-4" : "curl", binaryInterface);
    Curl functions;
#define BK_RESOLVE(name) resolve(library, "curl_" #name, functions.name);
    BK_CURL_FUNCTIONS(BK_RESOLVE)
#undef BK_RESOLVE
    functions.global_init(CURL_GLOBAL_DEFAULT);
    return functions;
}

} // namespace

const Curl& curl()
{
    static const Curl functions = load();
    return functions;
}

} // namespace bk
