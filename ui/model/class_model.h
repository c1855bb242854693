// The operations and classes of statement of the trials on show, side by side.
#pragma once

#include "harness/results/analysis/class_comparison.h"
#include "ui/model/grid_model.h"

#include <QStringList>

namespace fernbench::ui {

/// A row for each row of the comparison. It keeps no reference to that.
class ClassModel final : public GridModel {
public:
    /// A figure, or else a text, by which a column is sorted.
    static constexpr int sortRole = Qt::UserRole;
    /// A row's whole name, by which it is found again.
    static constexpr int nameRole = Qt::UserRole + 1;

    using GridModel::GridModel;

    void list(const results::OperationComparison& all);

    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    struct Cell {
        QString text;
        QVariant key;
        QString tip;
    };

    QStringList heads_;
    int wordColumns_ = 1;
    int firstCount_ = 1;
    std::vector<std::vector<Cell>> cells_;
};

} // namespace fernbench::ui
