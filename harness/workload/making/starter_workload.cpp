#include "harness/workload/making/starter_workload.h"

#include "harness/workload/generators/suggestions.h"

#include <algorithm>

namespace fernbench::workload {

namespace {

/// A table whose keys allow fewer rows is a list of codes, which gets a few rows and no more.
constexpr std::uint64_t leastRoom = 2'000'000;
constexpr std::uint64_t codeListRows = 1000;

/// A column that can be given a new value without making a duplicate.
std::optional<std::string> changeableColumn(const schema::TableSchema& table) {
    for (std::size_t column = table.columns.size(); column-- > 0;) {
        const auto isInUniqueKey = [&](const schema::Index& index) {
            return index.unique && std::ranges::count(index.columns, column) > 0;
        };
        if (!table.isKeyColumn(column) && std::ranges::none_of(table.indexes, isInUniqueKey)) {
            return table.columns[column].name;
        }
    }
    return std::nullopt;
}

} // namespace

Document starterWorkload(const std::vector<schema::TableSchema>& tables) {
    Document operations;
    Document phases = Document::array();
    Document fill{{"name", "fill"}, {"rows", "300K"}};
    Document mixed{{"name", "mixed"}, {"main", true}, {"rows", "100K"}, {"batch", 10}};
    for (const schema::TableSchema& table : tables) {
        const std::string prefix = tables.size() > 1 ? table.name + "_" : "";
        const auto add = [&](const std::string& name, const char* type, int weight) -> Document& {
            if (weight > 0) {
                mixed["mix"][prefix + name] = weight;
            }
            return operations[prefix + name] = {{"type", type}, {"table", table.name}};
        };
        const std::uint64_t room = rowsThatFit(table);
        add("insert", "insert", room < leastRoom ? 0 : 50);
        if (room < leastRoom) {
            phases.push_back(
                {{"name", "fill " + table.name}, {"times", std::min(room, codeListRows)}});
            phases.back()["mix"][prefix + "insert"] = 1;
        } else {
            fill["mix"][prefix + "insert"] = 1;
        }
        if (!table.primaryKey.empty()) {
            add("get", "get", 30);
            add("delete", "delete", 0);
            if (const auto column = changeableColumn(table)) {
                add("update", "update", 15)["set"].push_back(*column);
                if (std::ranges::none_of(table.indexes, &schema::Index::unique)) {
                    add("upsert", "upsert", 0)
                        .update({{"pick", "zipfian"}, {"set", Document::array({*column})}});
                }
            }
        }
        for (const schema::Index& index : table.indexes) {
            if (index.prefixes.empty() &&
                table.columns[index.columns[0]].type.kind != schema::TypeKind::Enum) {
                add("range_" + index.name, "range", 2)["index"] = index.name;
            }
        }
        add("scan", "scan", mixed.contains("mix") ? 0 : 1);
    }
    if (fill.contains("mix")) {
        phases.push_back(fill);
    }
    phases.push_back(mixed);
    return {{"operations", operations}, {"phases", phases}};
}

std::vector<std::string> starterNotes(const std::vector<schema::TableSchema>& tables) {
    std::vector<std::string> notes;
    for (const schema::TableSchema& table : tables) {
        if (const std::uint64_t room = rowsThatFit(table); room < leastRoom) {
            notes.push_back(fmt::format("The keys of table {} leave room for only {} generated "
                                        "rows, so it gets {} and no later inserts.",
                                        table.name, room, std::min(room, codeListRows)));
        }
    }
    return notes;
}

} // namespace fernbench::workload
