#include "engine/mysql/system/inner/schema_tables.h"

#include "engine/mysql/system/inner/listing.h"
#include "engine/mysql/system/inner/variable.h"

namespace fernbench::mysql::system {
namespace {

/// The primary key, if there is one, and then the others.
std::vector<schema::Index> keysOf(const schema::TableSchema& table) {
    std::vector<schema::Index> keys = table.indexes;
    if (!table.primaryKey.empty()) {
        keys.insert(keys.begin(), {"PRIMARY", table.primaryKey, true});
    }
    return keys;
}

// These two read no disk, and are empty for a table that was just dropped.

std::optional<std::uint64_t> estimateRows(const table::Table& table, const ft::Store& store) {
    const auto rows = store.snapshot().estimateEntries(table.rowTree());
    return onlyIf(rows.has_value(), rows.value_or(0));
}

/// What is on disk, and what has yet to be written.
std::optional<std::uint64_t> bytesOf(std::span<const ft::TreeId> trees, const ft::Store& store) {
    std::uint64_t bytes = 0;
    for (const ft::TreeId tree : trees) {
        const auto shape = store.shape(tree);
        if (!shape) {
            return std::nullopt;
        }
        bytes += shape->levels.front().front().bytesAbove;
        for (const auto& level : shape->levels) {
            for (const ft::NodeShape& node : level) {
                bytes += node.diskBytes + node.dirtyBytes;
            }
        }
    }
    return bytes;
}

} // namespace

MemoryTable schemataTable(const Catalog& catalog) {
    Listing listing("CATALOG_NAME,SCHEMA_NAME,DEFAULT_CHARACTER_SET_NAME,DEFAULT_COLLATION_NAME,"
                    "SQL_PATH,DEFAULT_ENCRYPTION");
    std::vector<std::string> names = catalog.databases();
    names.emplace(names.begin(), informationSchema);
    for (const std::string& name : names) {
        listing.add("def", name, serverCharacterSet, serverCollation, none, "NO");
    }
    return std::move(listing).table();
}

MemoryTable tablesTable(const Subjects& subjects, const Catalog& catalog) {
    Listing listing("TABLE_CATALOG,TABLE_SCHEMA,TABLE_NAME,TABLE_TYPE,ENGINE,#VERSION,ROW_FORMAT,"
                    "#TABLE_ROWS,#AVG_ROW_LENGTH,#DATA_LENGTH,#MAX_DATA_LENGTH,#INDEX_LENGTH,"
                    "#DATA_FREE,#AUTO_INCREMENT,@CREATE_TIME,@UPDATE_TIME,@CHECK_TIME,"
                    "TABLE_COLLATION,#CHECKSUM,CREATE_OPTIONS,TABLE_COMMENT");
    for (const SystemView& view : subjects.views) {
        listing.add("def", informationSchema, view.name, "SYSTEM VIEW", none, none, none, none,
                    none, none, none, none, none, none, none, none, none, none, none, "", "");
    }
    const ft::Store& store = catalog.database().store();
    for (const TableInfoPtr& info : subjects.tables) {
        const std::vector<ft::TreeId> trees = info->table->trees();
        const auto rows = estimateRows(*info->table, store);
        const auto dataBytes = bytesOf(std::span(trees).first(1), store);
        const std::uint64_t rowBytes = rows > 0U ? dataBytes.value_or(0) / rows.value_or(1) : 0;
        listing.add("def", info->database, info->schema().name, "BASE TABLE", engineName, none,
                    "Dynamic", rows, rowBytes, dataBytes, none,
                    bytesOf(std::span(trees).subspan(1), store), none,
                    catalog.nextAutoIncrement(*info), none, none, none, serverCollation, none, "",
                    info->comment());
    }
    return std::move(listing).table();
}

MemoryTable statisticsTable(const Subjects& subjects, const Catalog& catalog) {
    Listing listing("TABLE_CATALOG,TABLE_SCHEMA,TABLE_NAME,#NON_UNIQUE,INDEX_SCHEMA,INDEX_NAME,"
                    "#SEQ_IN_INDEX,COLUMN_NAME,COLLATION,#CARDINALITY,#SUB_PART,PACKED,NULLABLE,"
                    "INDEX_TYPE,COMMENT,INDEX_COMMENT,IS_VISIBLE,EXPRESSION");
    for (const TableInfoPtr& info : subjects.tables) {
        const auto rows = estimateRows(*info->table, catalog.database().store());
        for (const schema::Index& key : keysOf(info->schema())) {
            for (std::size_t part = 0; part < key.columns.size(); ++part) {
                const schema::Column& column = info->schema().columns[key.columns[part]];
                const bool tellsRowsApart = key.unique && part + 1 == key.columns.size();
                // Drivers know no other type of an ordered index than BTREE.
                listing.add("def", info->database, info->schema().name, !key.unique, info->database,
                            key.name, part + 1, column.name, "A",
                            tellsRowsApart ? rows : std::nullopt,
                            onlyIf(key.prefixOf(part) > 0, key.prefixOf(part)), none,
                            column.nullable ? "YES" : "", "BTREE",
                            key.clustering ? "clustering" : "", "", "YES", none);
            }
        }
    }
    return std::move(listing).table();
}

MemoryTable keyColumnsTable(const Subjects& subjects) {
    Listing listing("CONSTRAINT_CATALOG,CONSTRAINT_SCHEMA,CONSTRAINT_NAME,TABLE_CATALOG,"
                    "TABLE_SCHEMA,TABLE_NAME,COLUMN_NAME,#ORDINAL_POSITION,"
                    "#POSITION_IN_UNIQUE_CONSTRAINT,REFERENCED_TABLE_SCHEMA,REFERENCED_TABLE_NAME,"
                    "REFERENCED_COLUMN_NAME");
    for (const TableInfoPtr& info : subjects.tables) {
        for (const schema::Index& key : keysOf(info->schema())) {
            for (std::size_t part = 0; key.unique && part < key.columns.size(); ++part) {
                listing.add("def", info->database, key.name, "def", info->database,
                            info->schema().name, info->schema().columns[key.columns[part]].name,
                            part + 1, none, none, none, none);
            }
        }
    }
    return std::move(listing).table();
}

MemoryTable constraintsTable(const Subjects& subjects) {
    Listing listing("CONSTRAINT_CATALOG,CONSTRAINT_SCHEMA,CONSTRAINT_NAME,TABLE_SCHEMA,TABLE_NAME,"
                    "CONSTRAINT_TYPE,ENFORCED");
    for (const TableInfoPtr& info : subjects.tables) {
        for (const schema::Index& key : keysOf(info->schema())) {
            if (key.unique) {
                listing.add("def", info->database, key.name, info->database, info->schema().name,
                            key.name == "PRIMARY" ? "PRIMARY KEY" : "UNIQUE", "YES");
            }
        }
    }
    return std::move(listing).table();
}

} // namespace fernbench::mysql::system
