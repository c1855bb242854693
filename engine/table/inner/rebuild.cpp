#include "engine/table/inner/rebuild.h"

#include "engine/table/inner/catalog_entries.h"
#include "engine/table/inner/row_loader.h"
#include "engine/table/reading.h"

#include <algorithm>

namespace fernbench::table {
namespace {

/// It reads no more of each row than the indexes that are not yet whole hold.
Scan scanForNewIndexes(const Table& table) {
    schema::ColumnList columns;
    for (std::size_t index = 0; index < table.indexTrees().size(); ++index) {
        if (table.indexTrees()[index].since) {
            continue;
        }
        if (table.schema().indexes[index].clustering) {
            return {};
        }
        std::ranges::copy(table.codec().indexColumns(index), std::back_inserter(columns));
    }
    return {.columns = std::move(columns)};
}

} // namespace

Status fillNewTrees(ft::Store& store, const ft::Snapshot& snapshot, const TableChange& change,
                    const RowConversion& convert, const Progress& progress) {
    constexpr std::uint64_t rowsPerReport = 256;
    constexpr double readingShare = 0.7;
    const Table& table = *change.after;
    std::vector<ft::TreeId> trees;
    if (convert) {
        trees.push_back(table.rowTree());
    }
    for (const Table::IndexTree& index : table.indexTrees()) {
        if (!index.since) {
            trees.push_back(index.id);
        }
    }
    RowCursor cursor = FB_TRY(convert ? RowCursor::open(snapshot, *change.before)
                                      : RowCursor::open(snapshot, table, scanForNewIndexes(table)));
    if (trees.empty() || !FB_TRY(cursor.next())) {
        return {};
    }

    RowLoader loader = FB_TRY(RowLoader::open(store, {change.after, change.state}, trees, 2));
    const auto total =
        static_cast<double>(FB_TRY(snapshot.estimateEntries(change.before->rowTree())));
    const Progress reading = partOf(progress, 0, readingShare);
    schema::Row row(table.schema().columns.size());
    std::uint64_t done = 0;
    do {
        if (done++ % rowsPerReport == 0) {
            FB_TRY(report(reading, static_cast<double>(done), total));
        }
        FB_TRY(convert ? convert(cursor.row(), row) : Status());
        FB_TRY(convert ? loader.add(row) : loader.addEntries(cursor.row(), cursor.rowKey()));
    } while (FB_TRY(cursor.next()));
    FB_TRY(FB_TRY(std::move(loader).finish(partOf(progress, readingShare, 1))).submit());
    return {};
}

Result<Int128> greatestNumber(const ft::Store& store, const Table& table) {
    const Scan scan{.index = numberedIndexOf(table.schema()), .direction = ft::Direction::Backward};
    RowCursor cursor = FB_TRY(RowCursor::open(store.snapshot(), table, scan));
    if (!FB_TRY(cursor.next())) {
        return 0;
    }
    return std::max<Int128>(std::get<Int128>(cursor.row()[*table.numberedColumn()]), 0);
}

} // namespace fernbench::table
