// A few rows, of a table or of a query's result, with long values cut short.
#pragma once

#include "engine/schema/table_schema.h"
#include "engine/sql/session.h"
#include "ui/model/grid_model.h"

#include <QStringList>

namespace fernbench::ui {

class RowModel final : public GridModel {
public:
    using GridModel::GridModel;

    void setRows(const schema::TableSchema& table, const std::vector<schema::Row>& rows);
    void setCells(const std::vector<std::string>& names,
                  const std::vector<std::vector<sql::Cell>>& rows);

    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    enum class Look { Text, Bytes, Number, Null };

    struct Shown {
        Shown(const std::string& value, Look kind);

        QString text;
        Look look;
    };

    static Shown shownCell(const sql::Cell& cell);
    void take(std::vector<std::string> names, std::vector<std::vector<Shown>> rows);

    std::vector<std::string> names_;
    std::vector<std::vector<Shown>> cells_;
};

} // namespace fernbench::ui
