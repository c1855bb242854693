#include "engine/mysql/system/inner/system_views.h"

#include "engine/base/text.h"
#include "engine/mysql/system/inner/character_sets.h"
#include "engine/mysql/system/inner/empty_tables.h"
#include "engine/mysql/system/inner/listing.h"
#include "engine/mysql/system/inner/server_tables.h"

#include <algorithm>

namespace fernbench::mysql::system {
namespace {

struct ViewMaker {
    std::string_view name;
    MemoryTable (*make)(const Asker&, const Subjects&);
    bool describesViews = false;
};

MemoryTable collationUsesTable() {
    return renamed(collationsTable(),
                   "COLLATION_NAME=COLLATION_NAME,CHARACTER_SET_NAME=CHARACTER_SET_NAME");
}

constexpr auto viewMakers = std::to_array<ViewMaker>({
    {"CHARACTER_SETS", [](auto&, auto&) { return characterSetsTable(); }},
    {"COLLATIONS", [](auto&, auto&) { return collationsTable(); }},
    {"COLLATION_CHARACTER_SET_APPLICABILITY", [](auto&, auto&) { return collationUsesTable(); }},
    {"COLUMNS", [](auto&, auto& all) { return columnsTable(all); }, true},
    {"ENGINES", [](auto&, auto&) { return enginesTable(); }},
    {"GLOBAL_STATUS", [](auto& asker, auto&) { return statusTable(asker, true); }},
    {"GLOBAL_VARIABLES", [](auto& asker, auto&) { return variablesTable(asker, true); }},
    {"KEY_COLUMN_USAGE", [](auto&, auto& all) { return keyColumnsTable(all); }},
    {"PROCESSLIST", [](auto& asker, auto&) { return processesTable(asker); }},
    {"SCHEMATA", [](auto& asker, auto&) { return schemataTable(asker.instance.catalog()); }},
    {"SESSION_STATUS", [](auto& asker, auto&) { return statusTable(asker, false); }},
    {"SESSION_VARIABLES", [](auto& asker, auto&) { return variablesTable(asker, false); }},
    {"STATISTICS",
     [](auto& asker, auto& all) { return statisticsTable(all, asker.instance.catalog()); }},
    {"TABLES", [](auto& asker, auto& all) { return tablesTable(all, asker.instance.catalog()); },
     true},
    {"TABLE_CONSTRAINTS", [](auto&, auto& all) { return constraintsTable(all); }},
});

std::vector<TableInfoPtr> allTables(const Catalog& catalog) {
    std::vector<TableInfoPtr> tables;
    for (const std::string& database : catalog.databases()) {
        std::ranges::move(catalog.tables(database), std::back_inserter(tables));
    }
    return tables;
}

} // namespace

std::vector<SystemView> systemViews(const Asker& asker) {
    // Their columns are the same whoever asks.
    static const std::vector<SystemView> views = [&] {
        std::vector<SystemView> found;
        found.reserve(viewMakers.size() + emptyTables.size());
        for (const ViewMaker& maker : viewMakers) {
            found.push_back({std::string(maker.name), maker.make(asker, {}).columns});
        }
        for (const auto& [name, columns] : emptyTables) {
            found.push_back({std::string(name), Listing(columns).table().columns});
        }
        std::ranges::sort(found, {}, &SystemView::name);
        return found;
    }();
    return views;
}

Result<MemoryTable> readSystemView(std::string_view name, const Asker& asker) {
    for (const ViewMaker& maker : viewMakers) {
        if (equalIgnoringCase(name, maker.name)) {
            return maker.make(
                asker, {maker.describesViews ? systemViews(asker) : std::vector<SystemView>(),
                        allTables(asker.instance.catalog())});
        }
    }
    for (const EmptyTable& table : emptyTables) {
        if (equalIgnoringCase(name, table.name)) {
            return Listing(table.columns).table();
        }
    }
    return refuse(Errno::UnknownSystemTable, "Unknown table '{}' in information_schema",
                  excerpt(name));
}

} // namespace fernbench::mysql::system
