#include "engine/table/database.h"

#include "engine/schema/create_table.h"

namespace fernbench::table {
namespace {

// The catalog maps a table's name to: this version, its first tree, and its CREATE TABLE text.
constexpr ft::TreeId catalogTree{0};
constexpr std::uint64_t catalogVersion = 1;

} // namespace

Result<std::unique_ptr<Database>> Database::open(const std::string& directory,
                                                 const ft::Options& options) {
    std::unique_ptr<Database> database(new Database(FB_TRY(ft::Store::open(directory, options))));
    if (!database->store_->snapshot().hasTree(catalogTree)) {
        ft::WriteBatch batch;
        batch.createTree(catalogTree);
        FB_TRY(database->store_->commit(batch));
    }
    FB_TRY(database->readCatalog());
    return database;
}

Status Database::readCatalog() {
    const ft::Snapshot snapshot = store_->snapshot();
    ft::Cursor cursor = FB_TRY(snapshot.scan(catalogTree));
    while (FB_TRY(cursor.next())) {
        ByteReader in(cursor.value());
        if (const std::uint64_t version = in.varint(); version != catalogVersion) {
            return fail(ErrorCode::Unsupported,
                        "table '{}' has format version {}, and this build reads version {}",
                        cursor.key(), version, catalogVersion);
        }
        const auto firstTree = static_cast<ft::TreeId>(in.varint());
        auto definitions = FB_TRY(within("the catalog", schema::readCreateTables(in.rest())));
        addTable(std::move(definitions.front()), firstTree).keyCeiling_ =
            FB_TRY(snapshot.keyCeiling(firstTree));
    }
    return {};
}

Table& Database::addTable(schema::TableSchema definition, ft::TreeId firstTree) {
    const std::lock_guard lock(tablesMutex_);
    Table& table = tables_.emplace_back(std::move(definition), firstTree);
    nextTree_ = std::max(nextTree_, table.indexTree(table.schema().indexes.size()));
    return table;
}

Result<Table*> Database::createTable(const schema::TableSchema& definition) {
    FB_TRY(definition.validate());
    const std::lock_guard lock(writeMutex_);
    if (findTable(definition.name) != nullptr) {
        return invalid("table '{}' exists already", definition.name);
    }
    const Table draft(definition, nextTree_);
    ft::WriteBatch batch;
    batch.createTree(draft.rowTree(), {.fixedValueBytes = draft.codec().fixedBytes()});
    for (std::size_t index = 0; index < definition.indexes.size(); ++index) {
        batch.createTree(draft.indexTree(index), {.pointReads = false});
    }
    std::string entry;
    appendVarint(entry, catalogVersion);
    appendVarint(entry, static_cast<std::uint32_t>(draft.rowTree()));
    batch.put(catalogTree, definition.name, entry + definition.toSql());
    FB_TRY(store_->commit(batch));
    return &addTable(definition, draft.rowTree());
}

Table* Database::findTable(std::string_view name) {
    const std::lock_guard lock(tablesMutex_);
    for (Table& table : tables_) {
        if (table.schema().name == name) {
            return &table;
        }
    }
    return nullptr;
}

} // namespace fernbench::table
