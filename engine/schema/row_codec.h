// A table's rows as keys and values. Keys order under `memcmp` as their columns do, nulls first.
// docs/format.md has the layout.
#pragma once

#include "engine/base/appender.h"
#include "engine/schema/table_schema.h"

#include <span>

namespace fernbench::schema {

/// A row's entry in a secondary index: the index's columns, the rest of the row's key and, if the
/// index is clustering, the row's value.
struct IndexEntry {
    std::string bytes;
    std::size_t keyEnd = 0;
    std::size_t ownerEnd = 0;
    /// Then its key is the index's columns alone, so that a point read finds a duplicate.
    bool isUnique = false;

    Bytes key() const { return Bytes(bytes).substr(0, keyEnd); }
    Bytes value() const { return Bytes(bytes).substr(keyEnd); }
    /// The start of the value, which tells whose a unique entry is.
    Bytes owner() const { return Bytes(bytes).substr(keyEnd, ownerEnd - keyEnd); }
    void clear() {
        bytes.clear();
        keyEnd = ownerEnd = 0;
        isUnique = false;
    }
};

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
        bool nullable = false;
        bool isExact = false;
        Int128 most = 0;              ///< Of an exact number.
        std::uint32_t nullOffset = 0; ///< Of a byte that is 0 for null and else 1; if nullable.
        std::uint32_t position = 0;   ///< A number's offset, or a string's place among the strings.
    };

    /// The columns that a reader wants. Its cost goes with their number, not with the table's.
    struct Selection {
        bool wantsKey = false;   ///< Any column of the primary key.
        ColumnList valueColumns; ///< The others, in ascending order.
    };

    /// The columns after the first `originalColumns` were added later. They follow the others in a
    /// value, and a value that ends before one stands for its default.
    explicit RowCodec(TableSchema table, std::size_t originalColumns = SIZE_MAX);

    const TableSchema& table() const { return table_; }
    std::size_t originalColumns() const { return originalColumns_; }
    /// The index's columns, then those of the primary key that it does not hold whole.
    const ColumnList& indexColumns(std::size_t index) const { return indexColumns_[index]; }
    /// Those of them whose values it holds whole, rather than by a prefix.
    const ColumnList& heldColumns(std::size_t index) const { return heldColumns_[index]; }
    /// About how many leading bytes of an index's values are numbers.
    std::uint32_t fixedBytesOfIndex(std::size_t index) const;
    const Slot& slot(std::size_t column) const { return slots_[column]; }
    /// The bytes of a value that come before its strings.
    std::uint32_t fixedBytes() const { return fixedBytes_; }

    /// `TableSchema::conformValue`, quicker for exact numbers.
    Status conformValue(std::size_t column, Value& value) const {
        const Slot& slot = slots_[column];
        if (const auto* number = std::get_if<Int128>(&value);
            number != nullptr && slot.isExact && *number >= slot.least && *number <= slot.most) {
            return {};
        }
        return table_.conformValue(column, value);
    }

    /// A number that orders as the value does, in the column's width.
    UInt128 ordinal(std::size_t column, const Value& value) const;

    void appendKey(std::string& out, std::span<const std::size_t> columns, const Row& row) const;
    void appendValue(std::string& out, const Row& row) const;
    /// A `prefix` above zero cuts a string to that many characters.
    void appendKeyPart(std::string& out, std::size_t column, const Value& value,
                       std::uint32_t prefix = 0) const;
    /// This one conforms the key's columns itself.
    Status appendPrimaryKey(std::string& out, Row& row) const;
    void makeIndexEntry(IndexEntry& entry, std::size_t index, const Row& row, Bytes rowKey) const;

    /// These fill in the columns that they find, and leave the others as they are.
    Status readRow(Bytes key, Bytes value, Row& row) const;
    /// `hiddenKey` is set only for a table without a primary key.
    Status readIndexEntry(std::size_t index, Bytes key, Bytes value, Row& row,
                          std::string& hiddenKey) const;
    void readKey(ByteReader& in, const ColumnList& columns, Row& row) const;

    /// The columns may come in any order, and more than once.
    Selection select(const ColumnList& columns) const;
    /// These fill in at least the wanted columns that they find, or all if `wanted` is null. They
    /// never resize the row, which has a place for each column.
    Status readRow(Bytes key, Bytes value, const Selection* wanted, Row& row) const;
    /// It always fills in the `indexColumns`.
    Status readIndexEntry(std::size_t index, Bytes key, Bytes value, const Selection* wanted,
                          Row& row, std::string& hiddenKey) const;

private:
    void readOrdinal(std::size_t column, Bytes bytes, Value& value) const;
    void putOrdinal(Appender& out, std::size_t column, const Value& value) const;
    void putKeyPart(Appender& out, std::size_t column, const Value& value,
                    std::uint32_t prefix) const;
    void putValue(Appender& out, const Row& row) const;
    void readKeyParts(ByteReader& in, const ColumnList& columns, Row& row) const;
    bool readValue(Bytes value, const ColumnList& columns, Row& row) const;

    TableSchema table_;
    std::size_t originalColumns_;
    std::vector<Slot> slots_;
    ColumnList valueColumns_; ///< The original ones that are not in the key.
    Selection everything_;
    std::vector<ColumnList> indexColumns_;
    std::vector<ColumnList> heldColumns_;
    std::uint32_t fixedBytes_ = 1;
    std::uint32_t strings_ = 0; ///< Among the `valueColumns_`.
};

} // namespace fernbench::schema
