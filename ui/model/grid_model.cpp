#include "ui/model/grid_model.h"

namespace fernbench::ui {

void GridModel::refill(std::size_t rows, std::size_t columns,
                       const std::function<void()>& replace) {
    const auto newRows = static_cast<int>(rows);
    const auto newColumns = static_cast<int>(columns);
    if (newRows < rows_) {
        beginRemoveRows({}, newRows, rows_ - 1);
        rows_ = newRows;
        endRemoveRows();
    }
    if (newColumns < columns_) {
        beginRemoveColumns({}, newColumns, columns_ - 1);
        columns_ = newColumns;
        endRemoveColumns();
    }
    replace();
    if (newColumns > columns_) {
        beginInsertColumns({}, columns_, newColumns - 1);
        columns_ = newColumns;
        endInsertColumns();
    }
    if (newRows > rows_) {
        beginInsertRows({}, rows_, newRows - 1);
        rows_ = newRows;
        endInsertRows();
    }
    if (rows_ > 0 && columns_ > 0) {
        emit dataChanged(index(0, 0), index(rows_ - 1, columns_ - 1));
    }
    if (rows_ > 0) {
        emit headerDataChanged(Qt::Vertical, 0, rows_ - 1);
    }
    if (columns_ > 0) {
        emit headerDataChanged(Qt::Horizontal, 0, columns_ - 1);
    }
}

} // namespace fernbench::ui
