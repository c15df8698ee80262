// Opens a web page in the user's browser.
#pragma once

#include "base/platform/Result.h"

#include <QUrl>

#include <functional>

namespace bk {

/// Starts $BROWSER, else the desktop's opener, detached and with no shell. `done` gets an error when there is no
/// browser or `url` is not http(s). It is called from the event loop, and not once `context` is destroyed.
void openInBrowser(const QUrl& url, QObject* context, const Completion<>& done);

} // namespace bk
