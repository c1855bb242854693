// Shows a few rows, of a table or of a query's result, and copies them.
#pragma once

#include "ui/model/row_model.h"

#include <QTableView>

namespace fernbench::ui {

class RowTable final : public QTableView {
public:
    RowTable();

    void setRows(const schema::TableSchema& table, const std::vector<schema::Row>& rows);
    void setCells(const std::vector<std::string>& names,
                  const std::vector<std::vector<sql::Cell>>& rows);

private:
    void fitNewRows();
    void copySelection() const;

    RowModel* rows_;
};

} // namespace fernbench::ui
