#include "charts/figure/figure_cursor.h"

#include "charts/figure/figure_frame.h"
#include "charts/figure/lettering.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace fernbench::charts {

namespace {

/// From the right of the heading, each named where several trials share the track and there is
/// room.
void paintValues(QPainter& painter, const FigureFrame& frame, std::size_t index, double cursor) {
    const auto& [figure, layout, theme] = frame;
    const Track& track = figure.tracks[index];
    const QRectF& plot = layout.plots[index];
    struct Value {
        QString name;
        QString text;
        QColor color;
    };
    const Lettering name{theme.mutedText, 10};
    Lettering figures{{}, track.curves.size() > 8 ? 10 : 11, true};
    std::vector<Value> values;
    double bareWidth = 0;
    double namedWidth = 0;
    for (const Curve& curve : track.curves | std::views::reverse) {
        if (const results::Point* point = curve.style != Curve::Style::Faint
                                              ? pointAt(curve, cursor, figure.axis)
                                              : nullptr) {
            const Value& value =
                values.emplace_back(Value{layout.laneLabels[static_cast<qsizetype>(curve.lane)],
                                          figureText(point->y, track.scale.unit),
                                          theme.colorOf(figure.lanes[curve.lane].identity)});
            bareWidth += figures.widthOf(value.text) + 10;
            namedWidth += name.widthOf(value.name) + figures.widthOf(value.text) + 14;
            painter.setPen(QPen(theme.background, 1.5));
            painter.setBrush(value.color);
            painter.drawEllipse(
                QPointF(frame.xOf(point->x),
                        plot.bottom() - track.scale.shareOf(point->y) * plot.height()),
                4, 4);
        }
    }
    // The key to a track's layers has the right end of its heading.
    QRectF box = layout.headings[index].translated(0, track.layers.empty() ? 0 : 19);
    box.adjust(Lettering{{}, 12, true}.widthOf(layout.titles[static_cast<qsizetype>(index)]), 0, 0,
               0);
    const bool areNamed = !track.identity && figure.lanes.size() > 1 && namedWidth <= box.width();
    const double covered = std::min(box.width(), std::max(areNamed ? namedWidth : bareWidth, 76.0));
    if (!values.empty()) {
        painter.fillRect(QRectF(box.right() - covered, box.top(), covered + 1, box.height()),
                         theme.background);
    }
    for (const Value& value : values) {
        const double own = figures.widthOf(value.text);
        const double width = own + 10 + (areNamed ? name.widthOf(value.name) + 4 : 0);
        if (width > box.width()) {
            break;
        }
        figures.color = value.color;
        figures.draw(painter, box, value.text, Qt::AlignRight);
        name.draw(painter, box.adjusted(0, 0, -own - 4, 0), areNamed ? value.name : QString(),
                  Qt::AlignRight);
        box.adjust(0, 0, -width, 0);
    }
}

void paintOverviewWindow(QPainter& painter, const FigureFrame& frame) {
    const auto& [figure, layout, theme] = frame;
    for (const Lane& lane : figure.lanes) {
        for (const Stretch column : layout.columnsOf(lane.stalls, figure.whole)) {
            painter.fillRect(QRectF(column.start, layout.overview.bottom(), column.length(), 2),
                             theme.alarm);
        }
    }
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

const results::Point* peakOfStall(const Track& track, std::size_t lane, Stretch stall) {
    for (const Curve& curve : track.curves) { // A lane's line may come in pieces.
        const auto covering =
            std::ranges::lower_bound(curve.points, stall.end, {}, &results::Point::x);
        if (curve.lane == lane && covering != curve.points.end()) {
            return &*covering;
        }
    }
    return nullptr;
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
    for (std::size_t i = 0; cursor && i < figure.tracks.size(); ++i) {
        paintValues(painter, frame, i, *cursor);
    }
}

void paintAxisCursor(QPainter& painter, const FigureFrame& frame, std::optional<double> cursor) {
    const auto& [figure, layout, theme] = frame;
    if (cursor && frame.isOnShow(*cursor)) {
        const Lettering lettering{theme.background, 11, true};
        const QString text = qt(figure.axis.label(*cursor, true));
        const double width = lettering.widthOf(text) + 12;
        const QRectF box(
            std::min(frame.xOf(*cursor) - width / 2, layout.lanes.right() + 16 - width),
            layout.axisLabels.top(), width, layout.axisLabels.height());
        painter.fillRect(box, theme.text);
        lettering.draw(painter, box, text, Qt::AlignHCenter);
    }
    if (frame.showsOverview()) {
        paintOverviewWindow(painter, frame);
    }
}

} // namespace fernbench::charts
