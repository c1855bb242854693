// The size of a row by one rule for all targets: a number counts its type's width and a string its
// bytes, in the row and again in each index entry that holds it.
#pragma once

#include "engine/schema/table_schema.h"

namespace fernbench::workload {

class RowSizer {
public:
    explicit RowSizer(const schema::TableSchema& table);
    std::uint64_t bytesOf(const schema::Row& row) const;

private:
    struct Term {
        std::size_t width;
        std::size_t copies;
    };
    std::vector<Term> terms_;
};

} // namespace fernbench::workload
