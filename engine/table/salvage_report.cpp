// The sentences of a salvage's report.
#include "engine/base/text.h"
#include "engine/table/salvage.h"

#include <algorithm>

namespace fernbench::table {
namespace {

std::string keyInWords(const SalvagedTable& table, const LostRows::Key& key) {
    if (table.keyColumns.empty()) {
        return "row " + key.front();
    }
    std::vector<std::string> parts(key.size());
    std::ranges::transform(table.keyColumns, key, parts.begin(),
                           [](const std::string& column, const std::string& value) {
                               return column + " = " + enclosed(value, '\'');
                           });
    return parts.size() == 1 ? parts.front() : "(" + join(parts, ", ") + ")";
}

std::string rangeInWords(const SalvagedTable& table, const LostRows& rows) {
    std::vector<std::string> bounds;
    if (rows.after) {
        bounds.push_back("after " + keyInWords(table, *rows.after));
    }
    if (rows.before) {
        bounds.push_back("before " + keyInWords(table, *rows.before));
    }
    return bounds.empty() ? "from the start to the end" : join(bounds, " and ");
}

} // namespace

bool SalvageReport::isWhole() const {
    return problems.empty() && std::ranges::all_of(tables, [](const SalvagedTable& table) {
               return table.lost.empty();
           });
}

std::vector<std::string> SalvageReport::lines() const {
    const auto counted = [this](std::uint64_t count) {
        return fmt::format("{} {}", count,
                           hasPlainTrees ? (count == 1 ? "entry" : "entries")
                                         : (count == 1 ? "row" : "rows"));
    };
    std::vector<std::string> all;
    for (const SalvagedTable& table : tables) {
        const std::string name = (hasPlainTrees ? "tree " : "table ") + table.name;
        all.push_back(fmt::format("Saved {} of {}.", counted(table.rows), name));
        for (const LostRows& rows : table.lost) {
            all.push_back(fmt::format("Could not read all of {}, {}: {}.", name,
                                      rangeInWords(table, rows), rows.cause));
        }
        if (table.doubtfulRows > 0) {
            all.push_back(fmt::format("{} {} there that may be out of date or deleted.",
                                      keptDoubtful ? "Kept" : "Left out",
                                      counted(table.doubtfulRows)));
        }
    }
    all.insert(all.end(), problems.begin(), problems.end());
    all.insert(all.end(), notes.begin(), notes.end());
    return all;
}

} // namespace fernbench::table
