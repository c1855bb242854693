#include "ui/setup/distribution_picture.h"

#include "charts/figure/lettering.h"

namespace fernbench::ui {

QString DistributionPicture::text() const {
    const auto count = [](std::size_t number) {
        return results::formatExactly(static_cast<double>(number));
    };
    return charts::qt(fmt::format("In {} rows: {} distinct values, {} NULL.",
                                  count(distribution_.sampled), count(distribution_.distinct),
                                  count(distribution_.nulls)));
}

void DistributionPicture::paint(QPainter& painter, const QRectF& box,
                                const charts::Theme& theme) const {
    constexpr double line = 20;
    if (column_.isEmpty()) {
        return;
    }
    const charts::Lettering muted{theme.mutedText, 11};
    charts::Lettering{theme.text, 12, true}.draw(
        painter, {box.left(), box.top(), box.width(), line},
        (distribution_.isOfLengths ? "Lengths of " : "Values of ") + column_);
    muted.draw(painter, {box.left(), box.top() + line, box.width(), line}, text());
    const auto& bins = distribution_.bins;
    if (bins.empty()) {
        return;
    }
    const QRectF plot = box.adjusted(0, 2 * line + 6, 0, -line);
    const double width = plot.width() / static_cast<double>(bins.size());
    const auto most =
        static_cast<double>(std::ranges::max(bins, {}, &workload::Distribution::Bin::count).count);
    const bool namesEach = bins.size() <= 6;
    double left = plot.left();
    for (const workload::Distribution::Bin& bin : bins) {
        const double tall =
            bin.count > 0 ? std::max(1.0, plot.height() * static_cast<double>(bin.count) / most)
                          : 0;
        painter.fillRect(QRectF(left + 1, plot.bottom() - tall, width - 2, tall), theme.accent);
        if (namesEach) {
            muted.draw(painter, {left, plot.bottom(), width, line}, charts::qt(bin.label),
                       Qt::AlignHCenter);
        }
        left += width;
    }
    painter.fillRect(QRectF(plot.left(), plot.bottom(), plot.width(), 1), theme.border);
    if (!namesEach) {
        muted.draw(painter, {plot.left(), plot.bottom(), plot.width() / 2, line},
                   charts::qt(bins.front().label));
        muted.draw(painter, {plot.center().x(), plot.bottom(), plot.width() / 2, line},
                   charts::qt(bins.back().label), Qt::AlignRight);
    }
}

QString DistributionPicture::helpAt(const QRectF& box, QPointF point) const {
    const auto& bins = distribution_.bins;
    const auto bin = static_cast<std::size_t>(std::max(0.0, point.x() - box.left()) / box.width() *
                                              static_cast<double>(bins.size()));
    return bin < bins.size()
               ? charts::qt(fmt::format("{}: {} rows", bins[bin].label, bins[bin].count))
               : QString();
}

} // namespace fernbench::ui
