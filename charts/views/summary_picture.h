// The table of a phase's figures, a row for a trial and its repeats. It is also the charts' legend.
#pragma once

#include "charts/figure/lettering.h"
#include "charts/views/figure_options.h"
#include "harness/results/analysis/findings.h"
#include "harness/results/record.h"
#include "harness/results/tables/text_table.h"

namespace fernbench::charts {

/// Holds copies of what it shows.
class SummaryPicture {
public:
    SummaryPicture() = default;
    /// Where the options have a range, its figures are those of that part.
    SummaryPicture(std::span<const results::Run> runs, const FigureOptions& options);

    double height() const;
    void paint(QPainter& painter, const QRectF& box, const Theme& theme) const;
    /// What the column at a point means, or a trial's whole label.
    QString helpAt(const QRectF& box, QPointF point) const;
    /// The label of the row at a point; empty if there is none.
    QString labelAt(const QRectF& box, QPointF point) const;
    /// The table in words, for a screen reader.
    QString text() const;

private:
    struct Line {
        Identity identity;
        QString label;
        QString detail;
        QStringList cells;
        bool isHidden = false;
    };

    /// The right edge of the labels, and then of each column.
    std::vector<double> edges(const QRectF& box) const;

    double lineHeight() const;

    QStringList heads_;
    QStringList helps_;
    qsizetype strongColumn_ = 1;
    bool hasSolidLines_ = false;
    QString caption_;
    std::vector<Line> lines_;
};

} // namespace fernbench::charts
