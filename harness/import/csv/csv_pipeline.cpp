#include "harness/import/csv/csv_pipeline.h"

#include <algorithm>
#include <utility>

namespace fernbench::workload {

namespace {

Result<std::uint64_t> forEachRecord(const CsvChunk& chunk, const CsvLayout& layout,
                                    const std::function<Status(Record&)>& visit) {
    CsvRecords records(chunk, layout.dialect);
    std::uint64_t blanks = 0;
    for (Record record; FB_TRY(records.next(record));) {
        if (record.line < layout.firstDataLine) {
            continue;
        }
        for (std::size_t cell = 0; layout.quotesEverything && cell < record.cells.size(); ++cell) {
            record.cells[cell].quoted = false;
        }
        if (record.isBlank() && !(layout.keepsBlankRows && record.cells.size() == layout.width)) {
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
        for (std::size_t at = 0; layout.isDump && at < layout.width; ++at) {
            Cell& cell = record.cells[at];
            cell.quoted = cell.quoted || (!cell.isNullMark() &&
                                          std::ranges::count(layout.dumpNulls, cell.text) == 0);
        }
        FB_TRY(visit(record));
    }
    return blanks;
}

} // namespace

Result<std::uint64_t> forEachRow(const CsvChunk& chunk, const CsvLayout& layout,
                                 CellDecoder& decoder,
                                 const std::function<Status(const Record&)>& visit) {
    if (!layout.givesBytes || isAscii(chunk.text)) {
        return forEachRecord(chunk, layout, visit);
    }
    std::vector<Record> records;
    const std::uint64_t blanks = FB_TRY(forEachRecord(chunk, layout, [&](Record& record) {
        records.push_back(
            {std::exchange(record.cells, std::vector<Cell>(layout.width)), record.line});
        return Status();
    }));
    FB_TRY(decoder.decode(records));
    for (const Record& record : records) {
        FB_TRY(visit(record));
    }
    return blanks;
}

} // namespace fernbench::workload
