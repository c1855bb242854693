#include "engine/table/inner/table_claim.h"

#include "engine/schema/create_table.h"
#include "engine/table/database.h"
#include "engine/table/inner/catalog_entries.h"
#include "engine/table/inner/index_build.h"

#include <algorithm>

namespace fernbench::table {
namespace {

template <typename Item>
std::vector<Item> withLastAt(std::vector<Item> items, std::size_t position) {
    std::rotate(items.begin() + static_cast<std::ptrdiff_t>(position), items.end() - 1,
                items.end());
    return items;
}

} // namespace

Status validateForStoring(const schema::TableSchema& whole) {
    const schema::TableSchema definition = statedPartOf(whole);
    FB_TRY(definition.validate());
    for (const schema::Column& column : definition.columns) {
        if (schema::Value value = column.defaultValue;
            !conform(column.type, value) || value != column.defaultValue) {
            return invalid(ErrorKind::BadDefault,
                           "the default of column '{}' does not fit its type", column.name);
        }
    }
    const auto reread =
        FB_TRY(within("table " + definition.name, schema::readCreateTables(definition.toSql())));
    return reread.front() == definition
               ? Status()
               : invalid(ErrorKind::BadTable, "table '{}' has a definition that SQL cannot state",
                         definition.name);
}

void createIndexTree(ft::WriteBatch& batch, const Table& table, std::size_t position) {
    const schema::Index& index = table.schema().indexes[position];
    batch.createTree(table.indexTrees()[position].id,
                     {table.codec().fixedBytesOfIndex(position), index.unique});
}

TablePtr redefined(const Table& table, schema::TableSchema definition, IndexTrees indexTrees) {
    return std::make_shared<const Table>(std::move(definition), table.codec().originalColumns(),
                                         table.rowTree(), std::move(indexTrees),
                                         table.particulars());
}

TablePtr madeWhole(const Table& table, ft::CommitId commit, bool hasNewRows) {
    IndexTrees indexTrees = table.indexTrees();
    for (Table::IndexTree& index : indexTrees) {
        index.since = index.since.value_or(commit);
    }
    Table::Particulars particulars = table.particulars();
    particulars.rowsSince = hasNewRows ? commit : particulars.rowsSince;
    return std::make_shared<const Table>(table.schema(), table.codec().originalColumns(),
                                         table.rowTree(), std::move(indexTrees),
                                         std::move(particulars));
}

Result<TableClaim> TableClaim::begin(DatabaseParts& parts, const Table& table) {
    TableClaim claim{&parts, parts.catalog.stateOf(table)};
    if (claim.state) {
        claim.lock = std::unique_lock(claim.state->changeMutex);
        claim.table = claim.state->visible();
    }
    if (!claim.table) {
        return invalid(ErrorKind::NoSuchTable, "table '{}' has been dropped", table.schema().name);
    }
    return claim;
}

std::optional<TableClaim> TableClaim::beginIfFree(DatabaseParts& parts, const Table& table) {
    TableClaim claim{&parts, parts.catalog.stateOf(table)};
    if (claim.state) {
        claim.lock = std::unique_lock(claim.state->changeMutex, std::try_to_lock);
        claim.table = claim.lock ? claim.state->visible() : nullptr;
    }
    return claim.table ? std::optional(std::move(claim)) : std::nullopt;
}

Status TableClaim::holdAlone(WriteSet& writes) const {
    FB_TRY(writes.hold(*table, Access::Alone));
    for (const ft::TreeId tree : std::exchange(state->strayTrees, {})) {
        writes.batch().dropTree(tree);
    }
    return {};
}

Result<TablePtr> TableClaim::commit(WriteSet& writes, const TablePtr& changed) const {
    FB_TRY(holdAlone(writes));
    putTableEntry(writes.batch(), *changed);
    FB_TRY(writes.commit([&](ft::CommitId) { parts->catalog.show(*state, changed); }));
    return changed;
}

Result<TablePtr> TableClaim::withIndexes(const std::vector<schema::Index>& indexes) const {
    schema::TableSchema definition = table->schema();
    IndexTrees indexTrees = table->indexTrees();
    for (const schema::Index& index : indexes) {
        FB_TRY(definition.addIndex(index));
        indexTrees.push_back({parts->catalog.newTree()});
    }
    FB_TRY(validateForStoring(definition));
    return redefined(*table, std::move(definition), std::move(indexTrees));
}

Result<TablePtr> TableClaim::buildIndexes(const TablePtr& building, std::size_t position,
                                          const Progress& progress) const {
    ft::WriteBatch creation;
    for (std::size_t i = table->indexTrees().size(); i < building->indexTrees().size(); ++i) {
        createIndexTree(creation, *building, i);
    }
    FB_TRY(parts->store->submit(creation));
    if (const Status filled = fillIndexesOnline(*parts, {table, building, state}, progress);
        !filled) {
        state->define(table, table);
        for (const ft::WriteBatch::Section& section : creation.sections()) {
            state->strayTrees.push_back(section.tree);
        }
        // New writers queue behind this wait. If it fails, the next change or opening drops the
        // trees.
        WriteSet cleanUp(*parts, std::chrono::milliseconds(100), true);
        static_cast<void>(holdAlone(cleanUp) && cleanUp.commit());
        return Failure(filled.error());
    }
    schema::TableSchema definition = building->schema();
    definition.indexes = withLastAt(std::move(definition.indexes), position);
    TablePtr built =
        redefined(*building, std::move(definition), withLastAt(building->indexTrees(), position));
    // Writers with either definition keep the index up, so this waits for none.
    WriteSet end(*parts, defaultLockTimeout);
    putTableEntry(end.batch(), *built);
    FB_TRY(end.commit([&](ft::CommitId commit) {
        built = madeWhole(*built, commit, false);
        parts->catalog.show(*state, built);
    }));
    return built;
}

} // namespace fernbench::table
