#include "charts/lettering.h"

#include <QFontMetricsF>

namespace fernbench::charts {

double Lettering::widthOf(const QString& text) const {
    return QFontMetricsF(fontOf(pixels, strong)).horizontalAdvance(text);
}

double Lettering::draw(QPainter& painter, const QRectF& box, const QString& text,
                       Qt::Alignment side) const {
    const QFont font = fontOf(pixels, strong);
    const QFontMetricsF metrics(font);
    const QString shown = metrics.elidedText(text.simplified(), cut, box.width() + 1);
    painter.setFont(font);
    painter.setPen(color);
    painter.drawText(
        box, static_cast<int>(side | Qt::AlignVCenter) | Qt::TextDontClip | Qt::TextSingleLine,
        shown);
    return metrics.horizontalAdvance(shown);
}

double Lettering::heightOf(const QString& text, double width) const {
    return QFontMetricsF(fontOf(pixels, strong))
        .boundingRect(QRectF(0, 0, width, 0), Qt::TextWordWrap, text)
        .height();
}

void Lettering::drawWrapped(QPainter& painter, const QRectF& box, const QString& text) const {
    painter.setFont(fontOf(pixels, strong));
    painter.setPen(color);
    painter.drawText(box, Qt::TextWordWrap | Qt::TextDontClip, text);
}

void drawSwatch(QPainter& painter, QPointF middleLeft, const Identity& identity,
                const Theme& theme) {
    painter.setPen(theme.penOf(identity, 2.5));
    painter.drawLine(middleLeft + QPointF(1, 0), middleLeft + QPointF(swatchWidth - 8, 0));
}

} // namespace fernbench::charts
