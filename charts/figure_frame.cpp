#include "charts/figure_frame.h"

#include <algorithm>

namespace fernbench::charts {
namespace {

QRectF headingOf(const QRectF& plot) {
    return {plot.left(), plot.top() - FigureLayout::headingHeight, plot.width(),
            FigureLayout::headingHeight - 3};
}

QColor translucent(QColor color, int alpha) {
    color.setAlpha(alpha);
    return color;
}

std::vector<double> axisTicks(const FigureFrame& frame) {
    return frame.figure.axis.ticks(static_cast<int>(frame.layout.lanes.width() / 75));
}

void paintLaneKey(QPainter& painter, const FigureFrame& frame) {
    const Theme& theme = frame.theme;
    const Lettering muted{theme.mutedText, 11};
    QRectF box = headingOf(frame.layout.lanes);
    box.adjust(Lettering{theme.text, 12, true}.draw(painter, box, "Checkpoints") + 14, 0, 0, 0);
    const auto addKey = [&](const QString& name, const QColor& color, double width, double height) {
        painter.fillRect(QRectF(box.left(), box.center().y() - height / 2, width, height), color);
        box.adjust(width + 5, 0, 0, 0);
        box.adjust(muted.draw(painter, box, name) + 14, 0, 0, 0);
    };
    addKey("checkpoint", theme.colorOf({"ft"}), 14, 7);
    addKey("stall", theme.alarm, 3, 10);
    if (frame.figure.axis.unit == results::Unit::Seconds) {
        addKey("drain", theme.faded(theme.mutedText, 0.4), 14, 3);
    }
}

void paintLanes(QPainter& painter, const FigureFrame& frame) {
    const auto& [figure, layout, theme] = frame;
    QRectF row(layout.lanes.topLeft(), QSizeF(layout.lanes.width(), FigureLayout::laneHeight));
    for (const Lane& lane : figure.lanes) {
        const QColor color = theme.colorOf(lane.identity);
        const auto fill = [&](Stretch stretch, double inset, const QColor& with) {
            painter.fillRect(
                frame.layout.rectOf(stretch, frame.figure.axis, row.adjusted(0, inset, 0, -inset)),
                with);
        };
        drawSwatch(painter, {row.left() - swatchWidth, row.center().y()}, lane.identity, theme);
        fill(lane.work, 5, theme.faded(color, 0.5));
        if (lane.drain.end > lane.drain.start) {
            fill(lane.drain, 4, theme.faded(theme.mutedText, 0.4));
        }
        for (const Stretch checkpoint : lane.checkpoints) {
            fill(checkpoint, 2, color);
        }
        for (const Stretch stall : lane.stalls) {
            fill(stall, 0.5, theme.alarm);
        }
        row.translate(0, FigureLayout::laneHeight);
    }
}

void paintPlot(QPainter& painter, const FigureFrame& frame, const Track& track,
               const QRectF& plot) {
    const auto& [figure, layout, theme] = frame;
    for (const double tick : axisTicks(frame)) {
        painter.fillRect(
            QRectF(std::round(layout.xOf(figure.axis.shareOf(tick))), plot.top(), 1, plot.height()),
            theme.grid);
    }
    for (const double tick : track.scale.ticks(static_cast<int>(plot.height() / 22) + 1)) {
        const double y = std::round(plot.bottom() - track.scale.shareOf(tick) * plot.height());
        painter.fillRect(QRectF(plot.left(), y, plot.width(), 1), theme.grid);
        if (!track.curves.empty()) {
            Lettering{theme.mutedText, 11}.draw(painter, {0, y - 8, plot.left() - 7, 16},
                                                qt(formatTick(tick, track.scale.unit)),
                                                Qt::AlignRight);
        }
    }
    painter.fillRect(QRectF(plot.left(), plot.bottom(), plot.width(), 1), theme.border);
    for (const Lane& lane : figure.lanes) {
        for (const Stretch checkpoint : lane.checkpoints) {
            painter.fillRect(layout.rectOf(checkpoint, figure.axis, plot),
                             translucent(theme.colorOf(lane.identity), 24));
        }
        for (std::size_t i = 0; track.marksStalls && i < lane.stalls.size(); ++i) {
            painter.fillRect(layout.rectOf(lane.stalls[i], figure.axis, plot),
                             translucent(theme.alarm, 60));
        }
    }
}

/// The measured point nearest to the cursor, if the curve reaches that far.
const results::Point* pointAt(const Curve& curve, double cursor, double reach) {
    const auto& points = curve.points;
    if (points.empty() || cursor < points.front().x - reach || cursor > points.back().x + reach) {
        return nullptr;
    }
    return &*std::ranges::min_element(
        points, {}, [&](const results::Point& point) { return std::abs(point.x - cursor); });
}

void paintHeading(QPainter& painter, const FigureFrame& frame, const Track& track,
                  const QRectF& plot, std::optional<double> cursor) {
    const auto& [figure, layout, theme] = frame;
    QRectF box = headingOf(plot);
    for (auto curve = track.curves.rbegin(); cursor && curve != track.curves.rend(); ++curve) {
        if (const results::Point* point =
                curve->faint ? nullptr : pointAt(*curve, *cursor, figure.axis.high / 100)) {
            const QColor color = theme.colorOf(figure.lanes[curve->lane].identity);
            box.adjust(0, 0,
                       -14 - Lettering{color, 12, true}.draw(painter, box,
                                                             figureText(point->y, track.scale.unit),
                                                             Qt::AlignRight),
                       0);
            painter.setPen(QPen(theme.background, 1.5));
            painter.setBrush(color);
            painter.drawEllipse(
                QPointF(layout.xOf(figure.axis.shareOf(point->x)),
                        plot.bottom() - track.scale.shareOf(point->y) * plot.height()),
                4, 4);
        }
    }
    box.adjust(Lettering{theme.text, 12, true}.draw(painter, box, qt(track.title)) + 10, 0, 0, 0);
    Lettering{theme.mutedText, 11}.draw(painter, box, qt(track.help));
}

} // namespace

void FigureFrame::paintBehindCurves(QPainter& painter) const {
    paintLaneKey(painter, *this);
    paintLanes(painter, *this);
    for (std::size_t i = 0; i < figure.tracks.size(); ++i) {
        paintPlot(painter, *this, figure.tracks[i], layout.plots[i]);
    }
    const Lettering muted{theme.mutedText, 11};
    for (const double tick : axisTicks(*this)) {
        const QRectF box(layout.xOf(figure.axis.shareOf(tick)) - 35, layout.axisLabels.top(), 70,
                         layout.axisLabels.height());
        muted.draw(painter, box, qt(formatTick(tick, figure.axis.unit)), Qt::AlignHCenter);
    }
    muted.draw(painter, layout.axisLabels.translated(0, 17), qt(figure.axisTitle),
               Qt::AlignHCenter);
}

void FigureFrame::paintOverCurves(QPainter& painter, std::optional<double> cursor) const {
    if (cursor) {
        const double x = std::round(layout.xOf(figure.axis.shareOf(*cursor)));
        for (const QRectF& plot : layout.plots) {
            painter.fillRect(QRectF(x, plot.top(), 1, plot.height()), theme.mutedText);
        }
        Lettering{theme.text, 12, true}.draw(painter, headingOf(layout.lanes),
                                             "at " + figureText(*cursor, figure.axis.unit),
                                             Qt::AlignRight);
    }
    for (std::size_t i = 0; i < figure.tracks.size(); ++i) {
        paintHeading(painter, *this, figure.tracks[i], layout.plots[i], cursor);
    }
}

} // namespace fernbench::charts
