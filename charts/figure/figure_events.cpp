#include "charts/figure/figure_events.h"

#include "charts/figure/figure_cursor.h"
#include "charts/figure/figure_frame.h"
#include "charts/figure/lettering.h"
#include "charts/figure/target_look.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace fernbench::charts {

namespace {

constexpr QSizeF fuzzyTick(1, 5);

void fillColumns(QPainter& painter, const std::vector<Stretch>& columns, const QRectF& within,
                 const QColor& color) {
    for (const Stretch column : columns) {
        painter.fillRect(QRectF(column.start, within.top(), column.length(), within.height()),
                         color);
    }
}

void fillStretch(QPainter& painter, const FigureFrame& frame, Stretch stretch, const QRectF& within,
                 const QColor& color) {
    if (stretch.length() > 0) {
        fillColumns(painter, frame.layout.columnsOf({&stretch, 1}, frame.figure.axis), within,
                    color);
    }
}

void drawPointer(QPainter& painter, QPointF tip, const QColor& color) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.drawPolygon(QPolygonF({tip, tip + QPointF(-4, -6), tip + QPointF(4, -6)}));
}

/// A variant's darker shade would pass for the warm-up's grey.
QColor checkpointColor(const Lane& lane, const Theme& theme) {
    return theme.isGrey ? theme.buffer : theme.usualColorOf({lane.identity.target});
}

/// A tick each. A band would say that they last, and a strip would pass for a curve.
void paintFuzzyCheckpoints(QPainter& painter, const FigureFrame& frame, const Lane& lane,
                           double top) {
    constexpr double leastApart = 3;
    const Scale& axis = frame.figure.axis;
    double last = -leastApart;
    for (auto one = std::ranges::lower_bound(lane.checkpoints, axis.low, {}, &Stretch::end);
         one != lane.checkpoints.end() && one->end <= axis.high; ++one) {
        if (const double x = std::floor(frame.xOf(one->end)); x - last >= leastApart) {
            painter.fillRect(QRectF({x, top}, fuzzyTick), checkpointColor(lane, frame.theme));
            last = x;
        }
    }
}

/// It has an entry for each kind of event that there is.
void paintEventKey(QPainter& painter, const FigureFrame& frame) {
    const Theme& theme = frame.theme;
    const Lettering muted{theme.mutedText, 11};
    const auto any = [&](const auto& has) { return std::ranges::any_of(frame.figure.lanes, has); };
    QRectF box = frame.layout.key;
    const auto add = [&](bool isThere, const QString& name, const QColor& color, QSizeF size) {
        if (!isThere) {
            return;
        }
        box.adjust(0, 0, -muted.draw(painter, box, name, Qt::AlignRight) - size.width() - 5, 0);
        if (size.height() > 0) {
            painter.fillRect(QRectF({box.right(), box.center().y() - size.height() / 2}, size),
                             color);
        } else {
            drawPointer(painter, {box.right() + size.width() / 2, box.center().y() + 3}, color);
        }
        box.adjust(0, 0, -12, 0);
    };
    const bool inLanes = frame.figure.drawsLanes;
    const auto sharp = std::ranges::find(frame.figure.lanes, false, &Lane::isFuzzy);
    const std::string keyTarget(sharp != frame.figure.lanes.end() ? sharp->identity.target
                                                                  : keyLook().target);
    const QColor checkpoint = checkpointColor({{keyTarget}}, theme);
    add(any([](const Lane& lane) { return results::isKnown(lane.outgrown); }), "outgrows memory",
        theme.mutedText, {8, 0});
    add(any([](const Lane& lane) { return lane.drain.length() > 0; }), "drain",
        theme.faded(theme.mutedText, 0.4), {14, 3});
    add(any([](const Lane& lane) { return lane.warmup.length() > 0; }), "warm-up",
        theme.faded(theme.mutedText, theme.isGrey ? 0.45 : 0.2), {10, 10});
    add(any([](const Lane& lane) { return !lane.stalls.empty(); }), "stall", theme.alarm, {3, 10});
    if (const auto fuzzy = std::ranges::find_if(
            frame.figure.lanes,
            [](const Lane& lane) { return lane.isFuzzy && !lane.checkpoints.empty(); });
        fuzzy != frame.figure.lanes.end()) {
        add(true, "fuzzy checkpoint", checkpointColor(*fuzzy, theme), fuzzyTick);
    }
    add(any([](const Lane& lane) { return !lane.isFuzzy && !lane.checkpoints.empty(); }),
        "checkpoint", theme.faded(checkpoint, inLanes ? 0.55 : 0.3), {14, inLanes ? 8.0 : 10.0});
    box.setLeft(inLanes ? box.left() : 14);
    const QString heading = qt(frame.figure.heading);
    const qsizetype colon = heading.indexOf(": ");
    box.adjust(Lettering{theme.text, 12, true}.draw(painter, box, heading.left(colon)) + 8, 0, 0,
               0);
    muted.draw(painter, box, colon > 0 ? heading.mid(colon + 2) : QString());
}

