#include "charts/figure_scene.h"

#include "charts/figure_frame.h"

#include <QChart>
#include <QGraphicsLayout>
#include <QLegend>
#include <QLineSeries>
#include <QValueAxis>

namespace fernbench::charts {
namespace {

/// Room around a plot for the width of a line that runs along its edge.
constexpr double bleed = 2;

// The charts draw in shares of the scales, from 0 to 1, and the frame draws the axes. Qt Charts'
// own logarithmic axis drops a whole series for one zero, and its labels cannot carry our units.
QChart* makeChart() {
    auto* chart = new QChart;
    chart->legend()->hide();
    chart->setBackgroundVisible(false);
    chart->setMargins({});
    chart->layout()->setContentsMargins(0, 0, 0, 0);
    chart->setMinimumSize(1, 1);
    for (const Qt::Alignment side : {Qt::AlignBottom, Qt::AlignLeft}) {
        auto* axis = new QValueAxis(chart);
        axis->setVisible(false);
        chart->addAxis(axis, side);
    }
    return chart;
}

QLineSeries& seriesAt(QChart& chart, qsizetype index) {
    if (index == chart.series().size()) {
        auto* series = new QLineSeries(&chart);
        chart.addSeries(series);
        for (QAbstractAxis* axis : chart.axes()) {
            series->attachAxis(axis);
        }
    }
    return *static_cast<QLineSeries*>(chart.series().at(index));
}

} // namespace

void FigureScene::showTrack(QChart& chart, const Track& track, const QRectF& plot) const {
    const QRectF area = plot.adjusted(-bleed, -bleed, bleed, bleed);
    chart.setGeometry(area);
    chart.setPlotArea({{0, 0}, area.size()});
    chart.axes(Qt::Horizontal).front()->setRange(-bleed / plot.width(), 1 + bleed / plot.width());
    chart.axes(Qt::Vertical).front()->setRange(-bleed / plot.height(), 1 + bleed / plot.height());

    qsizetype used = 0;
    for (const Curve& curve : track.curves) {
        QList<QPointF> points;
        for (const results::Point& point :
             reduced(curve.points, figure_.axis.high, static_cast<std::size_t>(plot.width()))) {
            points.append({figure_.axis.shareOf(point.x), track.scale.shareOf(point.y)});
        }
        const Identity& identity = figure_.lanes[curve.lane].identity;
        QLineSeries& series = seriesAt(chart, used++);
        // Dashes would hide the spikes of a line of raw maxima.
        if (curve.faint || track.marksStalls) {
            series.setPen(QPen(theme_.faded(theme_.colorOf(identity), curve.faint ? 0.35 : 1), 1));
        } else {
            series.setPen(theme_.penOf(identity, 2));
        }
        series.setPointsVisible(points.size() < 4);
        series.setMarkerSize(3);
        series.replace(points);
    }
    while (used < chart.series().size()) {
        seriesAt(chart, used++).clear();
    }
    chart.layout()->activate();
}

void FigureScene::show(Figure figure, const Theme& theme, QSizeF size) {
    figure_ = std::move(figure);
    theme_ = theme;
    layout_ = FigureLayout(figure_, size);
    setSceneRect({{0, 0}, size});
    while (charts_.size() < figure_.tracks.size()) {
        addItem(charts_.emplace_back(makeChart()));
    }
    for (std::size_t i = 0; i < charts_.size(); ++i) {
        charts_[i]->setVisible(i < figure_.tracks.size());
        if (i < figure_.tracks.size()) {
            showTrack(*charts_[i], figure_.tracks[i], layout_.plots[i]);
        }
    }
    update();
}

void FigureScene::pointAt(std::optional<QPointF> point) {
    const double share = point ? (point->x() - layout_.lanes.left()) / layout_.lanes.width() : -1;
    cursorShare_ = share >= 0 && share <= 1 ? std::optional(share) : std::nullopt;
    update();
}

void FigureScene::drawBackground(QPainter* painter, const QRectF& exposed) {
    painter->fillRect(exposed, theme_.background);
    FigureFrame{figure_, layout_, theme_}.paintBehindCurves(*painter);
}

void FigureScene::drawForeground(QPainter* painter, const QRectF& /*exposed*/) {
    FigureFrame{figure_, layout_, theme_}.paintOverCurves(
        *painter, cursorShare_ ? std::optional(*cursorShare_ * figure_.axis.high) : std::nullopt);
}

} // namespace fernbench::charts
