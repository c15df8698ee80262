// Windows refuses to open or replace a file while another program, such as a virus scanner, is busy with it.
#pragma once

#include "base/platform/System.h"

#include <QThread>

namespace bk {

/// Paces the attempts at one use of a file.
class BusyWait {
public:
    /// Pauses and returns true, for about a second on Windows and never elsewhere.
    bool triesAgain()
    {
        if (left_-- <= 0)
            return false;
        QThread::msleep(25);
        return true;
    }

private:
    int left_ = thisSystem == System::Windows ? 40 : 0;
};

} // namespace bk
