// A few rows of a table, under their columns' names and types.
#pragma once

#include "engine/schema/table_schema.h"

#include <QTableWidget>

namespace fernbench::ui {

class RowTable final : public QTableWidget {
public:
    RowTable();
    void setRows(const schema::TableSchema& table, const std::vector<schema::Row>& rows);
};

} // namespace fernbench::ui