void paintLane(QPainter& painter, const FigureFrame& frame, std::size_t index, const QRectF& row) {
    const Lane& lane = frame.figure.lanes[index];
    const Theme& theme = frame.theme;
    const auto inset = [&](double by) { return row.adjusted(0, by, 0, -by); };
    Lettering{theme.text, 10}.draw(painter, {0, row.top(), row.left() - 7, row.height()},
                                   frame.layout.laneLabels[static_cast<qsizetype>(index)],
                                   Qt::AlignRight);
    fillStretch(painter, frame, lane.work, inset(5), theme.colorOf(lane.identity));
    fillColumns(painter, frame.layout.columnsOf(lane.gaps, frame.figure.axis), inset(4.5),
                theme.background);
    fillStretch(painter, frame, lane.drain, inset(4.5), theme.faded(theme.mutedText, 0.4));
    if (!lane.isFuzzy) {
        fillColumns(painter, frame.layout.columnsOf(lane.checkpoints, frame.figure.axis), inset(2),
                    theme.faded(checkpointColor(lane, theme), 0.55));
    }
    fillColumns(painter, frame.layout.columnsOf(lane.stalls, frame.figure.axis), inset(0.5),
                theme.alarm);
    if (lane.isFuzzy) {
        paintFuzzyCheckpoints(painter, frame, lane, row.top() + 0.5);
    }
}

/// Marks that crowd each other would only darken a plot.
bool areSparse(const FigureFrame& frame, const std::vector<Stretch>& all, double pixelsEach) {
    const auto shown =
        std::ranges::count_if(all, [&](Stretch one) { return frame.isOnShow(one.start); });
    return static_cast<double>(shown) < frame.layout.lanes.width() / pixelsEach;
}

/// On a track that shows the lane's variant alone.
void paintBands(QPainter& painter, const FigureFrame& frame, const Lane& lane, const Track& track,
                const QRectF& plot) {
    const auto& [figure, layout, theme] = frame;
    const auto repeats =
        static_cast<int>(std::ranges::count(figure.lanes, lane.identity, &Lane::identity));
    const QRectF strip(plot.topLeft(), QSizeF(1, 3));
    if (!lane.isFuzzy) {
        const bool bandsCheckpoints = areSparse(frame, lane.checkpoints, 24);
        fillColumns(painter, layout.columnsOf(lane.checkpoints, figure.axis),
                    bandsCheckpoints ? plot : strip,
                    translucent(checkpointColor(lane, theme),
                                bandsCheckpoints ? (theme.isGrey ? 24 : 10) + 26 / repeats : 120));
    }
    const std::vector<Stretch> stalls = layout.columnsOf(lane.stalls, figure.axis);
    if (areSparse(frame, lane.stalls, 8)) { // Opaque, or it would be muddied by its checkpoint.
        fillColumns(painter, stalls, plot, theme.faded(theme.alarm, track.identity ? 0.24 : 0.13));
    }
    if (lane.isFuzzy &&
        (track.identity || track.name == infoOf(results::Metric::CheckpointAge).name)) {
        paintFuzzyCheckpoints(painter, frame, lane, plot.top());
    }
    if (track.identity) {
        const QRectF floor = strip.translated(0, plot.height() - 3);
        fillStretch(painter, frame, lane.drain, floor, theme.faded(theme.mutedText, 0.4));
        fillColumns(painter, stalls, floor, theme.alarm);
    }
}

