// The table of a phase's figures, a row a trial. It is also the charts' legend.
#pragma once

#include "charts/lettering.h"
#include "harness/results/comparison.h"
#include "harness/results/record.h"

namespace fernbench::charts {

/// Holds copies of what it shows.
class SummaryPicture {
public:
    SummaryPicture() = default;
    SummaryPicture(std::span<const results::Run> runs, std::string_view phase);

    double height() const;
    void paint(QPainter& painter, const QRectF& box, const Theme& theme) const;
    /// What the column at a point means, or a trial's whole label.
    QString helpAt(const QRectF& box, QPointF point) const;
    /// The table in words, for a screen reader.
    QString text() const;

private:
    struct Line {
        Identity identity;
        QString label;
        QString detail;
        QStringList cells;
    };

    /// The right edge of the labels, and then of each column.
    std::vector<double> edges(const QRectF& box) const;

    std::span<const results::Outcome> outcomes_;
    QString caption_;
    std::vector<Line> lines_;
};

} // namespace fernbench::charts
