#include "engine/table/inner/catalog_rescue.h"

#include "engine/table/inner/catalog_trees.h"

namespace fernbench::table {
namespace {

/// Puts in the place of all that the catalog holds.
ft::WriteBatch catalogReplacement() {
    ft::WriteBatch batch;
    batch.eraseRange(catalogTree, {});
    return batch;
}

Result<CatalogEntries> parseReplacement(const ft::DamagedStore& store,
                                        const ft::WriteBatch& replacement) {
    return readCatalogEntries(FB_TRY(store.snapshot().with(replacement)));
}

} // namespace

bool holdsTables(const ft::DamagedStore& store) {
    const Result<bool> isMarked = hasCatalogMark(store.snapshot());
    if (isMarked &&
        (*isMarked || store.logDamage().losses.empty() || !store.snapshot().hasTree(catalogTree))) {
        return *isMarked;
    }
    ft::WriteBatch first = catalogReplacement();
    bool hasEntry = false;
    static_cast<void>(store.read(catalogTree, [&](Bytes key, Bytes value) -> Status {
        first.put(catalogTree, key, value);
        hasEntry = !key.empty();
        return key.empty() ? Status() : fail(ErrorCode::Cancelled, "one is enough");
    }));
    // A database of format 1 has no spare. Saved as plain trees, it loses none of them.
    return hasEntry ? parseReplacement(store, first).has_value()
                    : store.snapshot().hasTree(spareCatalogTree);
}

Result<RescuedCatalog> rescueCatalog(const ft::DamagedStore& store) {
    ft::WriteBatch ofBoth = catalogReplacement();
    std::vector<ft::LostKeys> lost;
    for (const ft::TreeId tree : {catalogTree, spareCatalogTree}) {
        if (!store.snapshot().hasTree(tree)) {
            continue;
        }
        ft::WriteBatch ofOne = catalogReplacement();
        const auto keep = [&](Bytes key, Bytes value) {
            ofOne.put(catalogTree, key, value);
            ofBoth.put(catalogTree, key, value);
            return Status();
        };
        lost = FB_TRY(store.read(tree, keep)).lost;
        if (lost.empty()) {
            return RescuedCatalog{FB_TRY(parseReplacement(store, ofOne))};
        }
    }
    return RescuedCatalog{FB_TRY(parseReplacement(store, ofBoth)), std::move(lost)};
}

} // namespace fernbench::table
