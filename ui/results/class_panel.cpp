#include "ui/results/class_panel.h"

#include "charts/figure/lettering.h"
#include "harness/results/analysis/verdicts.h"
#include "harness/results/tables/operation_tables.h"

#include <QHeaderView>
#include <QScopedValueRollback>
#include <QSortFilterProxyModel>
#include <QTableView>

#include <algorithm>
#include <utility>

namespace fernbench::ui {

ClassPanel::ClassPanel(const ViewState& state)
    : QSplitter(Qt::Vertical), state_(state), classes_(new ClassModel(this)),
      grid_(new QTableView) {
    auto* sorted = new QSortFilterProxyModel(this);
    sorted->setSourceModel(classes_);
    sorted->setSortRole(ClassModel::sortRole);
    grid_->setModel(sorted);
    grid_->setObjectName("classes");
    grid_->setAccessibleName("Operations and classes");
    grid_->setFrameShape(QFrame::NoFrame);
    grid_->setTabKeyNavigation(false);
    grid_->setSelectionBehavior(QAbstractItemView::SelectRows);
    grid_->setSelectionMode(QAbstractItemView::SingleSelection);
    grid_->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    grid_->setWordWrap(false);
    grid_->setTextElideMode(Qt::ElideMiddle);
    grid_->verticalHeader()->hide();
    grid_->verticalHeader()->setDefaultSectionSize(22);
    QHeaderView& heads = *grid_->horizontalHeader();
    heads.setHighlightSections(false);
    heads.setSortIndicator(-1, Qt::AscendingOrder); // The comparison's own order.
    heads.setSortIndicatorClearable(true);
    grid_->setSortingEnabled(true);
    name_->setObjectName("className");
    name_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    addWidget(grid_);
    addWidget(scrollingColumn("The chosen operation or class", {name_, details_}));
    setChildrenCollapsible(false);
    setSizes({550, 450});
    connect(grid_->selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this] {
        if (!isRefilling_ && !state_.runs().empty()) {
            showDetails(compare());
        }
    });
}

results::OperationComparison ClassPanel::compare() const {
    const charts::FigureOptions shown = state_.options();
    return compareOperations(charts::shownVariants(state_.runs(), shown), shown.phase);
}

void ClassPanel::redraw() {
    const QScopedValueRollback quiet(isRefilling_, true);
    const results::OperationComparison all = compare();
    const QVariant chosen = grid_->currentIndex().data(ClassModel::nameRole);
    classes_->list(all);
    if (const QAbstractItemModel& rows = *grid_->model();
        rows.rowCount() > 0 &&
        (!chosen.isValid() || grid_->currentIndex().data(ClassModel::nameRole) != chosen)) {
        const QModelIndexList found =
            rows.match(rows.index(0, 0), ClassModel::nameRole, chosen, 1, Qt::MatchExactly);
        grid_->setCurrentIndex(found.value(0, rows.index(0, 0)));
    }
    grid_->setVisible(!all.rows.empty());
    fitColumns();
    showDetails(all);
}

// Only when the sides or their states change, so that a width which the user gave stays.
void ClassPanel::fitColumns() {
    constexpr int leastNameWidth = 250;
    QStringList heads{QString::number(static_cast<int>(state_.runs().front().summary.state))};
    for (int column = 0; column < classes_->columnCount(); ++column) {
        heads += classes_->headerData(column, Qt::Horizontal, Qt::DisplayRole).toString();
    }
    if (std::exchange(fittedTo_, heads) == heads) {
        return;
    }
    int others = 0;
    for (int column = 1; column < classes_->columnCount(); ++column) {
        grid_->resizeColumnToContents(column);
        others += grid_->columnWidth(column);
    }
    grid_->resizeColumnToContents(0);
    grid_->setColumnWidth(
        0, std::min(grid_->columnWidth(0), std::max(leastNameWidth, width() - others - 20)));
}

void ClassPanel::showDetails(const results::OperationComparison& all) {
    const std::span<const results::Run> runs = state_.runs();
    const std::string phase = state_.options().phase;
    const auto row = static_cast<std::size_t>(static_cast<QSortFilterProxyModel*>(grid_->model())
                                                  ->mapToSource(grid_->currentIndex())
                                                  .row());
    if (row >= all.rows.size()) {
        showText(*name_, charts::qt(results::whyNoOperations(runs)));
        details_->setPicture({});
        return;
    }
    showText(*name_, charts::visible(charts::qt(all.rows[row].first().title())));
    std::vector<results::TextTable> tables = detailTables(all, row, phase);
    if (runs.size() == 1 && results::isMainPhase(runs, phase)) {
        if (results::TextTable likeness = likenessTable(runs.front()); !likeness.rows.empty()) {
            tables.push_back(std::move(likeness));
        }
    }
    details_->setPicture(charts::TablePicture(std::move(tables)));
}

} // namespace fernbench::ui
