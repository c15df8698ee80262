#include "base/platform/SystemEvents.h"

#include "base/platform/windows/Win32.h"

#include <QCoreApplication>

// clang-format off
#include <ws2tcpip.h>
#include <iphlpapi.h>
// clang-format on

namespace bk {
namespace {

/// Windows calls back in threads of its own. Where it refuses to, the backoff finds the network by itself.
class CalledEvents final : public SystemEvents {
public:
    explicit CalledEvents(QObject* parent)
    {
        setParent(parent);
        power_ = ::RegisterSuspendResumeNotification(&subscription_, notifyByCallback);
        ::NotifyUnicastIpAddressChange(AF_UNSPEC, onAddress, this, FALSE, &addresses_);
    }

    ~CalledEvents() override
    {
        if (power_ != nullptr)
            ::UnregisterSuspendResumeNotification(power_);
        if (addresses_ != nullptr)
            ::CancelMibChangeNotify2(addresses_);
    }

private:
    static ULONG CALLBACK onPower(void* self, ULONG event, void* /*setting*/)
    {
        if (event == PBT_APMRESUMEAUTOMATIC)
            QMetaObject::invokeMethod(static_cast<CalledEvents*>(self), &SystemEvents::woke, Qt::QueuedConnection);
        return ERROR_SUCCESS;
    }

    static void WINAPI onAddress(void* self, MIB_UNICASTIPADDRESS_ROW* /*address*/, MIB_NOTIFICATION_TYPE /*change*/)
    {
        QMetaObject::invokeMethod(static_cast<CalledEvents*>(self), &SystemEvents::networkChanged,
                                  Qt::QueuedConnection);
    }

    // DEVICE_NOTIFY_CALLBACK and DEVICE_NOTIFY_SUBSCRIBE_PARAMETERS, which MinGW's headers may lack.
    static constexpr DWORD notifyByCallback = 2;
    struct {
        decltype(&onPower) callback;
        void* context;
    } subscription_{onPower, this};
    HPOWERNOTIFY power_ = nullptr;
    HANDLE addresses_ = nullptr;
};

} // namespace

SystemEvents& SystemEvents::instance()
{
    static auto* events = new CalledEvents(QCoreApplication::instance());
    return *events;
}

} // namespace bk
