#include "engine/table/redefinition.h"

#include "engine/table/inner/catalog_entries.h"
#include "engine/table/inner/rebuild.h"
#include "engine/table/inner/table_claim.h"

#include <algorithm>
#include <set>

namespace fernbench::table {
namespace {

bool holdsAllOf(const schema::ColumnType& wider, const schema::ColumnType& type) {
    if (wider.kind == schema::TypeKind::Enum) {
        return wider.width() == type.width() &&
               std::ranges::mismatch(type.choices, wider.choices).in1 == type.choices.end() &&
               type.kind == wider.kind;
    }
    schema::ColumnType widened = type;
    if (type.isString() && type.kind != schema::TypeKind::Binary) {
        widened.length = std::max(type.length, wider.length);
    }
    return widened == wider;
}

std::optional<Table::IndexTree> treeWithEntriesOf(const Table& table, schema::Index index,
                                                  const IndexTrees& taken) {
    for (std::size_t i = 0; i < table.indexTrees().size(); ++i) {
        const Table::IndexTree& tree = table.indexTrees()[i];
        index.name = table.schema().indexes[i].name;
        if (index == table.schema().indexes[i] &&
            std::ranges::count(taken, tree.id, &Table::IndexTree::id) == 0) {
            return tree;
        }
    }
    return std::nullopt;
}

} // namespace

bool fitsStoredRows(const Table& table, const schema::TableSchema& definition) {
    const std::vector<schema::Column>& stored = table.schema().columns;
    if (definition.primaryKey != table.schema().primaryKey ||
        definition.columns.size() < stored.size()) {
        return false;
    }
    for (std::size_t i = 0; i < stored.size(); ++i) {
        const schema::Column& column = definition.columns[i];
        // A row that ends before a column that was added has that column's default.
        const bool mayBeAbsent = i >= table.codec().originalColumns();
        if (!holdsAllOf(column.type, stored[i].type) || column.nullable != stored[i].nullable ||
            column.autoIncrement != stored[i].autoIncrement ||
            (mayBeAbsent && column.defaultValue != stored[i].defaultValue)) {
            return false;
        }
    }
    return std::ranges::all_of(std::span(definition.columns).subspan(stored.size()),
                               [](const schema::Column& column) {
                                   return column.nullable || !schema::isNull(column.defaultValue);
                               });
}

struct Redefinition::Work {
    explicit Work(DatabaseParts& shared) : parts(shared) {}

    const TableClaim& claimOf(const Table& table) const { return claims.at(table.rowTree()); }

    /// A table that has new trees alone, and takes the place of `former` if there is one.
    TableChange fresh(Definition definition, const Table* former) {
        const ft::TreeId rowTree = parts.catalog.newTree();
        IndexTrees indexTrees(definition.schema.indexes.size());
        for (Table::IndexTree& index : indexTrees) {
            index.id = parts.catalog.newTree();
        }
        const auto made = std::make_shared<const Table>(
            std::move(definition.schema), SIZE_MAX, rowTree, std::move(indexTrees),
            Table::Particulars{former != nullptr ? former->id() : rowTree,
                               std::move(definition.database), std::move(definition.traits)});
        return {former != nullptr ? claimOf(*former).table : nullptr, made,
                std::make_shared<TableState>(made, "")};
    }

    /// One that keeps the rows of `table`, and those of its indexes that it has too.
    TableChange kept(Definition definition, const Table& table) {
        IndexTrees indexTrees;
        for (const schema::Index& index : definition.schema.indexes) {
            const auto tree = treeWithEntriesOf(table, index, indexTrees);
            indexTrees.push_back(tree ? *tree : Table::IndexTree{parts.catalog.newTree()});
        }
        Table::Particulars particulars = table.particulars();
        particulars.database = std::move(definition.database);
        particulars.traits = std::move(definition.traits);
        return {claimOf(table).table,
                std::make_shared<const Table>(std::move(definition.schema),
                                              table.codec().originalColumns(), table.rowTree(),
                                              std::move(indexTrees), std::move(particulars)),
                claimOf(table).state};
    }

    /// Those of the table's trees that are new.
    static void createTrees(ft::WriteBatch& into, const TableChange& change) {
        const Table& table = *change.after;
        if (!change.keepsRows()) {
            into.createTree(table.rowTree(), {.fixedValueBytes = table.codec().fixedBytes()});
        }
        for (std::size_t index = 0; index < table.indexTrees().size(); ++index) {
            if (!table.indexTrees()[index].since) {
                createIndexTree(into, table, index);
            }
        }
    }

    Status createTreesNow(const TableChange& change) {
        ft::WriteBatch creation;
        createTrees(creation, change);
        if (!creation.empty()) {
            FB_TRY(parts.store->submit(creation));
        }
        for (const ft::WriteBatch::Section& section : creation.sections()) {
            unnamedTrees.insert(section.tree);
        }
        return {};
    }

    /// A name that one table gives up may be taken by another, so the erasing comes first.
    void writeEntries() {
        for (const TableChange& change : update.tables) {
            if (change.before) {
                eraseTableEntry(batch, *change.before);
            }
            if (change.before && !change.keepsRows()) {
                eraseNumberEntry(batch, *change.before);
            }
        }
        for (const TableChange& change : update.tables) {
            if (change.after) {
                putTableEntry(batch, *change.after);
            }
            if (change.lastNumber) {
                putNumberEntry(batch, change.after->rowTree(), *change.lastNumber);
            }
        }
        for (const std::string& name : update.droppedDatabases) {
            eraseDatabaseEntry(batch, name);
        }
        for (const std::string& name : update.newDatabases) {
            putDatabaseEntry(batch, name);
        }
    }

