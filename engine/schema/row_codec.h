// A table's rows as keys and values. Keys order under `memcmp` as their columns do, nulls first.
// docs/format.md has the layout.
#pragma once

#include "engine/schema/table_schema.h"

#include <span>

namespace fernbench::schema {

/// Values must already conform to their columns.
class RowCodec {
public:
    /// The key of a table that has no primary key is its row's number, in this many bytes.
    static constexpr std::size_t hiddenKeyBytes = 6;

    /// Where a column that is not in the primary key lies in a row's value.
    struct Slot {
        std::size_t width = 0; ///< Zero for a string.
        Int128 least = 0;      ///< What is subtracted from an exact number.
        bool inKey = false;
        std::uint32_t nullOffset = 0; ///< Of a byte that is 0 for null and else 1; if nullable.
        std::uint32_t position = 0;   ///< A number's offset, or a string's place among the strings.
    };

    explicit RowCodec(TableSchema table);

    const TableSchema& table() const { return table_; }
    const Slot& slot(std::size_t column) const { return slots_[column]; }
    /// The bytes of a value that come before its strings.
    std::uint32_t fixedBytes() const { return fixedBytes_; }

    /// A number that orders as the value does, in the column's width.
    UInt128 ordinal(std::size_t column, const Value& value) const;

    void appendKey(std::string& out, std::span<const std::size_t> columns, const Row& row) const;
    void appendValue(std::string& out, const Row& row) const;
    /// The index's columns, then those of the primary key that are not among them.
    void appendIndexKey(std::string& out, std::size_t index, const Row& row, Bytes rowKey) const;

    /// These fill in the columns that they find, and leave the others as they are.
    Status readRow(Bytes key, Bytes value, Row& row) const;
    Status readIndexKey(std::size_t index, Bytes key, Row& row) const;

private:
    Value fromOrdinal(std::size_t column, Bytes bytes) const;
    void readKey(ByteReader& in, const ColumnList& columns, Row& row) const;

    TableSchema table_;
    std::vector<Slot> slots_;
    std::vector<ColumnList> indexColumns_;
    std::uint32_t fixedBytes_ = 1;
};

} // namespace fernbench::schema
