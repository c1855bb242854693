#include "engine/table/inner/backfill.h"

#include "engine/table/inner/row_writer.h"

namespace fernbench::table {
namespace {

constexpr std::size_t rowsPerStep = 2048;
/// Writers may be waiting for the rows that a step has locked so far.
constexpr std::chrono::milliseconds lockTimeout{100};

struct Step {
    std::size_t rows = 0;
    std::string lastKey;
};

Result<Step> fillSome(DatabaseParts& parts, const Table& table, const ft::KeyRange& range,
                      std::size_t most) {
    WriteSet writes(parts, lockTimeout, true);
    const HeldTable& held = *FB_TRY(writes.hold(table));
    std::vector<std::string> keys;
    std::uint64_t bytesLeft = std::min(parts.store->options().memoryBytes / 16, 16 * mebibyte);
    for (ft::Cursor cursor = FB_TRY(parts.store->snapshot().scan(table.rowTree(), range));
         keys.size() < most && bytesLeft > 0 && FB_TRY(cursor.next());) {
        FB_TRY(writes.lockKey(held, table.rowTree(), keys.emplace_back(cursor.key())));
        bytesLeft -=
            std::min<std::uint64_t>(bytesLeft, cursor.key().size() + cursor.value().size());
    }
    if (keys.empty()) {
        return Step{};
    }

    // Now that they are locked, the rows are read again. One that is new here got its entry from
    // its writer.
    RowWriter writer(writes, true);
    schema::Row row;
    ft::Cursor cursor =
        FB_TRY(parts.store->snapshot().scan(table.rowTree(), {range.from, keys.back() + '\0'}));
    while (FB_TRY(cursor.next())) {
        if (std::ranges::binary_search(keys, cursor.key())) {
            FB_TRY(table.codec().readRow(cursor.key(), cursor.value(), row));
            FB_TRY(writer.backfill(held, {cursor.key(), &row}));
        }
    }
    FB_TRY(writes.commit());
    return Step{keys.size(), keys.back()};
}

} // namespace

Status backfill(DatabaseParts& parts, const Table& table, const Progress& progress) {
    const auto total =
        static_cast<double>(FB_TRY(parts.store->snapshot().estimateEntries(table.rowTree())));
    ft::KeyRange rest{{}, FB_TRY(parts.store->snapshot().keyCeiling(table.rowTree())) + '\0'};
    double done = 0;
    for (std::size_t size = rowsPerStep;;) {
        FB_TRY(report(progress, done, total));
        const Result<Step> step = fillSome(parts, table, rest, size);
        if (!step && step.error().isRetryable()) {
            size = size / 2 + 1;
        } else if (FB_TRY(step).rows == 0) {
            return report(progress, 1);
        } else {
            size = std::min(2 * size, rowsPerStep);
            done += static_cast<double>(step->rows);
            rest.from = step->lastKey + '\0';
        }
    }
}

} // namespace fernbench::table