    std::vector<TablePtr> publish(ft::CommitId commit) {
        std::vector<TablePtr> made;
        for (TableChange& change : update.tables) {
            if (change.before) {
                const std::vector<ft::TreeId> trees = change.before->trees();
                const std::vector<ft::TreeId> strays =
                    std::exchange(claimOf(*change.before).state->strayTrees, {});
                unnamedTrees.insert(trees.begin(), trees.end());
                unnamedTrees.insert(strays.begin(), strays.end());
            }
            if (change.after) {
                // A new table's trees come with this commit, so no snapshot has them empty.
                change.after = madeWhole(*change.after, change.before ? commit : ft::CommitId{},
                                         !change.keepsRows());
                made.push_back(change.after);
                for (const ft::TreeId tree : change.after->trees()) {
                    unnamedTrees.erase(tree);
                }
            }
        }
        parts.catalog.apply(update, *parts.store);
        return made;
    }

    /// If this fails, the next opening drops them.
    void dropUnnamedTrees() {
        ft::WriteBatch dropping;
        for (const ft::TreeId tree : std::exchange(unnamedTrees, {})) {
            dropping.dropTree(tree);
        }
        if (!dropping.empty()) {
            static_cast<void>(parts.store->submit(dropping));
        }
    }

    DatabaseParts& parts;
    std::map<ft::TreeId, TableClaim> claims; ///< By the tree of the rows.
    CatalogUpdate update;
    ft::WriteBatch batch;
    /// Trees in the store that no entry names.
    std::set<ft::TreeId> unnamedTrees;
};

Redefinition::Redefinition(Database& database) : work_(std::make_unique<Work>(*database.parts_)) {}

Redefinition::~Redefinition() {
    work_->dropUnnamedTrees();
}

bool Redefinition::claim(const Table& table) {
    if (work_->claims.contains(table.rowTree())) {
        return true;
    }
    std::optional<TableClaim> claim = TableClaim::beginIfFree(work_->parts, table);
    if (!claim || claim->table.get() != &table) {
        return false;
    }
    work_->claims.emplace(table.rowTree(), std::move(*claim));
    return true;
}

Status Redefinition::createDatabase(std::string name) {
    FB_TRY(schema::validateName("a database", name));
    work_->update.newDatabases.push_back(std::move(name));
    return {};
}

void Redefinition::dropDatabase(std::string name) {
    work_->update.droppedDatabases.push_back(std::move(name));
}

Status Redefinition::create(Definition definition, std::uint64_t lastNumber) {
    FB_TRY(validateForStoring(definition.schema));
    TableChange change = work_->fresh(std::move(definition), nullptr);
    if (lastNumber > 0 && change.after->numberedColumn()) {
        change.lastNumber = lastNumber;
    }
    Work::createTrees(work_->batch, change);
    work_->update.tables.push_back(std::move(change));
    return {};
}

void Redefinition::drop(const Table& table) {
    work_->update.tables.push_back({work_->claimOf(table).table});
}

void Redefinition::empty(const Table& table) {
    TableChange change = work_->fresh({table.database(), table.schema(), table.traits()}, &table);
    Work::createTrees(work_->batch, change);
    work_->update.tables.push_back(std::move(change));
}

Status Redefinition::alter(const Table& table, Alteration alteration) {
    Work& work = *work_;
    FB_TRY(validateForStoring(alteration.definition.schema));
    if (!alteration.convert && !fitsStoredRows(table, alteration.definition.schema)) {
        return invalid(ErrorKind::Misuse, "the rows of table '{}' need a conversion",
                       table.schema().name);
    }
    TableChange change = alteration.convert ? work.fresh(std::move(alteration.definition), &table)
                                            : work.kept(std::move(alteration.definition), table);
    const bool isNumbered = change.after->numberedColumn().has_value();
    if (alteration.convert && isNumbered) {
        const Int128 last = table.numberedColumn() ? work.claimOf(table).state->lastNumber() : 0;
        change.state->noteNumber(alteration.lastNumber ? *alteration.lastNumber : last);
    }
    FB_TRY(work.createTreesNow(change));
    FB_TRY(fillNewTrees(*work.parts.store, work.parts.store->snapshot(), change, alteration.convert,
                        alteration.progress));
    if (alteration.convert && isNumbered) {
        change.lastNumber = change.state->lastNumber();
    } else if (alteration.lastNumber && isNumbered) {
        change.lastNumber = std::max<Int128>(*alteration.lastNumber,
                                             FB_TRY(greatestNumber(*work.parts.store, table)));
    }
    work.update.tables.push_back(std::move(change));
    return {};
}

Result<std::vector<TablePtr>> Redefinition::commit() && {
    Work& work = *work_;
    std::unique_lock lock(work.parts.creationMutex);
    FB_TRY(work.parts.catalog.checkNames(work.update));
    work.writeEntries();
    if (work.batch.empty()) {
        return std::vector<TablePtr>();
    }
    const ft::CommitId commit = FB_TRY(work.parts.store->submit(work.batch));
    std::vector<TablePtr> made = work.publish(commit);
    lock.unlock();
    // Only now, so that a reader who misses a tree finds the new definition.
    work.dropUnnamedTrees();
    FB_TRY(work.parts.store->awaitDurability(commit));
    return made;
}

Status Redefinition::addIndex(const Table& table, schema::Index index, std::size_t position,
                              const std::function<void()>& letWritersIn,
                              const Progress& progress) && {
    const TableClaim& claim = work_->claimOf(table);
    const TablePtr building = FB_TRY(claim.withIndexes({std::move(index)}));
    letWritersIn();
    FB_TRY(claim.buildIndexes(building, position, progress));
    return {};
}

} // namespace fernbench::table
