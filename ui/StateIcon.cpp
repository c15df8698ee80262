#include "ui/StateIcon.h"

#include <QDir>
#include <QPainter>
#include <QPainterPath>

/// Qt's macro works only outside a namespace.
static void linkIcons()
{
    Q_INIT_RESOURCE(icons);
}

namespace bk::ui {
namespace {

/// Everything is drawn in a square of this side, then scaled.
constexpr qreal canvas = 16;

QPainterPath polygon(const QPolygonF& corners)
{
    QPainterPath path;
    path.addPolygon(corners);
    path.closeSubpath();
    return path;
}

QPainterPath outlineOf(State state)
{
    QPainterPath path;
    switch (state) {
    case State::Off:
    case State::Idle:
    case State::Connected:
    case State::Starting: path.addEllipse(QRectF(1, 1, 14, 14)); break;
    case State::Stalled: return polygon({{1.5, 1}, {14.5, 1}, {11.5, 8}, {14.5, 15}, {1.5, 15}, {4.5, 8}});
    case State::Overloaded: return polygon({{8, 0.5}, {15.5, 8}, {8, 15.5}, {0.5, 8}});
    case State::Reconnecting: return polygon({{8, 1}, {15.3, 14.5}, {0.7, 14.5}});
    case State::NeedsLogin: path.addRoundedRect(QRectF(1.5, 1.5, 13, 13), 2, 2); break;
    case State::Failed: return polygon({{5, 1}, {11, 1}, {15, 5}, {15, 11}, {11, 15}, {5, 15}, {1, 11}, {1, 5}});
    }
    return path;
}

/// A line of no length is a dot.
QList<QLineF> markOf(State state)
{
    switch (state) {
    case State::Off: return {{5, 8, 11, 8}};
    case State::Idle: return {{8, 8, 8, 8}};
    case State::Connected: return {{4.8, 8.3, 7, 10.5}, {7, 10.5, 11.2, 5.8}};
    case State::Starting: return {{4.6, 8, 4.6, 8}, {8, 8, 8, 8}, {11.4, 8, 11.4, 8}};
    case State::Stalled: return {{8, 4, 8, 4}, {8, 8, 8, 8}, {6, 12, 10, 12}};
    case State::Overloaded: return {{6.3, 5.8, 6.3, 10.2}, {9.7, 5.8, 9.7, 10.2}};
    case State::Reconnecting: return {{8, 6, 8, 9.3}, {8, 12.3, 8, 12.3}};
    case State::NeedsLogin: return {{4.5, 8, 11.3, 8}, {8.5, 5, 11.5, 8}, {8.5, 11, 11.5, 8}};
    case State::Failed: return {{5.4, 5.4, 10.6, 10.6}, {10.6, 5.4, 5.4, 10.6}};
    }
    Q_UNREACHABLE();
}

QPen roundPen(const QColor& colour, qreal width)
{
    return {colour, width, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin};
}

void mapCanvasTo(QPainter& painter, const QRectF& square)
{
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(square.topLeft());
    painter.scale(square.width() / canvas, square.height() / canvas);
}

/// The renderings of resources/icons/bridgekeeper.svg, one for each size.
QList<QImage> loadBridgePictures()
{
    linkIcons();
    QList<QImage> pictures;
    for (const QFileInfo& file : QDir(":/icons").entryInfoList())
        pictures += QImage(file.filePath());
    return pictures;
}

void addCornerBadge(QPixmap& picture, State state)
{
    QPainter painter(&picture);
    mapCanvasTo(painter, picture.rect());
    mapCanvasTo(painter, QRectF(6.5, 6.5, 9.5, 9.5));
    painter.setCompositionMode(QPainter::CompositionMode_Clear);
    painter.strokePath(outlineOf(state), roundPen(Qt::black, 3.5));
    painter.setCompositionMode(QPainter::CompositionMode_SourceOver);
    paintBadge(painter, QRectF(0, 0, canvas, canvas), state);
}

QIcon bridgeIcon(std::optional<State> state)
{
    static const QList<QImage> bridges = loadBridgePictures();
    QIcon icon;
    for (const QImage& bridge : bridges) {
        QPixmap picture = QPixmap::fromImage(bridge);
        if (state)
            addCornerBadge(picture, *state);
        icon.addPixmap(picture);
    }
    return icon;
}

} // namespace

QColor colourOf(State state)
{
    switch (state) {
    case State::Off: return {0x858b94};
    case State::Idle: return {0x5b9279};
    case State::Connected: return {0x24a148};
    case State::Starting: return {0x2f8fe0};
    case State::Stalled:
    case State::Overloaded:
    case State::Reconnecting: return {0xf0a818};
    case State::NeedsLogin: return {0x9760e0};
    case State::Failed: return {0xe03c3c};
    }
    Q_UNREACHABLE();
}

void paintBadge(QPainter& painter, const QRectF& square, State state)
{
    const QColor colour = colourOf(state);
    painter.save();
    mapCanvasTo(painter, square);
    painter.setPen(roundPen(colour, 1));
    painter.setBrush(colour);
    painter.drawPath(outlineOf(state));
    const bool isBright = qGray(colour.rgb()) > 160;
    painter.setPen(roundPen(isBright ? Qt::black : Qt::white, state == State::Idle ? 5 : 2));
    for (const QLineF& line : markOf(state)) {
        if (line.isNull())
            painter.drawPoint(line.p1());
        else
            painter.drawLine(line);
    }
    painter.restore();
}

QIcon applicationIcon()
{
    return bridgeIcon({});
}

QIcon trayIcon(State state)
{
    return bridgeIcon(state);
}

} // namespace bk::ui
