// The tables of a store, each with its definition as its tooltip.
#pragma once

#include "engine/schema/table_schema.h"

#include <QAbstractListModel>

namespace fernbench::ui {

class TableListModel final : public QAbstractListModel {
public:
    using QAbstractListModel::QAbstractListModel;

    void setTables(std::vector<schema::TableSchema> tables);
    /// A query for that table's first rows.
    QString queryAt(int row) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

private:
    std::vector<schema::TableSchema> tables_;
};

} // namespace fernbench::ui
