// What an SQL statement gave, in a form that can be compared between targets.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace fernbench::results {

struct Answer {
    /// Cells as text; empty for NULL.
    using Row = std::vector<std::optional<std::string>>;
    static constexpr std::size_t rowsKept = 100;

    std::string statement;
    std::vector<std::string> columns; ///< None if the statement writes.
    std::vector<Row> rows;            ///< The first ones.
    std::uint64_t rowCount = 0;       ///< Returned, or else changed.
    /// Over all rows in any order: a hash of all but the fractions, and of those a weighted sum
    /// and the sum of their sizes.
    std::uint64_t digest = 0;
    double fractionSum = 0;
    double fractionSize = 0;

    void add(const Row& row);
    /// "42", or "7 rows", or "1,204 rows changed".
    std::string brief() const;
};

/// The order of the rows is ignored. Text and whole numbers must be the same. Fractions must agree
/// to seven digits, or one must be the other in six, as a server prints a FLOAT.
bool areEqual(const Answer& a, const Answer& b);

} // namespace fernbench::results
