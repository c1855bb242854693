// A profile with the user's changes, checked and made ready to run.

#pragma once

#include "harness/workload/generators/row_maker.h"
#include "harness/workload/generators/sql_binder.h"
#include "harness/workload/profile_source.h"

namespace fernbench::workload {

/// All as the user typed it, so that it can cross to a worker and be shown as a command.
struct Experiment {
    ProfileSource profile;
    /// Settings, the profile's parameters, and `mix.OPERATION` weights of the main phase.
    std::vector<std::pair<std::string, std::string>> changes;
    /// The size of the main phase; empty for the profile's own.
    std::string rows;
    std::string duration;
    /// Then the size of the main phase alone, which leaves the other phases as they are.
    std::string mainRows;
    std::string mainDuration;
    /// Rows of the main phase's work that go before it, as a phase of their own; empty or "0" for
    /// none. Neither this nor the size above changes what the generators give.
    std::string headStart;
    std::uint64_t seed = 1;
    std::string dataFile;
    CsvChoices fileChoices;
    /// The runner makes a trial of each of its points; `prepare` takes no notice of it.
    Sweep sweep;
};

struct Workload {
    /// With the changes made, and with `threads` and `batch` set in every group.
    Profile profile;
    RowMaker rowMaker;
    std::uint64_t seed = 1;
    std::string dataFile;
    std::vector<Notation> notations;
    /// The columns of the loaded table that the data file lacks.
    std::vector<std::string> lackingColumns;
    /// Other than zero, it gives the main phase other picks and other values to update with. A new
    /// row depends on the seed alone.
    std::uint64_t draw = 0;
    SqlBinder sqlBinder;

    /// The table that the data file goes into; null if there is no file.
    const schema::TableSchema* loadedTable() const;
    /// About how many rows the phases that are sized in rows insert into a table.
    std::uint64_t plannedRows(std::size_t table) const;
    /// Empty unless a statement of the phase needs a column that the data file lacks.
    std::string whySkipped(const Phase& phase) const;
};

Result<Workload> prepare(const Experiment& experiment);

} // namespace fernbench::workload
