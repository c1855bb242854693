#include "harness/workload/row_size.h"

#include <algorithm>

namespace fernbench::workload {

RowSizer::RowSizer(const schema::TableSchema& table) {
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
        Term term{table.columns[column].type.width(), 1, {}};
        for (const schema::Index& index : table.indexes) {
            const auto part = static_cast<std::size_t>(std::ranges::find(index.columns, column) -
                                                       index.columns.begin());
            const bool isPart = part < index.columns.size();
            if (table.isKeyColumn(column) || (isPart && index.prefixOf(part) == 0)) {
                ++term.copies;
            } else if (isPart) {
                term.prefixes.push_back(index.prefixOf(part));
            }
        }
        terms_.push_back(std::move(term));
    }
}

std::uint64_t RowSizer::Term::bytesFor(std::size_t size) const {
    std::uint64_t bytes = copies * size;
    for (const std::size_t prefix : prefixes) {
        bytes += std::min(size, prefix);
    }
    return bytes;
}

std::uint64_t RowSizer::bytesOf(const schema::Row& row) const {
    std::uint64_t bytes = 0;
    for (std::size_t column = 0; column < terms_.size(); ++column) {
        const auto* text = std::get_if<std::string>(&row[column]);
        if (!schema::isNull(row[column])) {
            bytes += terms_[column].bytesFor(text != nullptr ? text->size() : terms_[column].width);
        }
    }
    return bytes;
}

std::uint64_t RowSizer::bytesOf(std::span<const std::optional<std::string>> cells) const {
    std::uint64_t bytes = 0;
    for (std::size_t column = 0; column < terms_.size(); ++column) {
        if (const std::optional<std::string>& cell = cells[column]) {
            const Term& term = terms_[column];
            bytes += term.bytesFor(term.width > 0 ? term.width : cell->size());
        }
    }
    return bytes;
}

} // namespace fernbench::workload
