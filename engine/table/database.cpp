#include "engine/table/database.h"

#include "engine/base/text.h"
#include "engine/table/inner/catalog_entries.h"
#include "engine/table/inner/catalog_trees.h"
#include "engine/table/inner/table_claim.h"
#include "engine/table/redefinition.h"

#include <algorithm>
#include <set>

namespace fernbench::table {
namespace {

/// The tree of an index or a table that was being built at a crash belongs to no table. They go in
/// one commit with what the batch holds.
Status dropStrayTrees(DatabaseParts& parts, ft::WriteBatch batch) {
    std::set<ft::TreeId> used{catalogTree, spareCatalogTree};
    for (const TablePtr& table : parts.catalog.tables()) {
        std::ranges::copy(table->trees(), std::inserter(used, used.end()));
    }
    for (const ft::TreeId tree : parts.store->snapshot().trees()) {
        if (!used.contains(tree)) {
            batch.dropTree(tree);
        }
    }
    return parts.store->commit(batch);
}

} // namespace

Database::Database() : parts_(std::make_unique<DatabaseParts>()) {}

Database::~Database() {
    if (parts_->store) {
        parts_->catalog.settleNumbers(*parts_->store);
    }
}

Result<std::unique_ptr<Database>> Database::open(const std::string& directory,
                                                 const ft::Options& options) {
    std::unique_ptr<Database> database(new Database);
    DatabaseParts& parts = *database->parts_;
    parts.store = FB_TRY(ft::Store::open(directory, options));
    if (parts.store->snapshot().trees().empty()) {
        if (parts.store->recovery().whyReadOnly) {
            return database;
        }
        ft::WriteBatch batch;
        batch.createTree(catalogTree);
        batch.createTree(spareCatalogTree);
        putCatalogMark(batch);
        FB_TRY(parts.store->commit(batch));
    }
    if (FB_TRY(hasCatalogMark(parts.store->snapshot()))) {
        FB_TRY(parts.catalog.read(*parts.store));
    } else {
        return invalid(ErrorKind::NotADatabase, "{} is a store of plain trees, not of tables",
                       directory);
    }
    ft::WriteBatch spare;
    FB_TRY(addSpareCatalog(parts.store->snapshot(), spare));
    // If this fails, the store refuses every later write with the cause.
    const Status tidied = dropStrayTrees(parts, std::move(spare));
    FB_TRY(options.mayOpenReadOnly ? Status() : tidied);
    return database;
}

std::vector<TablePtr> Database::tables() const {
    std::vector<TablePtr> all = allTables();
    std::erase_if(all, [](const TablePtr& table) { return table->database() != mainDatabase; });
    return all;
}

std::vector<std::string> Database::databases() const {
    return parts_->catalog.databases();
}

std::optional<std::string> Database::findDatabase(std::string_view name) const {
    return parts_->catalog.findDatabase(name);
}

std::vector<TablePtr> Database::allTables() const {
    return parts_->catalog.tables();
}

TablePtr Database::findTable(std::string_view database, std::string_view name) const {
    return parts_->catalog.find(database, name);
}

std::uint64_t Database::definitionsVersion() const {
    return parts_->catalog.version();
}

std::optional<std::uint64_t> Database::nextNumber(const Table& table) const {
    const TableStatePtr state = table.numberedColumn() ? parts_->catalog.stateOf(table) : nullptr;
    if (!state) {
        return std::nullopt;
    }
    return static_cast<std::uint64_t>(std::min<Int128>(state->lastNumber() + 1, UINT64_MAX));
}

Result<TablePtr> Database::table(std::string_view name) const {
    if (TablePtr found = findTable(mainDatabase, name)) {
        return found;
    }
    std::vector<std::string> names;
    for (const TablePtr& table : tables()) {
        names.push_back(table->schema().name);
    }
    return invalid(ErrorKind::NoSuchTable, "there is no table '{}'; {}", name,
                   suggestion(name, names));
}

Result<TablePtr> Database::createTable(const schema::TableSchema& definition) {
    FB_TRY(definition.validate());
    Redefinition redefinition(*this);
    FB_TRY(redefinition.create({.schema = definition}));
    return FB_TRY(std::move(redefinition).commit()).front();
}

Status Database::dropTable(const Table& table) {
    const TableClaim claim = FB_TRY(TableClaim::begin(*parts_, table));
    WriteSet writes(*parts_, defaultLockTimeout);
    FB_TRY(claim.holdAlone(writes));
    eraseTableEntry(writes.batch(), *claim.table);
    eraseNumberEntry(writes.batch(), *claim.table);
    for (const ft::TreeId tree : claim.table->trees()) {
        writes.batch().dropTree(tree);
    }
    return writes.commit(
        [&](ft::CommitId) { parts_->catalog.apply({{{claim.table}}}, *parts_->store); });
}

Result<TablePtr> Database::addColumn(const Table& table, schema::Column column) {
    if (!column.nullable && schema::isNull(column.defaultValue)) {
        return invalid(ErrorKind::BadDefault,
                       "the new column '{}' must be nullable or have a default", column.name);
    }
    const TableClaim claim = FB_TRY(TableClaim::begin(*parts_, table));
    schema::TableSchema definition = claim.table->schema();
    definition.columns.push_back(std::move(column));
    FB_TRY(validateForStoring(definition));
    WriteSet writes(*parts_, defaultLockTimeout);
    return claim.commit(writes,
                        redefined(*claim.table, std::move(definition), claim.table->indexTrees()));
}

Result<TablePtr> Database::dropIndex(const Table& table, std::string_view name) {
    const TableClaim claim = FB_TRY(TableClaim::begin(*parts_, table));
    schema::TableSchema definition = claim.table->schema();
    IndexTrees indexTrees = claim.table->indexTrees();
    const auto position = static_cast<std::ptrdiff_t>(FB_TRY(definition.findIndex(name)));
    WriteSet writes(*parts_, defaultLockTimeout);
    writes.batch().dropTree(indexTrees[position].id);
    definition.indexes.erase(definition.indexes.begin() + position);
    indexTrees.erase(indexTrees.begin() + position);
    FB_TRY(validateForStoring(definition));
    return claim.commit(writes,
                        redefined(*claim.table, std::move(definition), std::move(indexTrees)));
}

Result<TablePtr> Database::addIndex(const Table& table, schema::Index index,
                                    const Progress& progress) {
    return addIndexes(table, {std::move(index)}, progress);
}

Result<TablePtr> Database::addIndexes(const Table& table, const std::vector<schema::Index>& indexes,
                                      const Progress& progress) {
    const TableClaim claim = FB_TRY(TableClaim::begin(*parts_, table));
    if (indexes.empty()) {
        return claim.table;
    }
    const TablePtr building = FB_TRY(claim.withIndexes(indexes));
    // A transaction that the caller has left open fails it now, and not after all the work.
    WriteSet start(*parts_, defaultLockTimeout);
    FB_TRY(claim.holdAlone(start));
    FB_TRY(start.commit());
    return claim.buildIndexes(building, building->indexTrees().size() - 1, progress);
}

ft::Store& Database::store() const {
    return *parts_->store;
}

Statistics Database::statistics() const {
    return {parts_->blindUpserts,        parts_->upsertsThatRead, parts_->conflicts,
            parts_->locks.waiterCount(), parts_->locks.waited(),  parts_->locks.waitCount()};
}

} // namespace fernbench::table
