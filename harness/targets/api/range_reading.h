// A workload's range step, for the targets that have no server to do it.
#pragma once

#include "harness/workload/phase_stream.h"

#include <algorithm>

namespace fernbench::targets {

/// Does to the values what a server would, and returns the number of rows that it would send.
std::uint64_t reduce(workload::Reduction reduction, const schema::ColumnType& type,
                     std::vector<schema::Value>& values);

/// `cursor` is open on the step's range, and has the `next`, `complete` and `row` of a
/// `table::RowCursor`.
template <typename Cursor>
Result<std::uint64_t> readRange(Cursor& cursor, const schema::TableSchema& table,
                                const workload::Statement& statement) {
    const workload::Step& step = *statement.step;
    const bool needsRow = step.selected && !table.isKeyColumn(*step.selected) &&
                          std::ranges::count(table.keyColumns(step.index), *step.selected) == 0;
    std::vector<schema::Value> values;
    std::uint64_t read = 0;
    for (; (step.span > 0 || read < statement.rangeLimit()) && FB_TRY(cursor.next()); ++read) {
        FB_TRY(needsRow ? cursor.complete() : Status());
        if (step.reduction != workload::Reduction::None) {
            values.push_back(cursor.row()[*step.selected]);
        }
    }
    return step.reduction == workload::Reduction::None
               ? read
               : reduce(step.reduction, table.columns[*step.selected].type, values);
}

} // namespace fernbench::targets
