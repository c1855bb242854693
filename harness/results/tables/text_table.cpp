#include "harness/results/tables/text_table.h"

#include "engine/base/text.h"

#include <algorithm>

namespace fernbench::results {

std::vector<TextTable> narrowed(const TextTable& table, std::size_t limit) {
    const std::size_t words = table.wordColumns;
    if (table.heads.size() <= words + limit) {
        return {table};
    }
    if (table.rows.size() <= limit + 2) {
        TextTable turned{.title = table.title, .heads = {""}, .note = table.note};
        for (const auto& row : table.rows) {
            turned.heads.push_back(join({row.begin(), row.begin() + words}, ", "));
        }
        for (std::size_t column = words; column < table.heads.size(); ++column) {
            std::vector<std::string>& cells = turned.rows.emplace_back(1, table.heads[column]);
            for (const auto& row : table.rows) {
                cells.push_back(row[column]);
            }
        }
        return {turned};
    }
    std::vector<TextTable> parts;
    for (std::size_t first = words; first < table.heads.size(); first += limit) {
        const auto cut = [&](std::vector<std::string> cells) {
            cells.resize(std::min(cells.size(), first + limit));
            cells.erase(cells.begin() + words, cells.begin() + first);
            return cells;
        };
        TextTable& part = parts.emplace_back(TextTable{
            table.title + (first > words ? ", continued" : ""), cut(table.heads), {}, words});
        std::ranges::transform(table.rows, std::back_inserter(part.rows), cut);
    }
    parts.back().note = table.note;
    return parts;
}

} // namespace fernbench::results
