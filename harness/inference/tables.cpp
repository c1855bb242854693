#include "harness/inference/tables.h"

#include "engine/base/text.h"

#include <algorithm>

namespace fernbench::inference {

std::optional<std::size_t> findTable(const Tables& tables, std::string_view name) {
    std::optional<std::size_t> found;
    for (std::size_t table = 0; table < tables.size(); ++table) {
        if (tables[table].name == name || (!found && equalIgnoringCase(tables[table].name, name))) {
            found = table;
        }
    }
    return found;
}

std::vector<schema::Index> uniqueKeysOf(const schema::TableSchema& table) {
    std::vector<schema::Index> keys;
    if (!table.primaryKey.empty()) {
        keys.push_back({.columns = table.primaryKey, .unique = true});
    }
    for (const schema::Index& index : table.indexes) {
        if (index.unique) {
            keys.push_back(index);
        }
    }
    return keys;
}

bool isIndexed(const schema::TableSchema& table, std::size_t column) {
    return table.isKeyColumn(column) ||
           std::ranges::any_of(table.indexes, [&](const schema::Index& index) {
               return std::ranges::count(index.columns, column) > 0;
           });
}

} // namespace fernbench::inference
