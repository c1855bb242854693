// The base of a model whose contents are replaced as a whole, while its views keep their current
// cell and their place.
#pragma once

#include <QAbstractTableModel>

#include <functional>

namespace fernbench::ui {

class GridModel : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    int rowCount(const QModelIndex& parent = {}) const final {
        return parent.isValid() ? 0 : rows_;
    }
    int columnCount(const QModelIndex& parent = {}) const final {
        return parent.isValid() ? 0 : columns_;
    }

protected:
    /// `replace` puts in the contents of that size. It is called while all cells lie within both
    /// the old size and the new.
    void refill(std::size_t rows, std::size_t columns, const std::function<void()>& replace);

private:
    int rows_ = 0;
    int columns_ = 0;
};

} // namespace fernbench::ui
