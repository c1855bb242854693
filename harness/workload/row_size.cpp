#include "harness/workload/row_size.h"

#include <algorithm>

namespace fernbench::workload {

RowSizer::RowSizer(const schema::TableSchema& table) {
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
        const auto holdsIt = [&](const schema::Index& index) {
            return table.isKeyColumn(column) || std::ranges::count(index.columns, column) > 0;
        };
        terms_.push_back(
            {table.columns[column].type.width(),
             1 + static_cast<std::size_t>(std::ranges::count_if(table.indexes, holdsIt))});
    }
}

std::uint64_t RowSizer::bytesOf(const schema::Row& row) const {
    std::uint64_t bytes = 0;
    for (std::size_t column = 0; column < terms_.size(); ++column) {
        const auto* text = std::get_if<std::string>(&row[column]);
        if (!schema::isNull(row[column])) {
            bytes +=
                terms_[column].copies * (text != nullptr ? text->size() : terms_[column].width);
        }
    }
    return bytes;
}

std::uint64_t RowSizer::bytesOf(std::span<const std::optional<std::string>> cells) const {
    std::uint64_t bytes = 0;
    for (std::size_t column = 0; column < terms_.size(); ++column) {
        if (const std::optional<std::string>& cell = cells[column]) {
            const Term& term = terms_[column];
            bytes += term.copies * (term.width > 0 ? term.width : cell->size());
        }
    }
    return bytes;
}

} // namespace fernbench::workload
