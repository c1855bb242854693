#include "engine/table/inner/row_loader.h"

#include "engine/table/inner/row_writer.h"

#include <algorithm>

namespace fernbench::table {

Result<RowLoader> RowLoader::open(ft::Store& store, HeldTable held,
                                  const std::vector<ft::TreeId>& trees, unsigned threads) {
    const TablePtr table = held.table;
    const auto describe = [table](ft::TreeId tree, Bytes key) {
        return table->describeDuplicate(tree, key);
    };
    RowLoader loader(std::move(held), FB_TRY(ft::Loader::open(store, trees, {threads, describe})));
    for (std::size_t index = 0; index < table->indexTrees().size(); ++index) {
        if (std::ranges::count(trees, table->indexTrees()[index].id) > 0) {
            loader.indexes_.push_back(index);
        }
    }
    return loader;
}

Status RowLoader::add(schema::Row& row) {
    FB_TRY(RowWriter::prepareRow(held_, row, key_));
    FB_TRY(RowWriter::encode(held_, row, value_));
    held_.state->noteKey(key_);
    RowWriter::noteWritten(held_, row);
    FB_TRY(loader_.put(held_.table->rowTree(), key_, value_));
    return addEntries(row, key_);
}

Status RowLoader::addEntries(const schema::Row& row, Bytes key) {
    const Table& table = *held_.table;
    for (const std::size_t index : indexes_) {
        table.codec().makeIndexEntry(entry_, index, row, key);
        FB_TRY(loader_.put(table.indexTrees()[index].id, entry_.key(), entry_.value()));
    }
    return {};
}

Result<ft::Draft> RowLoader::finish(const Progress& progress) && {
    return std::move(loader_).finish(progress);
}

} // namespace fernbench::table