/// On a shared track, a trial's checkpoints are a broad stroke along its own line.
void paintHalos(QPainter& painter, const FigureFrame& frame, const Curve& curve, const Scale& scale,
                const QRectF& plot) {
    const auto& [figure, layout, theme] = frame;
    const Lane& lane = figure.lanes[curve.lane];
    if (lane.isFuzzy || !areSparse(frame, lane.checkpoints, 24)) {
        return;
    }
    painter.setPen(QPen(translucent(checkpointColor(lane, theme), 70), 10, Qt::SolidLine,
                        Qt::FlatCap, Qt::RoundJoin));
    painter.setBrush(Qt::NoBrush);
    for (const Stretch column : layout.columnsOf(lane.checkpoints, figure.axis)) {
        const Stretch part{figure.axis.valueAt(layout.shareAt(column.start)),
                           figure.axis.valueAt(layout.shareAt(column.end))};
        QPolygonF line;
        for (const results::Point& point :
             reduced(curve.points, part, static_cast<std::size_t>(column.length() / 4) + 1)) {
            line.append(
                {frame.xOf(point.x), plot.bottom() - scale.shareOf(point.y) * plot.height()});
        }
        painter.drawPolyline(line);
    }
}

void paintEventsOn(QPainter& painter, const FigureFrame& frame, std::size_t index) {
    const auto& [figure, layout, theme] = frame;
    const Track& track = figure.tracks[index];
    const QRectF& plot = layout.plots[index];
    std::set<std::size_t> lanes;
    for (const Curve& curve : track.curves) {
        lanes.insert(curve.lane);
    }
    const bool isAlone = isOfOneVariant(figure, track);
    for (const std::size_t shown : lanes) {
        const Lane& lane = figure.lanes[shown];
        fillStretch(painter, frame, lane.warmup, plot,
                    translucent(theme.mutedText,
                                (theme.isGrey ? 64 : 28) / static_cast<int>(lanes.size()) + 1));
        if (isAlone && track.layers.empty()) { // A band would pass for one of the layers.
            paintBands(painter, frame, lane, track, plot);
        }
        if (frame.isOnShow(lane.outgrown) && (track.identity || index == 0)) {
            drawPointer(painter, {frame.xOf(lane.outgrown), plot.top() + 2},
                        theme.colorOf(lane.identity));
        }
    }
    for (const Curve& curve : track.curves) {
        if (!isAlone && (track.hasHalos || (index == 0 && curve.style == Curve::Style::Bold))) {
            paintHalos(painter, frame, curve, track.scale, plot);
        }
    }
}

} // namespace

bool isOfOneVariant(const Figure& figure, const Track& track) {
    return std::ranges::all_of(track.curves, [&](const Curve& curve) {
        return figure.lanes[curve.lane].identity ==
               figure.lanes[track.curves.front().lane].identity;
    });
}

void paintEvents(QPainter& painter, const FigureFrame& frame) {
    if (frame.figure.heading.empty()) {
        return;
    }
    paintEventKey(painter, frame);
    QRectF row(frame.layout.lanes.topLeft(),
               QSizeF(frame.layout.lanes.width(), FigureLayout::laneHeight));
    for (std::size_t lane = 0; frame.figure.drawsLanes && lane < frame.figure.lanes.size();
         ++lane, row.translate(0, FigureLayout::laneHeight)) {
        paintLane(painter, frame, lane, row);
    }
    for (std::size_t track = 0; track < frame.figure.tracks.size(); ++track) {
        paintEventsOn(painter, frame, track);
    }
}

void paintStallDots(QPainter& painter, const FigureFrame& frame) {
    const auto& [figure, layout, theme] = frame;
    painter.setPen(QPen(theme.background, 0.8));
    for (std::size_t i = 0; i < figure.tracks.size(); ++i) {
        const Track& track = figure.tracks[i];
        const QRectF& plot = layout.plots[i];
        if (!track.marksStalls || isOfOneVariant(figure, track)) {
            continue;
        }
        for (std::size_t lane = 0; lane < figure.lanes.size(); ++lane) {
            if (!areSparse(frame, figure.lanes[lane].stalls, 12)) {
                continue;
            }
            painter.setBrush(theme.colorOf(figure.lanes[lane].identity));
            for (const Stretch stall : figure.lanes[lane].stalls) {
                if (const results::Point* peak =
                        frame.isOnShow(stall.end) ? peakOfStall(track, lane, stall) : nullptr) {
                    painter.drawEllipse(
                        QPointF(frame.xOf(peak->x),
                                plot.bottom() - track.scale.shareOf(peak->y) * plot.height()),
                        3.2, 3.2);
                }
            }
        }
    }
}

} // namespace fernbench::charts
