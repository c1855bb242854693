// A table or a query in FROM, and the row of it that expressions now see.
#pragma once

#include "engine/mysql/catalog/catalog.h"
#include "engine/mysql/expression/expression.h"
#include "engine/mysql/query/query.h"

namespace fernbench::mysql {

/// A bit for each source of one SELECT.
using SourceSet = std::uint64_t;
/// The bit for the columns of the queries around it.
constexpr SourceSet enclosingSources = SourceSet{1} << 63;
constexpr std::size_t sourceLimit = 61;

struct Source {
    std::string alias;
    std::string database; ///< Empty for a query.
    TableInfoPtr table;
    QueryPtr query;           ///< In place of a table.
    bool isRecursive = false; ///< Its query gives other rows each time.
    bool isOptional = false;  ///< An outer join may give nulls for it.
    /// For the primary key and then each index, whether the hints allow it. Empty if all are.
    std::vector<bool> allowedKeys;
    SourceSet bit = 0;

    Row row;
    schema::ColumnList wanted; ///< The columns that are read. The others hold anything.
    std::string rowKey;        ///< Of a row that was locked.

    std::size_t width() const { return table ? table->columns.size() : query->columns.size(); }
    const std::string& nameOf(std::size_t column) const {
        return table ? table->schema().columns[column].name : query->columns[column].name;
    }
    const Type& typeOf(std::size_t column) const {
        return table ? table->columns[column].type : query->columns[column].type;
    }
};

struct SourceColumn {
    Source* source = nullptr;
    std::size_t column = 0;

    auto operator<=>(const SourceColumn&) const = default;
};

/// For a value that came from a column, but is no longer just that.
inline Type detached(Type type) {
    type.column = type.kind == Kind::Enum ? type.column : nullptr;
    return type;
}

/// A value in a row that a stage of the plan fills in.
struct Slot {
    Row* row = nullptr;
    std::size_t index = 0;

    Value& value() const { return (*row)[index]; }
};

class SlotValue final : public Expression {
public:
    SlotValue(const Type& type, Slot slot) : Expression(type, Varies::EachRow), slot_(slot) {}
    const Value& evaluate() override { return slot_.value(); }

private:
    Slot slot_;
};

} // namespace fernbench::mysql
