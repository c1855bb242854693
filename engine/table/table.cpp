#include "engine/table/table.h"

#include "engine/base/text.h"

#include <algorithm>

namespace fernbench::table {

Table::Table(schema::TableSchema definition, std::size_t originalColumns, ft::TreeId rowTree,
             std::vector<IndexTree> indexTrees, Particulars particulars)
    : codec_(std::move(definition), originalColumns), rowTree_(rowTree),
      indexTrees_(std::move(indexTrees)), particulars_(std::move(particulars)) {
    const std::vector<schema::Column>& columns = schema().columns;
    if (const auto found = std::ranges::find_if(columns, &schema::Column::autoIncrement);
        found != columns.end()) {
        numberedColumn_ = found - columns.begin();
    }
}

std::string Table::fullName() const {
    return database() == mainDatabase ? schema().name : database() + "." + schema().name;
}

bool Table::isWholeIn(const ft::Snapshot& snapshot, std::optional<std::size_t> index) const {
    const IndexTree tree =
        index ? indexTrees_[*index] : IndexTree{rowTree_, particulars_.rowsSince};
    return tree.since <= snapshot.lastCommit() && snapshot.hasTree(tree.id);
}

std::vector<ft::TreeId> Table::trees() const {
    std::vector<ft::TreeId> all{rowTree_};
    for (const IndexTree& index : indexTrees_) {
        all.push_back(index.id);
    }
    return all;
}

std::optional<std::size_t> Table::indexOf(ft::TreeId tree) const {
    const auto found = std::ranges::find(indexTrees_, tree, &IndexTree::id);
    return found != indexTrees_.end() ? std::optional<std::size_t>(found - indexTrees_.begin())
                                      : std::nullopt;
}

std::string Table::describeKey(ft::TreeId tree, Bytes key) const {
    const schema::ColumnList& columns = schema().keyColumns(indexOf(tree));
    if (columns.empty()) {
        return fmt::format("row {}", loadBigEndian(key.data(), key.size()));
    }
    schema::Row row;
    // A tree's bound may be only the start of a long key.
    const std::string ended = std::string(key).append(2, '\0');
    ByteReader in(ended);
    std::vector<std::string> parts;
    for (const std::size_t column : columns) {
        codec_.readKey(in, {column}, row);
        const bool isWhole = in.ok() && in.rest().size() >= ended.size() - key.size();
        if (isWhole || (in.ok() && std::holds_alternative<std::string>(row[column]))) {
            parts.push_back(excerpt(formatValue(schema().columns[column].type, row[column])));
        }
        if (!isWhole) {
            parts.emplace_back("...");
            break;
        }
    }
    return join(parts, "-");
}

std::string Table::describeTree(ft::TreeId tree) const {
    if (const auto index = indexOf(tree)) {
        return fmt::format("index '{}' of table '{}'", schema().indexes[*index].name, fullName());
    }
    return fmt::format("the {} of table '{}'", schema().primaryKey.empty() ? "rows" : "primary key",
                       fullName());
}

std::string Table::describeDuplicate(ft::TreeId tree, Bytes key) const {
    return fmt::format("duplicate entry '{}' for {}", describeKey(tree, key), describeTree(tree));
}

} // namespace fernbench::table
