#include "engine/mysql/system/inner/listing.h"

#include "engine/base/text.h"

#include <algorithm>

namespace fernbench::mysql::system {

Listing::Listing(std::string_view columns) {
    for (const std::string& column : split(columns, ',')) {
        if (column.starts_with('#')) {
            table_.columns.push_back({column.substr(1), integerType});
        } else if (column.starts_with('@')) {
            table_.columns.push_back({column.substr(1), scaledType(Kind::DateTime, 0)});
        } else {
            table_.columns.push_back({column, {.kind = Kind::Text, .ignoresCase = true}});
        }
    }
}

MemoryTable renamed(const MemoryTable& table, std::string_view columns) {
    MemoryTable result{.rows = std::vector<Row>(table.rows.size())};
    for (const std::string& pair : split(columns, ',')) {
        const std::size_t equals = pair.find('=');
        const auto column =
            std::ranges::find(table.columns, pair.substr(0, equals), &ResultColumn::name);
        FB_CHECK(column != table.columns.end());
        result.columns.push_back({pair.substr(equals + 1), column->type});
        const auto place = static_cast<std::size_t>(column - table.columns.begin());
        for (std::size_t i = 0; i < table.rows.size(); ++i) {
            result.rows[i].push_back(table.rows[i][place]);
        }
    }
    return result;
}

} // namespace fernbench::mysql::system
