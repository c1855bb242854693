// How many values each column of a table gets, and how its unique keys are kept unique.

#pragma once

#include "harness/inference/dump_facts.h"

namespace fernbench::inference {

struct ColumnPlan {
    enum class Role {
        Free,  ///< Its values are drawn.
        ByRow, ///< Each row has the next value.
        Lead,  ///< The first of a key's columns, which count through the rows like digits.
        Inner, ///< A later one of those.
    };

    Role role = Role::Free;
    std::uint64_t count = 1; ///< Of its different values.
    /// Of a Lead or an Inner: the number of the key's prefix that ends with it, by `row`.
    std::string prefixNumber;
    bool isInKey = false;
    /// An Inner that has all its values under each value of the columns before it.
    bool isComplete = false;

    bool growsWithRows() const { return role == Role::ByRow || role == Role::Lead; }
};

struct TablePlan {
    std::uint64_t rows = 0; ///< The dump's, unless generated keys have no room for so many.
    std::vector<ColumnPlan> columns;
};

TablePlan planTable(const schema::TableSchema& table, const TableFacts& facts);

/// The characters of a text column that each of its unique keys sees.
std::uint32_t lengthInKeys(const schema::TableSchema& table, std::size_t column);
std::uint64_t valuesThatFit(const schema::TableSchema& table, std::size_t column);

} // namespace fernbench::inference
