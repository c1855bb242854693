#include "engine/table/check.h"

#include "engine/table/reading.h"

#include <algorithm>
#include <set>
#include <utility>

namespace fernbench::table {
namespace {

/// The sum of the hashes of an index's entries, which does not depend on their order.
using Digest = std::uint64_t;

class Checker {
public:
    Checker(const ft::Snapshot& snapshot, std::set<ft::TreeId> damaged, const Progress& progress,
            double total)
        : snapshot_(snapshot), damaged_(std::move(damaged)), progress_(progress), total_(total) {}

    /// Fails only if it is cancelled.
    Status checkTable(const Table& table, CheckReport& report) {
        CheckedTable& checked =
            report.tables.emplace_back(CheckedTable{table.fullName(), table.indexTrees().size()});
        std::vector<Digest> expected(checked.indexes);
        const auto rows = walk(table, std::nullopt, expected);
        FB_TRY(note(rows, table, table.rowTree(), report));
        checked.rows = rows ? std::optional(*rows) : std::nullopt;
        for (std::size_t i = 0; i < checked.indexes && rows; ++i) {
            const ft::TreeId tree = table.indexTrees()[i].id;
            std::vector<Digest> found(checked.indexes);
            const auto entries = walk(table, i, found);
            FB_TRY(note(entries, table, tree, report));
            if (entries && (*entries != *rows || found[i] != expected[i])) {
                report.problems.push_back(fmt::format(
                    "{} does not match the rows: its entries number {} and the rows {}{}",
                    table.describeTree(tree), *entries, *rows,
                    *entries == *rows ? ", but with other values" : ""));
            }
        }
        return {};
    }

private:
    /// Damage that the store has reported for a tree is not reported again.
    Status note(const Result<std::uint64_t>& read, const Table& table, ft::TreeId tree,
                CheckReport& report) const {
        if (!read && read.error().code == ErrorCode::Cancelled) {
            return Failure(read.error());
        }
        if (!read && !damaged_.contains(tree)) {
            report.problems.push_back(table.describeTree(tree) + ": " + read.error().message);
        }
        return {};
    }

    // Entries are made anew from what is read, since older ones lack the columns added since.
    Result<std::uint64_t> walk(const Table& table, std::optional<std::size_t> index,
                               std::vector<Digest>& digests) {
        RowCursor cursor = FB_TRY(RowCursor::open(snapshot_, table, {index}));
        std::uint64_t count = 0;
        schema::IndexEntry entry;
        for (schema::Value value; FB_TRY(cursor.next()); ++count) {
            for (std::size_t column = 0; !index && column < cursor.row().size(); ++column) {
                FB_TRY(table.schema().conformValue(column, value = cursor.row()[column]));
            }
            for (std::size_t i = index.value_or(0); i < (index ? *index + 1 : digests.size());
                 ++i) {
                table.codec().makeIndexEntry(entry, i, cursor.row(), cursor.rowKey());
                digests[i] += checksum(entry.bytes);
            }
            FB_TRY(++done_ % 4096 == 0 ? report(progress_, static_cast<double>(done_), total_)
                                       : Status());
        }
        return count;
    }

    const ft::Snapshot& snapshot_;
    std::set<ft::TreeId> damaged_;
    const Progress& progress_;
    double total_;
    std::uint64_t done_ = 0;
};

std::string describe(const ft::Damage& damage, const std::vector<TablePtr>& tables) {
    for (const TablePtr& table : tables) {
        if (std::ranges::count(table->trees(), damage.tree) > 0) {
            const auto bound = [&](const std::string& key, const std::string& ifNone) {
                return key.empty() ? ifNone : "'" + table->describeKey(damage.tree, key) + "'";
            };
            return fmt::format("{}, from {} to {}: {}", table->describeTree(damage.tree),
                               bound(damage.firstKey, "the start"),
                               bound(damage.lastKey, "the end"), damage.cause);
        }
    }
    return "the list of tables: " + damage.cause;
}

} // namespace

Result<CheckReport> check(const Database& database, const Progress& progress) {
    CheckReport found;
    const std::vector<TablePtr> tables = database.allTables();
    std::set<ft::TreeId> damaged;
    for (const ft::Damage& damage : FB_TRY(database.store().verify(partOf(progress, 0, 0.3)))) {
        found.problems.push_back(describe(damage, tables));
        damaged.insert(damage.tree);
    }
    const ft::Snapshot snapshot = database.store().snapshot();
    double entries = 0;
    for (const ft::TreeId tree : snapshot.trees()) {
        entries += static_cast<double>(FB_TRY(snapshot.estimateEntries(tree)));
    }
    const Progress rest = partOf(progress, 0.3, 1);
    Checker checker(snapshot, std::move(damaged), rest, entries);
    for (const TablePtr& table : tables) {
        FB_TRY(checker.checkTable(*table, found));
    }
    const ft::Recovery& recovery = database.store().recovery();
    if (recovery.hasDamagedSuperblock) {
        found.problems.emplace_back("one copy of the superblock; the other is whole");
    }
    if (found.problems.empty() && recovery.whyReadOnly &&
        recovery.whyReadOnly->code == ErrorCode::Damaged) {
        found.problems.push_back(recovery.whyReadOnly->message); // It lies in no table.
    }
    FB_TRY(report(progress, 1));
    return found;
}

Result<CheckReport> check(const ft::Snapshot& snapshot, const Table& table,
                          const Progress& progress) {
    const auto entries = FB_TRY(snapshot.estimateEntries(table.rowTree())) * table.trees().size();
    CheckReport found;
    FB_TRY(Checker(snapshot, {}, progress, static_cast<double>(entries)).checkTable(table, found));
    return found;
}

} // namespace fernbench::table
