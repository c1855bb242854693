#include "engine/table/inner/catalog_trees.h"

namespace fernbench::table {
namespace {

constexpr Bytes markKey;
constexpr Bytes markValue = "Fernbench tables";

} // namespace

void putCatalogMark(ft::WriteBatch& batch) {
    batch.put(catalogTree, markKey, markValue);
    batch.put(spareCatalogTree, markKey, markValue);
}

Result<bool> hasCatalogMark(const ft::Snapshot& snapshot) {
    if (!snapshot.hasTree(catalogTree)) {
        return false;
    }
    auto found = snapshot.get(catalogTree, markKey);
    if (!found && snapshot.hasTree(spareCatalogTree)) {
        found = snapshot.get(spareCatalogTree, markKey);
    }
    return FB_TRY(within("the list of tables", std::move(found))) == markValue;
}

Status addSpareCatalog(const ft::Snapshot& snapshot, ft::WriteBatch& batch) {
    if (!snapshot.hasTree(spareCatalogTree)) {
        batch.createTree(spareCatalogTree);
        for (ft::Cursor cursor = FB_TRY(snapshot.scan(catalogTree)); FB_TRY(cursor.next());) {
            batch.put(spareCatalogTree, cursor.key(), cursor.value());
        }
    }
    return {};
}

} // namespace fernbench::table
