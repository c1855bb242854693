// Saves all that can be read of a damaged store as a new one.
#pragma once

#include "engine/ft/damaged_store.h"

namespace fernbench::table {

/// Rows may be missing between two that were saved. Others between the two may be saved too.
struct LostRows {
    /// The values of the key's columns. Bytes that are not UTF-8 are given as `0x` and hex digits.
    using Key = std::vector<std::string>;

    std::optional<Key> after;  ///< Empty if the range begins with the table.
    std::optional<Key> before; ///< Empty if it ends with the table.
    std::string cause;
};

struct SalvagedTable {
    std::string name; ///< As `Table::fullName` gives it, or a plain tree's id.
    /// Empty without a primary key. A row's key is then its number in the order of insertion.
    std::vector<std::string> keyColumns;
    std::uint64_t rows = 0; ///< Those that were saved.
    /// Those that can be read, but that a damaged part may have changed or deleted.
    std::uint64_t doubtfulRows = 0;
    std::vector<LostRows> lost;
};

struct SalvageReport {
    std::vector<SalvagedTable> tables;
    /// Sentences on what else the copy lacks: commits, definitions, or an index's uniqueness.
    std::vector<std::string> problems;
    /// Sentences on what is no loss.
    std::vector<std::string> notes;
    bool hasPlainTrees = false; ///< Then `tables` are those.
    bool keptDoubtful = false;

    /// Whether there is no lost range and no problem.
    bool isWhole() const;
    /// All of the above, for people.
    std::vector<std::string> lines() const;
};

/// Changes no file of the store, which no writer may have open. Indexes are rebuilt from the saved
/// rows, so the copy passes `check`. A store of plain trees is saved as one.
///
/// The folder must be new or empty. The copy is durable on return. After a failure, a cancellation
/// or a crash, the folder holds no store.
Result<SalvageReport> salvage(const std::string& store, const std::string& folder,
                              const ft::SalvageOptions& options = {},
                              const Progress& progress = {});

} // namespace fernbench::table
