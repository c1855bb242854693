// The size of a row by one rule for all targets: a number counts its type's width and a string its
// bytes, in the row and again in each index entry that holds it. An index of a prefix counts at
// most that many bytes.
#pragma once

#include "engine/schema/table_schema.h"

namespace fernbench::workload {

class RowSizer {
public:
    explicit RowSizer(const schema::TableSchema& table);
    std::size_t columns() const { return terms_.size(); }
    std::uint64_t bytesOf(const schema::Row& row) const;
    /// The same of a row as a server writes it: a text for each column, or none for NULL.
    std::uint64_t bytesOf(std::span<const std::optional<std::string>> cells) const;

private:
    struct Term {
        std::size_t width;  ///< Zero for a string.
        std::size_t copies; ///< The whole ones.
        std::vector<std::size_t> prefixes;

        std::uint64_t bytesFor(std::size_t size) const;
    };
    std::vector<Term> terms_;
};

} // namespace fernbench::workload
