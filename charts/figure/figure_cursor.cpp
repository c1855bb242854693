#include "charts/figure/figure_cursor.h"

#include "charts/figure/figure_frame.h"
#include "charts/figure/lettering.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace fernbench::charts {

namespace {

void paintHeading(QPainter& painter, const FigureFrame& frame, const Track& track,
                  const QRectF& plot, std::optional<double> cursor) {
    const auto& [figure, layout, theme] = frame;
    QRectF box = FigureLayout::headingOf(plot);
    if (track.identity) {
        drawSwatch(painter, {box.left() - swatchWidth, box.center().y()}, *track.identity, theme,
                   true);
    }
    box.adjust(
        Lettering{theme.text, 12, true, Qt::ElideMiddle}.draw(painter, box, qt(track.title)) + 10,
        0, 0, 0);
    for (const Curve& curve : track.curves | std::views::reverse) {
        const results::Point* point = cursor && curve.style != Curve::Style::Faint
                                          ? pointAt(curve, *cursor, figure.axis)
                                          : nullptr;
        if (point == nullptr) {
            continue;
        }
        const QColor color = theme.colorOf(figure.lanes[curve.lane].identity);
        const Lettering value{color, track.curves.size() > 8 ? 10 : 12, true};
        if (const QString text = figureText(point->y, track.scale.unit);
            value.widthOf(text) <= box.width()) {
            box.adjust(0, 0, 2 - value.pixels - value.draw(painter, box, text, Qt::AlignRight), 0);
        }
        painter.setPen(QPen(theme.background, 1.5));
        painter.setBrush(color);
        painter.drawEllipse(QPointF(frame.xOf(point->x),
                                    plot.bottom() - track.scale.shareOf(point->y) * plot.height()),
                            4, 4);
    }
    Lettering{theme.mutedText, 11}.draw(
        painter, box, track.curves.empty() && track.identity ? "no figures" : qt(track.help));
}

void paintOverviewWindow(QPainter& painter, const FigureFrame& frame) {
    const auto& [figure, layout, theme] = frame;
    const Stretch shown{figure.axis.low, figure.axis.high};
    for (const Stretch window : layout.columnsOf({&shown, 1}, figure.whole)) {
        const QRectF& all = layout.overview;
        for (const Stretch outside :
             {Stretch{all.left(), window.start}, Stretch{window.end, all.right()}}) {
            painter.fillRect(QRectF(outside.start, all.top(), outside.length(), all.height()),
                             translucent(theme.background, 150));
        }
        painter.setPen(QPen(shown.length() < figure.whole.high ? theme.text : theme.border, 1));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(QRectF(window.start, all.top(), window.length(), all.height()));
    }
    Lettering{theme.mutedText, 11}.draw(
        painter, {0, layout.overview.top(), layout.overview.left() - 7, layout.overview.height()},
        "Overview", Qt::AlignRight);
}

} // namespace

const results::Point* pointAt(const Curve& curve, double position, const Scale& axis) {
    const std::vector<results::Point>& points = curve.points;
    const double reach = (axis.high - axis.low) / 100;
    if (points.empty() || position < points.front().x - reach ||
        position > points.back().x + reach) {
        return nullptr;
    }
    const auto after = std::ranges::lower_bound(points, position, {}, &results::Point::x);
    const bool takesEarlier =
        after == points.end() ||
        (after != points.begin() && position - (after - 1)->x < after->x - position);
    return &*(takesEarlier ? after - 1 : after);
}

void paintCursor(QPainter& painter, const FigureFrame& frame, std::optional<double> cursor,
                 std::optional<Stretch> selection) {
    const auto& [figure, layout, theme] = frame;
    cursor = cursor && frame.isOnShow(*cursor) ? cursor : std::nullopt;
    for (const QRectF& plot : layout.plots) {
        if (selection) {
            painter.fillRect(QRectF(QPointF(frame.xOf(selection->start), plot.top()),
                                    QPointF(frame.xOf(selection->end), plot.bottom())),
                             translucent(theme.buffer, 60));
        }
        if (cursor) {
            painter.fillRect(QRectF(std::round(frame.xOf(*cursor)), plot.top(), 1, plot.height()),
                             theme.mutedText);
        }
    }
    if (cursor) {
        const Lettering lettering{theme.background, 11, true};
        const QString text = qt(figure.axis.label(*cursor, true));
        const double width = lettering.widthOf(text) + 12;
        const QRectF box(
            std::min(frame.xOf(*cursor) - width / 2, layout.lanes.right() + 20 - width),
            layout.axisLabels.top(), width, layout.axisLabels.height());
        painter.fillRect(box, theme.text);
        lettering.draw(painter, box, text, Qt::AlignHCenter);
    }
    for (std::size_t i = 0; i < figure.tracks.size(); ++i) {
        paintHeading(painter, frame, figure.tracks[i], layout.plots[i], cursor);
    }
    if (figure.hasOverview) {
        paintOverviewWindow(painter, frame);
    }
}

} // namespace fernbench::charts
