// Puts windows where the user can see them.
#pragma once

class QWidget;

namespace bk::ui {

void bringForward(QWidget& window);
/// For a visible window that has just grown.
void keepOnScreen(QWidget& window);

} // namespace bk::ui
