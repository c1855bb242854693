#include "engine/table/inner/catalog_entries.h"

#include "engine/schema/create_table.h"

#include <algorithm>

namespace fernbench::table {
namespace {

constexpr std::uint64_t plainEntryVersion = 1;
constexpr std::uint64_t entryVersion = 2;

// No name starts with this byte, since it is not in UTF-8.
constexpr Bytes databaseKeyStart = "\377d";
constexpr Bytes numberKeyStart = "\377n";
constexpr Bytes tableKeyStart = "\377t";

constexpr std::uint64_t defaultsToNowFlag = 1;
constexpr std::uint64_t updatesToNowFlag = 2;

void putInBoth(ft::WriteBatch& batch, Bytes key, Bytes entry) {
    batch.put(catalogTree, key, entry);
    batch.put(spareCatalogTree, key, entry);
}

void eraseInBoth(ft::WriteBatch& batch, Bytes key) {
    batch.erase(catalogTree, key);
    batch.erase(spareCatalogTree, key);
}

std::string tableKey(const Table& table) {
    if (table.database() == mainDatabase) {
        return table.schema().name;
    }
    std::string key(tableKeyStart);
    appendSized(key, table.database());
    return key + table.schema().name;
}

std::string numberKey(ft::TreeId rowTree) {
    std::string key(numberKeyStart);
    appendVarint(key, static_cast<std::uint64_t>(rowTree));
    return key;
}

bool needsVersionTwo(const Table& table) {
    const auto isPlain = [](const auto& column) { return column == schema::ColumnTraits(); };
    return table.database() != mainDatabase || !table.traits().comment.empty() ||
           numberedIndexOf(table.schema()) || !std::ranges::all_of(table.traits().columns, isPlain);
}

void appendTraits(std::string& out, const schema::TableTraits& traits) {
    appendSized(out, traits.comment);
    appendVarint(out, traits.columns.size());
    for (const schema::ColumnTraits& column : traits.columns) {
        appendVarint(out, static_cast<std::uint64_t>(column.meaning));
        appendVarint(out, (column.defaultsToNow ? defaultsToNowFlag : 0) |
                              (column.updatesToNow ? updatesToNowFlag : 0));
        appendSized(out, column.comment);
    }
}

std::optional<schema::TableTraits> readTraits(ByteReader& in) {
    using Meaning = schema::ColumnTraits::Meaning;
    schema::TableTraits traits{.comment = std::string(in.sized())};
    for (std::uint64_t left = in.varint(); left > 0 && in.ok(); --left) {
        const std::uint64_t meaning = in.varint();
        const std::uint64_t flags = in.varint();
        if (meaning > static_cast<std::uint64_t>(Meaning::Year)) {
            return std::nullopt;
        }
        traits.columns.push_back({static_cast<Meaning>(meaning), (flags & defaultsToNowFlag) != 0,
                                  (flags & updatesToNowFlag) != 0, std::string(in.sized())});
    }
    return traits;
}

Result<std::uint64_t> readVersion(ByteReader& in, std::string_view owner) {
    const std::uint64_t version = in.varint();
    if (version != plainEntryVersion && version != entryVersion) {
        return fail(ErrorCode::Unsupported, ErrorKind::NewerFormat,
                    "{} has format version {}, and this build reads versions up to {}", owner,
                    version, entryVersion);
    }
    return version;
}

Result<TablePtr> readTableEntry(Bytes key, ByteReader in) {
    ByteReader place(key);
    Bytes database = mainDatabase;
    if (key.starts_with(tableKeyStart)) {
        place.take(tableKeyStart.size());
        database = place.sized();
    }
    const Bytes name = place.rest();
    const std::uint64_t version = FB_TRY(readVersion(in, fmt::format("table '{}'", name)));
    auto definitions = schema::readCreateTables(in.sized());
    auto traits = version == entryVersion ? readTraits(in) : schema::TableTraits();
    const std::uint64_t numbered = version == entryVersion ? in.varint() : 0;
    const std::uint64_t originalColumns = in.varint();
    const ft::TreeId rowTree{in.varint()};
    std::vector<Table::IndexTree> indexTrees;
    while (!in.atEnd()) {
        indexTrees.push_back({ft::TreeId{in.varint()}, ft::CommitId{}});
    }
    if (!definitions || !traits || !in.ok() || !place.ok() ||
        numbered > definitions->front().columns.size() ||
        indexTrees.size() != definitions->front().indexes.size()) {
        return fail(ErrorCode::Damaged, "the definition of table '{}' is malformed", name);
    }
    if (numbered > 0) {
        definitions->front().columns[numbered - 1].autoIncrement = true;
    }
    return std::make_shared<const Table>(
        std::move(definitions->front()), originalColumns, rowTree, std::move(indexTrees),
        Table::Particulars{rowTree, std::string(database), std::move(*traits)});
}

Result<CatalogEntries> readEntriesOf(const ft::Snapshot& snapshot, ft::TreeId tree) {
    CatalogEntries entries;
    ft::Cursor cursor =
        FB_TRY(snapshot.scan(tree, {std::string(1, 0)})); // The empty key names no table.
    while (FB_TRY(within("the list of tables", cursor.next()))) {
        const Bytes key = cursor.key();
        ByteReader in(cursor.value());
        if (key.starts_with(databaseKeyStart)) {
            const Bytes name = key.substr(databaseKeyStart.size());
            FB_TRY(readVersion(in, fmt::format("database '{}'", name)));
            entries.databases.emplace_back(name);
        } else if (key.starts_with(numberKeyStart)) {
            FB_TRY(readVersion(in, "an AUTO_INCREMENT number"));
            const ft::TreeId rowTree{ByteReader(key.substr(numberKeyStart.size())).varint()};
            entries.numbers[rowTree] = in.varint();
        } else {
            entries.tables.push_back(FB_TRY(readTableEntry(key, in)));
        }
        if (!in.ok()) {
            return fail(ErrorCode::Damaged, "an entry in the list of tables is malformed");
        }
    }
    return entries;
}

} // namespace

Result<CatalogEntries> readCatalogEntries(const ft::Snapshot& snapshot) {
    Result<CatalogEntries> entries = readEntriesOf(snapshot, catalogTree);
    if (!entries && snapshot.hasTree(spareCatalogTree)) {
        return readEntriesOf(snapshot, spareCatalogTree);
    }
    return entries;
}

std::optional<std::size_t> numberedIndexOf(const schema::TableSchema& definition) {
    const std::vector<schema::Column>& columns = definition.columns;
    const auto found = std::ranges::find_if(columns, &schema::Column::autoIncrement);
    const auto isLedByIt = [&](const schema::ColumnList& key) {
        return !key.empty() && key.front() == static_cast<std::size_t>(found - columns.begin());
    };
    const auto index = std::ranges::find_if(definition.indexes, isLedByIt, &schema::Index::columns);
    if (std::ranges::count_if(columns, &schema::Column::autoIncrement) != 1 ||
        found->type.kind != schema::TypeKind::Integer || found->nullable ||
        isLedByIt(definition.primaryKey) || index == definition.indexes.end()) {
        return std::nullopt;
    }
    return index - definition.indexes.begin();
}

schema::TableSchema statedPartOf(schema::TableSchema definition) {
    if (const std::optional<std::size_t> index = numberedIndexOf(definition)) {
        definition.columns[definition.indexes[*index].columns.front()].autoIncrement = false;
    }
    return definition;
}

void putTableEntry(ft::WriteBatch& batch, const Table& table) {
    const bool hasTraits = needsVersionTwo(table);
    std::string entry;
    appendVarint(entry, hasTraits ? entryVersion : plainEntryVersion);
    appendSized(entry, statedPartOf(table.schema()).toSql());
    if (hasTraits) {
        appendTraits(entry, table.traits());
        appendVarint(entry, numberedIndexOf(table.schema()) ? *table.numberedColumn() + 1 : 0);
    }
    appendVarint(entry, table.codec().originalColumns());
    for (const ft::TreeId id : table.trees()) {
        appendVarint(entry, static_cast<std::uint64_t>(id));
    }
    putInBoth(batch, tableKey(table), entry);
}

void eraseTableEntry(ft::WriteBatch& batch, const Table& table) {
    eraseInBoth(batch, tableKey(table));
}

void putDatabaseEntry(ft::WriteBatch& batch, std::string_view name) {
    std::string entry;
    appendVarint(entry, entryVersion);
    putInBoth(batch, std::string(databaseKeyStart).append(name), entry);
}

void eraseDatabaseEntry(ft::WriteBatch& batch, std::string_view name) {
    eraseInBoth(batch, std::string(databaseKeyStart).append(name));
}

void putNumberEntry(ft::WriteBatch& batch, ft::TreeId rowTree, Int128 number) {
    std::string entry;
    appendVarint(entry, entryVersion);
    appendVarint(entry, static_cast<std::uint64_t>(std::min<Int128>(number, UINT64_MAX)));
    putInBoth(batch, numberKey(rowTree), entry);
}

void eraseNumberEntry(ft::WriteBatch& batch, const Table& table) {
    if (table.numberedColumn()) {
        eraseInBoth(batch, numberKey(table.rowTree()));
    }
}

} // namespace fernbench::table
