#include "ui/model/stall_model.h"

#include "charts/figure/lettering.h"
#include "harness/results/analysis/stall_list.h"

#include <fmt/format.h>

namespace fernbench::ui {

void StallModel::list(std::span<const results::Run> runs, const charts::FigureOptions& options,
                      const charts::Theme& theme) {
    std::vector<results::Entry> entries;
    for (const results::Variant& variant : charts::shownVariants(runs, options)) {
        entries.insert(entries.end(), variant.entries.begin(), variant.entries.end());
    }
    std::vector<Row> stalls;
    for (const auto& [entry, stall] : longestStalls(entries, options.phase, eachTrialsLimit)) {
        const results::PhaseSummary& phase = *entry.phase(options.phase);
        const std::string text = fmt::format(
            "{} at {}, {} rows lost\n{}\n{}", formatFigure(stall.seconds, results::Unit::Seconds),
            results::formatElapsed(stall.start - phase.start, 0.1, phase.seconds >= 600),
            formatFigure(std::round(stall.lostRows), results::Unit::Count), entry.label,
            stall.account);
        stalls.push_back({entry.label,
                          {stall.start, stall.start + stall.seconds},
                          charts::qt(text),
                          theme.colorOf(charts::identityOf(entry))});
    }
    refill(stalls.size(), 1, [&] { stalls_ = std::move(stalls); });
}

QVariant StallModel::data(const QModelIndex& index, int role) const {
    switch (index.isValid() ? role : -1) {
    case Qt::DisplayRole:
        return stallAt(index.row()).text;
    case Qt::DecorationRole:
        return stallAt(index.row()).color;
    default:
        return {};
    }
}

} // namespace fernbench::ui
