// The right to change one table's definition, and the steps that such changes share.
#pragma once

#include "engine/table/inner/write_set.h"

namespace fernbench::table {

using IndexTrees = std::vector<Table::IndexTree>;

/// A definition is stored as its text, so that must say all of it.
Status validateForStoring(const schema::TableSchema& whole);
void createIndexTree(ft::WriteBatch& batch, const Table& table, std::size_t position);
/// It has the same rows.
TablePtr redefined(const Table& table, schema::TableSchema definition, IndexTrees indexTrees);
/// The indexes that were being built, and the rows if they are new, are whole from this commit on.
TablePtr madeWhole(const Table& table, ft::CommitId commit, bool hasNewRows);

/// One change of a table's definition at a time, from the definition as it is then.
class TableClaim {
public:
    static Result<TableClaim> begin(DatabaseParts& parts, const Table& table);
    /// Empty if the table is dropped, or if another change is under way.
    static std::optional<TableClaim> beginIfFree(DatabaseParts& parts, const Table& table);

    /// Waits for the table's writers, after which trees that only they knew of can go.
    Status holdAlone(WriteSet& writes) const;
    /// Commits what is in `writes` together with the new definition, once no writer has the old.
    Result<TablePtr> commit(WriteSet& writes, const TablePtr& changed) const;

    // The two steps of adding indexes while writers go on.
    Result<TablePtr> withIndexes(const std::vector<schema::Index>& indexes) const;
    /// The caller must hold no lock of the table. The last index moves to `position`.
    Result<TablePtr> buildIndexes(const TablePtr& building, std::size_t position,
                                  const Progress& progress) const;

    DatabaseParts* parts = nullptr;
    TableStatePtr state;
    std::unique_lock<std::mutex> lock;
    TablePtr table;
};

} // namespace fernbench::table
