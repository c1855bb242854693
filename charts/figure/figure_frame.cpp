#include "charts/figure/figure_frame.h"

#include "charts/figure/lettering.h"

#include <cmath>

namespace fernbench::charts {

namespace {

void paintGrid(QPainter& painter, const FigureFrame& frame, const Track& track, const QRectF& plot,
               const std::vector<double>& axisTicks) {
    const Theme& theme = frame.theme;
    for (const double tick : axisTicks) {
        painter.fillRect(QRectF(std::round(frame.xOf(tick)), plot.top(), 1, plot.height()),
                         theme.grid);
    }
    double labelled = INFINITY;
    for (const double tick :
         track.scale.ticks(std::clamp(static_cast<int>(plot.height() / 22) + 1, 3, 9))) {
        const double y = std::round(plot.bottom() - track.scale.shareOf(tick) * plot.height());
        painter.fillRect(QRectF(plot.left(), y, plot.width(), 1), theme.grid);
        if (!track.curves.empty() && labelled - y >= 11) {
            labelled = y;
            Lettering{theme.mutedText, 11}.draw(painter, {0, y - 8, plot.left() - 7, 16},
                                                qt(formatTick(tick, track.scale.unit)),
                                                Qt::AlignRight);
        }
    }
    painter.fillRect(QRectF(plot.left(), plot.bottom(), plot.width(), 1), theme.border);
}

void paintBand(QPainter& painter, const FigureFrame& frame, const Track& track, const Curve& curve,
               const QRectF& plot) {
    QPolygonF outline;
    for (const std::vector<results::Point>* edge : {&curve.low, &curve.high}) {
        for (const results::Point& point :
             reduced(*edge, {frame.figure.axis.low, frame.figure.axis.high},
                     static_cast<std::size_t>(plot.width()))) {
            outline.append(
                {frame.xOf(point.x), plot.bottom() - track.scale.shareOf(point.y) * plot.height()});
        }
        std::ranges::reverse(outline);
    }
    painter.setPen(Qt::NoPen);
    painter.setBrush(translucent(frame.theme.colorOf(frame.figure.lanes[curve.lane].identity), 60));
    painter.drawPolygon(outline);
}

} // namespace

QColor translucent(QColor color, int alpha) {
    color.setAlpha(alpha);
    return color;
}

void paintFrame(QPainter& painter, const FigureFrame& frame) {
    const auto& [figure, layout, theme] = frame;
    const std::vector<double> ticks =
        figure.axis.ticks(static_cast<int>(layout.lanes.width() /
                                           (figure.axis.unit == results::Unit::Nines ? 50 : 75)) +
                          1);
    for (std::size_t i = 0; i < figure.tracks.size(); ++i) {
        paintGrid(painter, frame, figure.tracks[i], layout.plots[i], ticks);
        for (const Curve& curve : figure.tracks[i].curves) {
            if (!curve.high.empty()) {
                paintBand(painter, frame, figure.tracks[i], curve, layout.plots[i]);
            }
        }
    }
    const Lettering muted{theme.mutedText, 11};
    for (const double tick : ticks) {
        const QString text = qt(figure.axis.label(tick));
        const double width = muted.widthOf(text) + 2;
        muted.draw(painter,
                   {std::min(frame.xOf(tick) - width / 2, layout.lanes.right() + 20 - width),
                    layout.axisLabels.top(), width, layout.axisLabels.height()},
                   text, Qt::AlignHCenter);
    }
    muted.draw(painter, layout.axisLabels.translated(0, 16), qt(figure.axisTitle),
               Qt::AlignHCenter);
    Lettering{theme.mutedText, 10}.draw(painter, layout.caveat, qt(figure.caveat), Qt::AlignRight);
    painter.fillRect(layout.overview, theme.panel);
}

} // namespace fernbench::charts
