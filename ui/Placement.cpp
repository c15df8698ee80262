#include "ui/Placement.h"

#include <QScreen>
#include <QWidget>
#include <QWindow>

namespace bk::ui {
namespace {

bool isShown(const QWidget& window)
{
    return window.windowHandle() != nullptr && window.windowHandle()->isExposed();
}

} // namespace

void bringForward(QWidget& window)
{
    // Qt centres a dialog on its parent, whose place is not known until the window manager has shown it.
    if (const QWidget* parent = window.parentWidget(); parent != nullptr && !window.isVisible() && !isShown(*parent))
        window.move(window.screen()->availableGeometry().center() - window.rect().center());
    window.setWindowState(window.windowState() & ~Qt::WindowMinimized);
    window.show();
    window.raise();
    window.activateWindow();
}

void keepOnScreen(QWidget& window)
{
    const QRect room = window.screen()->availableGeometry();
    const QRect frame = window.frameGeometry();
    if (window.isVisible() && !room.contains(frame)) {
        window.move(std::max(room.left(), std::min(frame.left(), room.right() + 1 - frame.width())),
                    std::max(room.top(), std::min(frame.top(), room.bottom() + 1 - frame.height())));
    }
}

} // namespace bk::ui
