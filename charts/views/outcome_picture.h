// What was varied against each outcome: a small chart an outcome.
#pragma once

#include "charts/views/figure_options.h"
#include "harness/results/analysis/outcomes.h"

#include <QPainter>

namespace fernbench::charts {

/// A target's first varied setting runs along the axis, and each value of its second is a line. A
/// marker is the centre of the repeats, and a whisker their range. It holds copies of what it
/// shows.
class OutcomePicture {
public:
    OutcomePicture() = default;
    OutcomePicture(std::span<const results::Run> runs, const FigureOptions& options);

    double height(double width) const;
    /// The charts stretch to the box's height.
    void paint(QPainter& painter, const QRectF& box, const Theme& theme) const;
    QString helpAt(const QRectF& box, QPointF point) const;
    /// The figures in words, for a screen reader.
    QString text() const;

private:
    /// A target's columns.
    struct Group {
        std::string target;
        QString title;
        QStringList values;
        QStringList lines;
    };
    struct Dot {
        std::size_t group;
        qsizetype value;
        qsizetype line;
        QString label;
        QString doubt; ///< Why no finding may be drawn from it, if that is so.
    };
    struct Panel {
        results::Outcome outcome;
        Scale scale;
        std::vector<results::Spread> spreads; ///< One for each dot.
    };

    void addDot(const results::Entry& entry, const std::string& doubt);
    std::size_t panelsAcross(double width) const;
    QRectF boxOf(const QRectF& box, std::size_t panel) const;
    /// The middle of a group's value, as a share of a plot's width.
    double shareOf(std::size_t group, double value) const;
    void paintKey(QPainter& painter, QRectF box, const Theme& theme) const;
    void paintAxes(QPainter& painter, const QRectF& plot, const Panel& panel,
                   const Theme& theme) const;
    void paintDots(QPainter& painter, const QRectF& plot, const Panel& panel,
                   const Theme& theme) const;
    QString textOf(const Panel& panel, const QString& separator) const;

    std::vector<Group> groups_;
    std::vector<Dot> dots_;
    std::vector<Panel> panels_;
    QString caveat_;
    bool hasRepeats_ = false;
    bool holdUnequally_ = false;
};

} // namespace fernbench::charts
