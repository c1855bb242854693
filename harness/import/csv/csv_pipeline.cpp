#include "harness/import/csv/csv_pipeline.h"

namespace fernbench::workload {

Result<std::uint64_t> forEachRow(const CsvChunk& chunk, const CsvLayout& layout,
                                 const std::function<Status(const Record&)>& visit) {
    CsvRecords records(chunk, layout.dialect);
    std::uint64_t blanks = 0;
    for (Record record; FB_TRY(records.next(record));) {
        if (record.line < layout.firstDataLine) {
            continue;
        }
        for (std::size_t cell = 0; layout.quotesEverything && cell < record.cells.size(); ++cell) {
            record.cells[cell].quoted = false;
        }
        if (record.isBlank()) {
            ++blanks;
            continue;
        }
        if (record.cells.size() < layout.width || usedWidth(record) > layout.width) {
            const std::size_t count =
                record.cells.size() < layout.width ? record.cells.size() : usedWidth(record);
            return invalid(
                "line {}: it has {} {}, and the {} has {}; mend the line, or if the table's start "
                "or separator was misjudged, use --skip-lines or --separator",
                record.line, count, count == 1 ? "cell" : "cells",
                layout.header.empty() ? "first row" : "header", layout.width);
        }
        FB_TRY(visit(record));
    }
    return blanks;
}

} // namespace fernbench::workload
