// What tree 0 holds: the tables, the databases and the AUTO_INCREMENT numbers. docs/format.md has
// the layout.
#pragma once

#include "engine/table/table.h"

#include <map>

namespace fernbench::table {

constexpr ft::TreeId catalogTree{0};
/// Gets every write that the catalog gets, so that damage to one of the two loses no table.
constexpr ft::TreeId spareCatalogTree{std::uint64_t{1} << 62};

struct CatalogEntries {
    std::vector<TablePtr> tables;
    /// Without `main`.
    std::vector<std::string> databases;
    /// By a table's tree of rows: no greater number has been given or written.
    std::map<ft::TreeId, std::uint64_t> numbers;
};

/// From the spare, if the catalog is damaged.
Result<CatalogEntries> readCatalogEntries(const ft::Snapshot& snapshot);

/// The index that an AUTO_INCREMENT integer leads, if that does not lead the primary key.
std::optional<std::size_t> numberedIndexOf(const schema::TableSchema& definition);
/// What an entry's text says. Such a column's AUTO_INCREMENT is stored beside the text.
schema::TableSchema statedPartOf(schema::TableSchema definition);

void putTableEntry(ft::WriteBatch& batch, const Table& table);
void eraseTableEntry(ft::WriteBatch& batch, const Table& table);
void putDatabaseEntry(ft::WriteBatch& batch, std::string_view name);
void eraseDatabaseEntry(ft::WriteBatch& batch, std::string_view name);
void putNumberEntry(ft::WriteBatch& batch, ft::TreeId rowTree, Int128 number);
void eraseNumberEntry(ft::WriteBatch& batch, const Table& table);

} // namespace fernbench::table
