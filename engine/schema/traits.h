// What MySQL's dialect says of a table beyond its `TableSchema`. The table layer stores it, and
// does not act on it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace fernbench::schema {

struct ColumnTraits {
    /// The type that the column stands for.
    enum class Meaning : std::uint8_t {
        Own,
        Time, ///< A DECIMAL of seconds.
        Year, ///< A SMALLINT UNSIGNED.
    };

    Meaning meaning = Meaning::Own;
    bool defaultsToNow = false;
    bool updatesToNow = false;
    std::string comment;

    bool operator==(const ColumnTraits&) const = default;
};

struct TableTraits {
    /// By the column's position. Those at the end that have none may be missing.
    std::vector<ColumnTraits> columns;
    std::string comment;

    ColumnTraits of(std::size_t column) const {
        return column < columns.size() ? columns[column] : ColumnTraits();
    }
};

} // namespace fernbench::schema
