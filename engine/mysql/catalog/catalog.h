// The databases and tables as statements see them.
#pragma once

#include "engine/mysql/syntax/query_tree.h"
#include "engine/table/database.h"

namespace fernbench::mysql {

constexpr std::string_view informationSchema = "information_schema";

/// It never changes.
struct TableInfo {
    /// What a column has beyond its `schema::Column`.
    struct Column {
        Type type;
        bool defaultsToNow = false;
        bool updatesToNow = false;
        /// As SHOW COLUMNS has it: `int unsigned`, `varchar(10)`.
        std::string declaredType;
        std::string comment;
    };

    table::TablePtr table;
    std::string database;
    std::vector<Column> columns;

    const schema::TableSchema& schema() const { return table->schema(); }
    const std::string& comment() const { return table->traits().comment; }
};

/// As statements see a stored column. The type may point to `column`.
TableInfo::Column describeColumn(const schema::Column& column, const schema::ColumnTraits& traits);

using TableInfoPtr = std::shared_ptr<const TableInfo>;

/// Any thread may call any method. Names of databases and tables are found in any letter case.
class Catalog {
public:
    explicit Catalog(table::Database& database);
    ~Catalog();

    table::Database& database() const { return database_; }
    /// It changes with every definition. A plan holds while it is what it was before the planning.
    std::uint64_t version() const;

    /// Its name as it was made, or error 1049. It knows `information_schema` too.
    Result<std::string> findDatabase(std::string_view name) const;
    /// Sorted, without `information_schema`.
    std::vector<std::string> databases() const;
    /// `current` is the session's database. Errors 1046 and 1146.
    Result<TableInfoPtr> find(const syntax::TableName& name, std::string_view current) const;
    /// Sorted by name.
    std::vector<TableInfoPtr> tables(std::string_view databaseName) const;
    /// Empty if it has no AUTO_INCREMENT column.
    std::optional<std::uint64_t> nextAutoIncrement(const TableInfo& table) const;

private:
    struct Known;

    table::Database& database_;
    std::unique_ptr<Known> known_;
};

} // namespace fernbench::mysql
