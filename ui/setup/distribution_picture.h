// A histogram of the values that a generator makes.
#pragma once

#include "charts/figure/theme.h"
#include "harness/workload/generators/preview.h"

#include <QPainter>

namespace fernbench::ui {

class DistributionPicture {
public:
    DistributionPicture() = default;
    DistributionPicture(QString column, workload::Distribution distribution)
        : column_(std::move(column)), distribution_(std::move(distribution)) {}

    static double height() { return 190; }
    void paint(QPainter& painter, const QRectF& box, const charts::Theme& theme) const;
    QString helpAt(const QRectF& box, QPointF point) const;
    QString text() const;

private:
    QString column_;
    workload::Distribution distribution_;
};

} // namespace fernbench::ui
