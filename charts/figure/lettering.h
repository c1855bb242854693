// Draws plain text in pictures. Nothing in it is ever read as markup.
#pragma once

#include "charts/figure/theme.h"
#include "harness/results/format.h"

#include <QPainter>

#include <vector>

namespace fernbench::charts {

inline QString qt(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

QString joined(const std::vector<std::string>& parts, std::string_view separator);

inline QString figureText(double figure, results::Unit unit) {
    return qt(results::formatFigure(figure, unit));
}

struct Lettering {
    QColor color;
    int pixels = 12;
    bool strong = false;
    /// Where a line that is too long is cut. A trial's label ends in what sets it apart.
    Qt::TextElideMode cut = Qt::ElideRight;

    double widthOf(const QString& text) const;
    /// One line, centred vertically and shortened to fit. Returns the width that it took.
    double draw(QPainter& painter, const QRectF& box, const QString& text,
                Qt::Alignment side = Qt::AlignLeft) const;

    /// Text that wraps at spaces.
    double heightOf(const QString& text, double width) const;
    void drawWrapped(QPainter& painter, const QRectF& box, const QString& text,
                     Qt::Alignment side = Qt::AlignLeft) const;
};

/// A short stroke of a trial's line, centred on `middleLeft`'s height.
void drawSwatch(QPainter& painter, QPointF middleLeft, const Identity& identity, const Theme& theme,
                bool isSolid = false);
constexpr double swatchWidth = 26;

/// With its control characters spelled out.
QString visible(const QString& text);

} // namespace fernbench::charts
