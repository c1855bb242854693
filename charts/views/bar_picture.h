// The phases of runs as bars: a row a phase, and in it a bar a trial.
#pragma once

#include "charts/figure/theme.h"
#include "harness/results/record.h"

#include <QPainter>

#include <span>

namespace fernbench::charts {

/// A bar is the time of a phase's work, so shorter is better. For a phase of fixed length that is
/// the time of an operation. Each phase has a scale of its own, from zero. It holds copies of what
/// it shows.
class BarPicture {
public:
    BarPicture() = default;
    explicit BarPicture(std::span<const results::Run> runs);

    double height() const;
    void paint(QPainter& painter, const QRectF& box, const Theme& theme) const;
    /// The statement of the phase at a point.
    QString helpAt(const QRectF& box, QPointF point) const;
    /// The bars in words, for a screen reader.
    QString text() const;

private:
    struct Bar {
        Identity identity;
        QString label;
        double value = 0;
        QString figure;
    };
    struct Row {
        QString phase;
        QString detail;
        QString help;
        std::vector<Bar> bars;

        double height() const;
    };

    std::vector<Row> rows_;
};

} // namespace fernbench::charts
