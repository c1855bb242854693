// A statement without its values, and what it does with each of them.

#pragma once

#include "harness/inference/tables.h"

namespace fernbench::inference {

enum class Use { Other, Equal, Bound, Like, Stored };

/// The place of one value.
struct Slot {
    Use use = Use::Other; ///< It has a column unless this is `Other`.
    std::optional<ColumnRef> column;
    /// Equal for the members of a list, whatever the list's length.
    std::size_t site = 0;
    /// The slot that starts the range which this one ends.
    std::optional<std::size_t> rangeStart;
    std::size_t row = 0;       ///< Among an INSERT's.
    bool isInserted = false;   ///< It is a whole cell of that row.
    bool isForDayOnly = false; ///< It is compared with `DATE(column)`.
};

/// A row that is asked for by a whole unique key, and by more than one column.
struct RowMatch {
    std::size_t table = 0;
    std::size_t key = 0; ///< Among `uniqueKeysOf`.
    std::vector<std::size_t> keySlots;
    std::vector<std::size_t> otherSlots;
};

struct StatementForm {
    enum class Verb { Select, Insert, Update, Delete, Set };

    /// The error's message says in a few fixed words why a profile cannot have the statement.
    static Result<StatementForm> read(const std::vector<std::string>& texts, const Tables& tables);

    /// What stands before, between and after the slots.
    std::vector<std::string> pieces;
    std::vector<Slot> slots;
    Verb verb = Verb::Select;
    std::optional<std::size_t> table; ///< The one that it changes, or else the first that it reads.
    std::size_t insertedRows = 0;
    bool allowsDuplicates = false;
    std::vector<std::size_t> omittedColumns; ///< Those that an INSERT does not name.
    std::vector<RowMatch> matches;
    std::vector<std::pair<ColumnRef, ColumnRef>> joins;
    /// Equal for the forms that have one fingerprint.
    std::uint32_t classNumber = 0;
};

} // namespace fernbench::inference
