// A few rows, of a table or of a query's result.
#pragma once

#include "engine/schema/table_schema.h"
#include "engine/sql/session.h"

#include <QTableWidget>

namespace fernbench::ui {

class RowTable final : public QTableWidget {
public:
    RowTable();

    void setRows(const schema::TableSchema& table, const std::vector<schema::Row>& rows);
    void setCells(const std::vector<std::string>& names,
                  const std::vector<std::vector<sql::Cell>>& rows);

private:
    enum class Look { Text, Bytes, Number, Null };

    void reshape(const std::vector<std::string>& names, std::size_t rows);
    void put(int row, int column, const std::string& value, Look look);
    void copySelection() const;
};

} // namespace fernbench::ui
