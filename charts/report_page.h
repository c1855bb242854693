// The page that an export shows: the table, the charts, the trees, and how the runs were made.
#pragma once

#include "charts/bar_picture.h"
#include "charts/figure.h"
#include "charts/shape_picture.h"
#include "charts/summary_picture.h"
#include "charts/table_picture.h"

namespace fernbench::charts {

/// It is always light, since it is meant for paper and documents.
class ReportPage {
public:
    /// There is at least one run.
    ReportPage(std::span<const results::Run> runs, const FigureOptions& options);

    const QString& title() const { return title_; }
    QSize size() const;
    void paint(QPainter& painter) const;

private:
    double findingsHeight() const;
    double bodyHeight() const;
    void paintCourse(QPainter& painter, const QRectF& body) const;

    Theme theme_ = Theme::light();
    QString title_;
    QString subtitle_;
    QString findings_;
    QString footer_;
    QString index_;
    SummaryPicture summary_;
    Figure figure_;
    ShapePicture shapes_;
    View view_;
    BarPicture bars_;
    TablePicture tables_;
};

} // namespace fernbench::charts
