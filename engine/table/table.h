// A table's definition at one moment, and the trees that hold it: one for its rows, and one for
// each index.
#pragma once

#include "engine/ft/snapshot.h"
#include "engine/schema/row_codec.h"
#include "engine/schema/traits.h"

namespace fernbench::table {

/// It always exists, and has the tables that are made without the name of a database.
constexpr std::string_view mainDatabase = "main";

/// It never changes. One that a later change of definition has outdated still works: reads give the
/// columns that it knows, and writes give the others their defaults and keep all indexes up.
class Table : public std::enable_shared_from_this<Table> {
public:
    struct IndexTree {
        ft::TreeId id{};
        /// The commit from which the index is whole; empty while it is being built.
        std::optional<ft::CommitId> since;
    };

    struct Particulars {
        ft::TreeId id{};
        std::string database;
        schema::TableTraits traits;
        /// The commit from which the tree of the rows is whole.
        ft::CommitId rowsSince{};
    };

    /// The columns after the first `originalColumns` were added when there may have been rows.
    Table(schema::TableSchema definition, std::size_t originalColumns, ft::TreeId rowTree,
          std::vector<IndexTree> indexTrees)
        : Table(std::move(definition), originalColumns, rowTree, std::move(indexTrees),
                {rowTree, std::string(mainDatabase), {}, {}}) {}
    Table(schema::TableSchema definition, std::size_t originalColumns, ft::TreeId rowTree,
          std::vector<IndexTree> indexTrees, Particulars particulars);

    const schema::TableSchema& schema() const { return codec_.table(); }
    const schema::RowCodec& codec() const { return codec_; }
    ft::TreeId rowTree() const { return rowTree_; }
    const std::vector<IndexTree>& indexTrees() const { return indexTrees_; }
    const Particulars& particulars() const { return particulars_; }
    /// While the database is open, it stays the same through every change of the definition.
    ft::TreeId id() const { return particulars_.id; }
    const std::string& database() const { return particulars_.database; }
    const schema::TableTraits& traits() const { return particulars_.traits; }

    /// Its name, after that of its database unless that is `main`.
    std::string fullName() const;
    /// The AUTO_INCREMENT column, if it has one. It leads the primary key or an index.
    std::optional<std::size_t> numberedColumn() const { return numberedColumn_; }
    /// Whether a snapshot has all of a secondary index, or else of the rows.
    bool isWholeIn(const ft::Snapshot& snapshot, std::optional<std::size_t> index = {}) const;
    /// That of the rows, and then those of the indexes.
    std::vector<ft::TreeId> trees() const;
    /// "duplicate entry '7' for the primary key of table 't'", given the key in one of its trees.
    std::string describeDuplicate(ft::TreeId tree, Bytes key) const;
    /// The values of a key in one of its trees, between dashes.
    std::string describeKey(ft::TreeId tree, Bytes key) const;
    /// "the primary key of table 't'", or "index 'i' of table 't'".
    std::string describeTree(ft::TreeId tree) const;

private:
    std::optional<std::size_t> indexOf(ft::TreeId tree) const;

    schema::RowCodec codec_;
    ft::TreeId rowTree_;
    std::vector<IndexTree> indexTrees_;
    Particulars particulars_;
    std::optional<std::size_t> numberedColumn_;
};

using TablePtr = std::shared_ptr<const Table>;

} // namespace fernbench::table
