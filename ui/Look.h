// The tints and margins that all windows share.
#pragma once

#include <QColor>

class QVBoxLayout;
class QWidget;

namespace bk::ui {

inline constexpr float hintOpacity = 0.68F;

QColor faded(QColor colour, float opacity = hintOpacity);
void paintTintedBox(QWidget& widget, QColor tint);
/// The margins and spacing of a tab's page.
QVBoxLayout* pageLayout(QWidget* page);

} // namespace bk::ui
