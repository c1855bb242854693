// What a statement gives back.
#pragma once

#include "engine/mysql/values/type.h"

namespace fernbench::mysql {

struct ResultColumn {
    std::string name;
    Type type;
    bool isNullable = true;

    // These are set only for a table's own column.
    std::string database;
    std::string tableAlias;
    std::string table;
    std::string column;
    bool isInPrimaryKey = false;
    bool isAutoIncrement = false;
};

/// Valid during the call that gets it.
using RowView = std::span<const Value* const>;

/// Gets a result as it comes. An error that it returns ends the statement.
class ResultSink {
public:
    virtual ~ResultSink() = default;
    /// Once, before any row, and only if the statement has a result. They last until it ends.
    virtual Status columns(std::span<const ResultColumn> columns) = 0;
    virtual Status row(RowView values) = 0;
};

struct Outcome {
    std::uint64_t affectedRows = 0;
    std::uint64_t insertId = 0;
    std::string info; ///< Such as "Rows matched: 1  Changed: 1  Warnings: 0".
};

/// A small table that is made for one statement: the answer to a SHOW, or a part of
/// `information_schema`.
struct MemoryTable {
    std::vector<ResultColumn> columns;
    std::vector<Row> rows;
};

} // namespace fernbench::mysql
