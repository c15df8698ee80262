// The drawn icons. Each state has its own shape as well as its own colour, and reads on light and dark backgrounds.
#pragma once

#include "base/ipc/Status.h"

#include <QIcon>

namespace bk::ui {

QColor colourOf(State state);
void paintBadge(QPainter& painter, const QRectF& square, State state);

/// The bridge alone.
QIcon applicationIcon();
/// The bridge with the state's badge in its corner.
QIcon trayIcon(State state);

} // namespace bk::ui
