#include "ui/widgets/row_table.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>

namespace fernbench::ui {

RowTable::RowTable() : rows_(new RowModel(this)) {
    setModel(rows_);
    setObjectName("rows");
    setAccessibleName("First rows");
    setEditTriggers(NoEditTriggers);
    setWordWrap(false);
    setTabKeyNavigation(false);
    setSelectionMode(ContiguousSelection);
    verticalHeader()->hide();
    verticalHeader()->setDefaultSectionSize(22);
    horizontalHeader()->setMaximumSectionSize(240);
    setHorizontalScrollMode(ScrollPerPixel);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    addAction("Copy", QKeySequence::Copy, this, &RowTable::copySelection)
        ->setShortcutContext(Qt::WidgetShortcut);
}

void RowTable::setRows(const schema::TableSchema& table, const std::vector<schema::Row>& rows) {
    rows_->setRows(table, rows);
    fitNewRows();
}

void RowTable::setCells(const std::vector<std::string>& names,
                        const std::vector<std::vector<sql::Cell>>& rows) {
    rows_->setCells(names, rows);
    fitNewRows();
}

void RowTable::fitNewRows() {
    selectionModel()->clear();
    resizeColumnsToContents();
}

void RowTable::copySelection() const {
    QStringList lines;
    for (const QItemSelectionRange& range : selectionModel()->selection()) {
        for (int row = range.top(); row <= range.bottom(); ++row) {
            QStringList cells;
            for (int column = range.left(); column <= range.right(); ++column) {
                cells += rows_->index(row, column).data().toString().replace('\t', ' ');
            }
            lines += cells.join('\t');
        }
    }
    QGuiApplication::clipboard()->setText(lines.join('\n'));
}

} // namespace fernbench::ui
