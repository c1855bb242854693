#include "ui/model/row_model.h"

#include <QFont>
#include <QGuiApplication>
#include <QPalette>

#include <fmt/format.h>

namespace fernbench::ui {

RowModel::Shown::Shown(const std::string& value, Look kind) : look(kind) {
    constexpr qsizetype longest = 200;
    const QByteArray bytes = QByteArray::fromStdString(value);
    const QString whole = look == Look::Bytes ? "0x" + bytes.left(longest).toHex()
                                              : QString::fromUtf8(bytes).replace('\n', "↵");
    text = whole.size() > longest ? whole.left(longest) + "…" : whole;
}

RowModel::Shown RowModel::shownCell(const sql::Cell& cell) {
    if (const auto* whole = std::get_if<std::int64_t>(&cell)) {
        return {std::to_string(*whole), Look::Number};
    }
    if (const auto* real = std::get_if<double>(&cell)) {
        return {fmt::format("{}", *real), Look::Number};
    }
    if (const auto* text = std::get_if<std::string>(&cell)) {
        return {*text, Look::Text};
    }
    if (const auto* blob = std::get_if<sql::Blob>(&cell)) {
        return {blob->bytes, Look::Bytes};
    }
    return {"NULL", Look::Null};
}

void RowModel::setRows(const schema::TableSchema& table, const std::vector<schema::Row>& rows) {
    std::vector<std::string> names;
    std::vector<std::vector<Shown>> cells(rows.size());
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
        const schema::ColumnType& type = table.columns[column].type;
        const Look look =
            type.isNumber() ? Look::Number : (type.isBinary() ? Look::Bytes : Look::Text);
        names.push_back(table.columns[column].name + "\n" + type.toSql());
        for (std::size_t row = 0; row < rows.size(); ++row) {
            cells[row].emplace_back(formatValue(type, rows[row][column]),
                                    schema::isNull(rows[row][column]) ? Look::Null : look);
        }
    }
    take(std::move(names), std::move(cells));
}

void RowModel::setCells(const std::vector<std::string>& names,
                        const std::vector<std::vector<sql::Cell>>& rows) {
    std::vector<std::vector<Shown>> cells(rows.size());
    for (std::size_t row = 0; row < rows.size(); ++row) {
        for (std::size_t column = 0; column < names.size(); ++column) {
            cells[row].push_back(shownCell(rows[row][column]));
        }
    }
    take(names, std::move(cells));
}

void RowModel::take(std::vector<std::string> names, std::vector<std::vector<Shown>> rows) {
    refill(rows.size(), names.size(), [&] {
        names_ = std::move(names);
        cells_ = std::move(rows);
    });
}

QVariant RowModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const Shown& cell = cells_[index.row()][index.column()];
    if (role == Qt::DisplayRole) {
        return cell.text;
    }
    if (role == Qt::TextAlignmentRole) {
        return (Qt::AlignVCenter | (cell.look == Look::Number ? Qt::AlignRight : Qt::AlignLeft))
            .toInt();
    }
    if (role == Qt::FontRole && cell.look == Look::Null) {
        QFont slanted;
        slanted.setItalic(true);
        return slanted;
    }
    if (role == Qt::ForegroundRole && cell.look == Look::Null) {
        return QGuiApplication::palette().placeholderText();
    }
    return {};
}

QVariant RowModel::headerData(int section, Qt::Orientation orientation, int role) const {
    return orientation == Qt::Horizontal && role == Qt::DisplayRole && section >= 0 &&
                   section < columnCount()
               ? QString::fromStdString(names_[section])
               : GridModel::headerData(section, orientation, role);
}

} // namespace fernbench::ui
