#include "ui/results/stall_panel.h"

#include "charts/figure/lettering.h"
#include "harness/results/analysis/stall_list.h"
#include "ui/widgets/widgets.h"

#include <QListWidget>
#include <QVBoxLayout>

#include <fmt/format.h>

namespace fernbench::ui {

StallPanel::StallPanel() : hint_(plainLabel(Tone::Muted)), list_(new QListWidget) {
    list_->setObjectName("stalls");
    list_->setAccessibleName("Stalls");
    list_->setWordWrap(true);
    list_->setTextElideMode(Qt::ElideNone);
    list_->setSpacing(3);
    list_->setFrameShape(QFrame::NoFrame);
    list_->setResizeMode(QListView::Adjust);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(10, 10, 6, 6);
    column->addWidget(hint_);
    column->addWidget(list_, 1);
    const auto choose = [this](int row) {
        if (row >= 0) {
            const auto [label, seconds] = listed_[row]; // Showing it may refill the list.
            emit chosen(label, seconds);
        }
    };
    connect(list_, &QListWidget::currentRowChanged, this, choose);
    connect(list_, &QListWidget::clicked, this,
            [choose](const QModelIndex& index) { choose(index.row()); });
}

void StallPanel::setRuns(std::span<const results::Run> runs, const charts::FigureOptions& options) {
    constexpr std::size_t eachLimit = 50;
    std::vector<results::Entry> entries;
    for (const results::Variant& variant : charts::shownVariants(runs, options)) {
        entries.insert(entries.end(), variant.entries.begin(), variant.entries.end());
    }
    const QSignalBlocker quiet(list_);
    listed_.clear();
    for (const auto& [entry, stall] : longestStalls(entries, options.phase, eachLimit)) {
        const results::PhaseSummary& phase = *entry.phase(options.phase);
        const auto row = static_cast<int>(listed_.size());
        listed_.emplace_back(entry.label,
                             charts::Stretch{stall.start, stall.start + stall.seconds});
        QListWidgetItem* item =
            row < list_->count() ? list_->item(row) : new QListWidgetItem(list_);
        item->setData(Qt::DecorationRole, currentTheme().colorOf(charts::identityOf(entry)));
        item->setText(charts::qt(fmt::format(
            "{} at {}, {} rows lost\n{}\n{}", formatFigure(stall.seconds, results::Unit::Seconds),
            results::formatElapsed(stall.start - phase.start, 0.1, phase.seconds >= 600),
            formatFigure(std::round(stall.lostRows), results::Unit::Count), entry.label,
            stall.account)));
    }
    while (list_->count() > std::ssize(listed_)) {
        delete list_->item(list_->count() - 1);
    }
    showText(
        *hint_,
        listed_.empty()
            ? "No stalls in this phase. A stall is a gap between two commits of 100 ms or more, "
              "and of four times the usual."
            : QString("The longest first, up to %1 a trial. Choose one to see it in the charts.")
                  .arg(eachLimit));
}

} // namespace fernbench::ui
