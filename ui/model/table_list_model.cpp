#include "ui/model/table_list_model.h"

#include "ui/model/plain_tip.h"

namespace fernbench::ui {

void TableListModel::setTables(std::vector<schema::TableSchema> tables) {
    beginResetModel();
    tables_ = std::move(tables);
    endResetModel();
}

QString TableListModel::queryAt(int row) const {
    return QString::fromStdString("SELECT * FROM " + schema::quotedName(tables_.at(row).name) +
                                  " LIMIT 100");
}

int TableListModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(tables_.size());
}

QVariant TableListModel::data(const QModelIndex& index, int role) const {
    switch (index.isValid() ? role : -1) {
    case Qt::DisplayRole:
        return QString::fromStdString(tables_[index.row()].name);
    case Qt::ToolTipRole:
        return plainTip(QString::fromStdString(tables_[index.row()].toSql()));
    default:
        return {};
    }
}

} // namespace fernbench::ui
