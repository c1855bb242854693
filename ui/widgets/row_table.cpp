#include "ui/widgets/row_table.h"

#include "ui/widgets/appearance.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>

namespace fernbench::ui {

RowTable::RowTable() {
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

void RowTable::reshape(const std::vector<std::string>& names, std::size_t rows) {
    clear();
    setColumnCount(static_cast<int>(names.size()));
    setRowCount(static_cast<int>(rows));
    for (int column = 0; column < columnCount(); ++column) {
        setHorizontalHeaderItem(column, new QTableWidgetItem(charts::qt(names[column])));
    }
}

void RowTable::put(int row, int column, const std::string& value, Look look) {
    constexpr qsizetype longest = 200;
    const QByteArray bytes = QByteArray::fromStdString(value);
    const QString text = look == Look::Bytes ? "0x" + bytes.left(longest).toHex()
                                             : QString::fromUtf8(bytes).replace('\n', "↵");
    auto* cell = new QTableWidgetItem(text.size() > longest ? text.left(longest) + "…" : text);
    cell->setTextAlignment(Qt::AlignVCenter |
                           (look == Look::Number ? Qt::AlignRight : Qt::AlignLeft));
    if (look == Look::Null) {
        QFont slanted = font();
        slanted.setItalic(true);
        cell->setFont(slanted);
        cell->setForeground(currentTheme().mutedText);
    }
    setItem(row, column, cell);
}

void RowTable::setRows(const schema::TableSchema& table, const std::vector<schema::Row>& rows) {
    std::vector<std::string> names;
    names.reserve(table.columns.size());
    for (const schema::Column& column : table.columns) {
        names.push_back(column.name + "\n" + column.type.toSql());
    }
    reshape(names, rows.size());
    for (int column = 0; column < columnCount(); ++column) {
        const schema::ColumnType& type = table.columns[column].type;
        const Look look =
            type.isNumber() ? Look::Number : (type.isBinary() ? Look::Bytes : Look::Text);
        for (int row = 0; row < rowCount(); ++row) {
            put(row, column, formatValue(type, rows[row][column]),
                schema::isNull(rows[row][column]) ? Look::Null : look);
        }
    }
    resizeColumnsToContents();
}

void RowTable::setCells(const std::vector<std::string>& names,
                        const std::vector<std::vector<sql::Cell>>& rows) {
    reshape(names, rows.size());
    for (int row = 0; row < rowCount(); ++row) {
        for (int column = 0; column < columnCount(); ++column) {
            const sql::Cell& cell = rows[row][column];
            if (const auto* whole = std::get_if<std::int64_t>(&cell)) {
                put(row, column, std::to_string(*whole), Look::Number);
            } else if (const auto* real = std::get_if<double>(&cell)) {
                put(row, column, fmt::format("{}", *real), Look::Number);
            } else if (const auto* text = std::get_if<std::string>(&cell)) {
                put(row, column, *text, Look::Text);
            } else if (const auto* blob = std::get_if<sql::Blob>(&cell)) {
                put(row, column, blob->bytes, Look::Bytes);
            } else {
                put(row, column, "NULL", Look::Null);
            }
        }
    }
    resizeColumnsToContents();
}

void RowTable::copySelection() const {
    QStringList lines;
    for (const QTableWidgetSelectionRange& range : selectedRanges()) {
        for (int row = range.topRow(); row <= range.bottomRow(); ++row) {
            QStringList cells;
            for (int column = range.leftColumn(); column <= range.rightColumn(); ++column) {
                cells += item(row, column)->text().replace('\t', ' ');
            }
            lines += cells.join('\t');
        }
    }
    QGuiApplication::clipboard()->setText(lines.join('\n'));
}

} // namespace fernbench::ui
