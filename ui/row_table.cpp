#include "ui/row_table.h"

#include "charts/lettering.h"
#include "ui/appearance.h"

#include <QHeaderView>

namespace fernbench::ui {

namespace {

QString previewOf(const schema::ColumnType& type, const schema::Value& value) {
    constexpr qsizetype longest = 200;
    const QByteArray bytes = QByteArray::fromStdString(formatValue(type, value));
    return type.isBinary() && !schema::isNull(value)
               ? "0x" + bytes.left(longest / 2).toHex()
               : QString::fromUtf8(bytes).left(longest).replace('\n', "↵");
}

} // namespace

RowTable::RowTable() {
    setObjectName("rows");
    setAccessibleName("First rows");
    setEditTriggers(NoEditTriggers);
    setWordWrap(false);
    verticalHeader()->hide();
    verticalHeader()->setDefaultSectionSize(22);
    horizontalHeader()->setMaximumSectionSize(240);
    setHorizontalScrollMode(ScrollPerPixel);
}

void RowTable::setRows(const schema::TableSchema& table, const std::vector<schema::Row>& rows) {
    clear();
    setColumnCount(static_cast<int>(table.columns.size()));
    setRowCount(static_cast<int>(rows.size()));
    for (int column = 0; column < columnCount(); ++column) {
        const schema::ColumnType& type = table.columns[column].type;
        setHorizontalHeaderItem(column, new QTableWidgetItem(charts::qt(table.columns[column].name +
                                                                        "\n" + type.toSql())));
        for (int row = 0; row < rowCount(); ++row) {
            auto* cell = new QTableWidgetItem(previewOf(type, rows[row][column]));
            cell->setTextAlignment(Qt::AlignVCenter |
                                   (type.isNumber() ? Qt::AlignRight : Qt::AlignLeft));
            if (schema::isNull(rows[row][column])) {
                QFont slanted = font();
                slanted.setItalic(true);
                cell->setFont(slanted);
                cell->setForeground(currentTheme().mutedText);
            }
            setItem(row, column, cell);
        }
    }
    resizeColumnsToContents();
}

} // namespace fernbench::ui
