#include "charts/figure/lettering.h"

#include "engine/base/text.h"
#include "harness/results/visible_text.h"

#include <QFontMetricsF>
#include <QTextLayout>

#include <cmath>

namespace fernbench::charts {

QString visible(const QString& text) {
    return qt(results::visibleText(text.toStdString()));
}

double Lettering::widthOf(const QString& text) const {
    return QFontMetricsF(fontOf(pixels, strong)).horizontalAdvance(visible(text));
}

double Lettering::draw(QPainter& painter, const QRectF& box, const QString& text,
                       Qt::Alignment side) const {
    const QFont font = fontOf(pixels, strong);
    const QFontMetricsF metrics(font);
    const QString shown = metrics.elidedText(visible(text).simplified(), cut, box.width() + 1);
    painter.setFont(font);
    painter.setPen(color);
    painter.drawText(
        box, static_cast<int>(side | Qt::AlignVCenter) | Qt::TextDontClip | Qt::TextSingleLine,
        shown);
    return metrics.horizontalAdvance(shown);
}

namespace {

/// Returns the height. A word that is too long for a line is broken.
double wrap(QTextLayout& layout, double width, Qt::Alignment side) {
    layout.setText(visible(layout.text()).replace('\n', QChar::LineSeparator));
    QTextOption option(side);
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    layout.setTextOption(option);
    layout.beginLayout();
    double height = 0;
    for (QTextLine line = layout.createLine(); line.isValid(); line = layout.createLine()) {
        line.setLineWidth(width);
        line.setPosition({0, height});
        height += std::round(1.35 * layout.font().pixelSize());
    }
    layout.endLayout();
    return height;
}

} // namespace

double Lettering::heightOf(const QString& text, double width) const {
    QTextLayout layout(text, fontOf(pixels, strong));
    return wrap(layout, width, Qt::AlignLeft);
}

void Lettering::drawWrapped(QPainter& painter, const QRectF& box, const QString& text,
                            Qt::Alignment side) const {
    QTextLayout layout(text, fontOf(pixels, strong));
    wrap(layout, box.width(), side);
    painter.setPen(color);
    layout.draw(&painter, box.topLeft());
}

QString joined(const std::vector<std::string>& parts, std::string_view separator) {
    return qt(join(parts, separator));
}

void drawSwatch(QPainter& painter, QPointF middleLeft, const Identity& identity, const Theme& theme,
                bool isSolid) {
    QPen pen = theme.penOf(identity, 1.7); // Thin enough for a whole pattern of dashes.
    if (isSolid || pen.style() == Qt::SolidLine) {
        pen.setStyle(Qt::SolidLine);
        pen.setWidthF(2.5);
    }
    painter.setPen(pen);
    painter.drawLine(middleLeft + QPointF(1, 0), middleLeft + QPointF(swatchWidth - 6, 0));
}

} // namespace fernbench::charts
