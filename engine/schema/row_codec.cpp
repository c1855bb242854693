#include "engine/schema/row_codec.h"

#include "engine/base/text.h"

#include <algorithm>
#include <array>

namespace fernbench::schema {
namespace {

constexpr char rowFormatVersion = 1;

// In a key, a string's zero bytes become 00 FF and it ends in 00 00, so a prefix sorts first.
void putKeyString(Appender& out, Bytes text) {
    for (std::size_t zero = text.find('\0'); zero != Bytes::npos; zero = text.find('\0')) {
        out.bytes(text.substr(0, zero + 1));
        out.byte('\xff');
        text.remove_prefix(zero + 1);
    }
    out.bytes(text);
    out.bigEndian(0, 2);
}

Bytes startOf(Bytes text, std::size_t characters, bool isBinary) {
    std::size_t end = 0;
    for (; end < text.size(); ++end) {
        if ((isBinary || !continuesCharacter(text[end])) && characters-- == 0) {
            break;
        }
    }
    return text.substr(0, end);
}

[[gnu::always_inline]] inline void setBytes(std::string& text, Bytes bytes) {
    if (text.size() == bytes.size()) {
        copyShort(text.data(), bytes);
    } else {
        text.assign(bytes);
    }
}

/// Reuses the memory of a string that the value holds.
[[gnu::always_inline]] inline void setString(Value& value, Bytes bytes) {
    auto* text = std::get_if<std::string>(&value);
    setBytes(text != nullptr ? *text : value.emplace<std::string>(), bytes);
}

template <typename Number>
[[gnu::always_inline]] inline void setNumber(Value& value, Number number) {
    if (auto* held = std::get_if<Number>(&value)) [[likely]] {
        *held = number;
    } else {
        value = number;
    }
}

[[gnu::always_inline]] inline void readKeyString(ByteReader& in, Value& value) {
    setString(value, in.take(in.rest().find('\0')));
    while (in.fixed<std::uint16_t>() != 0) [[unlikely]] {
        std::get<std::string>(value).append(1, '\0').append(in.take(in.rest().find('\0')));
    }
}

template <typename Bits, typename Real>
Bits orderedBits(Real real) {
    constexpr Bits sign = Bits{1} << (8 * sizeof(Bits) - 1);
    const auto bits = std::bit_cast<Bits>(real);
    return (bits & sign) != 0 ? ~bits : bits | sign;
}

template <typename Real, typename Bits>
double fromOrderedBits(Bits bits) {
    constexpr Bits sign = Bits{1} << (8 * sizeof(Bits) - 1);
    return std::bit_cast<Real>((bits & sign) != 0 ? bits ^ sign : ~bits);
}

/// Valid until this thread's next call.
Bytes joined(Bytes first, Bytes second) {
    thread_local std::string both;
    return both.assign(first).append(second);
}

[[gnu::cold]] Status mismatch(const TableSchema& table) {
    return fail(ErrorCode::Damaged, "a row of table '{}' does not match its definition",
                table.name);
}

} // namespace

RowCodec::RowCodec(TableSchema table, std::size_t originalColumns)
    : table_(std::move(table)), originalColumns_(std::min(originalColumns, table_.columns.size())) {
    everything_.wantsKey = true;
    for (std::size_t i = 0; i < table_.columns.size(); ++i) {
        const ColumnType& type = table_.columns[i].type;
        Slot& slot = slots_.emplace_back(Slot{type.width(), type.isExact() ? type.least() : 0,
                                              table_.isKeyColumn(i), table_.columns[i].nullable,
                                              type.isExact(), type.isExact() ? type.most() : 0});
        if (!slot.inKey && i < originalColumns_) {
            slot.nullOffset = table_.columns[i].nullable ? fixedBytes_++ : 0;
            slot.position = type.isString() ? strings_++ : fixedBytes_;
            fixedBytes_ += slot.width;
            valueColumns_.push_back(i);
        }
        if (!slot.inKey) {
            everything_.valueColumns.push_back(i);
        }
    }
    for (const Index& index : table_.indexes) {
        ColumnList& columns = indexColumns_.emplace_back(index.columns);
        ColumnList& held = heldColumns_.emplace_back();
        for (std::size_t part = 0; part < index.columns.size(); ++part) {
            if (index.prefixOf(part) == 0) {
                held.push_back(index.columns[part]);
            }
        }
        for (const std::size_t column : table_.primaryKey) {
            if (std::ranges::count(held, column) == 0) {
                columns.push_back(column);
                held.push_back(column);
            }
        }
    }
}

UInt128 RowCodec::ordinal(std::size_t column, const Value& value) const {
    if (const auto* number = std::get_if<Int128>(&value)) {
        return UInt128(*number) - UInt128(slots_[column].least);
    }
    const double real = std::get<double>(value);
    return slots_[column].width == sizeof(float)
               ? orderedBits<std::uint32_t>(static_cast<float>(real))
               : orderedBits<std::uint64_t>(real);
}

[[gnu::always_inline]] inline void RowCodec::readOrdinal(std::size_t column, Bytes bytes,
                                                         Value& value) const {
    const Slot& slot = slots_[column];
    const std::size_t high = bytes.size() > 8 ? bytes.size() - 8 : 0;
    const std::uint64_t low = loadBigEndian(bytes.data() + high, bytes.size() - high);
    if (slot.isExact && high == 0) [[likely]] {
        setNumber(value, slot.least + low);
    } else if (slot.isExact) {
        const UInt128 ordinal = UInt128{loadBigEndian(bytes.data(), high)} << 64 | low;
        setNumber(value, static_cast<Int128>(ordinal + UInt128(slot.least)));
    } else {
        setNumber(value, bytes.size() == sizeof(float)
                             ? fromOrderedBits<float>(static_cast<std::uint32_t>(low))
                             : fromOrderedBits<double>(low));
    }
}

std::uint32_t RowCodec::fixedBytesOfIndex(std::size_t index) const {
    const Index& definition = table_.indexes[index];
    std::size_t bytes = definition.unique && table_.primaryKey.empty() ? hiddenKeyBytes : 0;
    for (std::size_t i = definition.columns.size();
         definition.unique && i < indexColumns_[index].size(); ++i) {
        bytes += slots_[indexColumns_[index][i]].width;
    }
    return static_cast<std::uint32_t>(bytes) + (definition.clustering ? fixedBytes_ : 0);
}

[[gnu::always_inline]] inline void RowCodec::putOrdinal(Appender& out, std::size_t column,
                                                        const Value& value) const {
    const std::size_t width = slots_[column].width;
    const UInt128 number = isNull(value) ? 0 : ordinal(column, value);
    if (width > 8) [[unlikely]] {
        out.bigEndian(static_cast<std::uint64_t>(number >> 64), width - 8);
    }
    out.bigEndian(static_cast<std::uint64_t>(number), std::min<std::size_t>(width, 8));
}

[[gnu::always_inline]] inline void RowCodec::putKeyPart(Appender& out, std::size_t column,
                                                        const Value& value,
                                                        std::uint32_t prefix) const {
    if (slots_[column].nullable) {
        out.byte(isNull(value) ? 0 : 1);
    }
    if (const auto* text = std::get_if<std::string>(&value)) {
        putKeyString(out, prefix == 0
                              ? Bytes(*text)
                              : startOf(*text, prefix, table_.columns[column].type.isBinary()));
    } else if (!isNull(value)) {
        putOrdinal(out, column, value);
    }
}

void RowCodec::appendKeyPart(std::string& out, std::size_t column, const Value& value,
                             std::uint32_t prefix) const {
    Appender key(out);
    putKeyPart(key, column, value, prefix);
}

void RowCodec::appendKey(std::string& out, std::span<const std::size_t> columns,
                         const Row& row) const {
    Appender key(out);
    for (const std::size_t column : columns) {
        putKeyPart(key, column, row[column], 0);
    }
}

Status RowCodec::appendPrimaryKey(std::string& out, Row& row) const {
    FB_TRY(table_.needPrimaryKey());
    for (const std::size_t column : table_.primaryKey) {
        if (column >= row.size() || isNull(row[column])) {
            return invalid(ErrorKind::NullNotAllowed, "the key has no value for column '{}'",
                           table_.columns[column].name);
        }
        FB_TRY(conformValue(column, row[column]));
        appendKeyPart(out, column, row[column]);
    }
    return {};
}

void RowCodec::putValue(Appender& out, const Row& row) const {
    out.byte(rowFormatVersion);
    for (const std::size_t column : valueColumns_) {
        if (slots_[column].nullable) {
            out.byte(isNull(row[column]) ? 0 : 1);
        }
        if (slots_[column].width > 0) {
            putOrdinal(out, column, row[column]);
        }
    }
    for (const std::size_t column : valueColumns_) {
        if (slots_[column].width == 0) {
            out.sized(isNull(row[column]) ? Bytes() : std::get<std::string>(row[column]));
        }
    }
    for (std::size_t column = originalColumns_; column < slots_.size(); ++column) {
        const auto* text = std::get_if<std::string>(&row[column]);
        if (isNull(row[column])) {
            out.varint(0);
            continue;
        }
        out.varint(1 + (text != nullptr ? text->size() : slots_[column].width));
        out.byte(1);
        text != nullptr ? out.bytes(*text) : putOrdinal(out, column, row[column]);
    }
}

void RowCodec::appendValue(std::string& out, const Row& row) const {
    Appender value(out);
    putValue(value, row);
}

void RowCodec::makeIndexEntry(IndexEntry& entry, std::size_t index, const Row& row,
                              Bytes rowKey) const {
    const Index& definition = table_.indexes[index];
    entry.bytes.clear();
    Appender out(entry.bytes);
    std::size_t columnsEnd = 0;
    for (std::size_t part = 0; const std::size_t column : indexColumns_[index]) {
        putKeyPart(out, column, row[column], definition.prefixOf(part));
        columnsEnd = ++part == definition.columns.size() ? out.size() : columnsEnd;
    }
    if (table_.primaryKey.empty()) {
        out.bytes(rowKey);
    }
    entry.ownerEnd = out.size();
    entry.isUnique = definition.unique &&
                     std::ranges::none_of(definition.columns,
                                          [&](std::size_t column) { return isNull(row[column]); });
    entry.keyEnd = entry.isUnique ? columnsEnd : entry.ownerEnd;
    if (definition.clustering) {
        putValue(out, row);
    }
}

[[gnu::always_inline]] inline void RowCodec::readKeyParts(ByteReader& in, const ColumnList& columns,
                                                          Row& row) const {
    for (const std::size_t column : columns) {
        if (slots_[column].nullable && in.fixed<char>() == 0) {
            row[column] = Null{};
        } else if (slots_[column].width == 0) {
            readKeyString(in, row[column]);
        } else {
            readOrdinal(column, in.take(slots_[column].width), row[column]);
        }
    }
}

void RowCodec::readKey(ByteReader& in, const ColumnList& columns, Row& row) const {
    row.resize(slots_.size());
    readKeyParts(in, columns, row);
}

/// `columns` ascend, so the strings, and then the added columns, are passed once and in order.
bool RowCodec::readValue(Bytes value, const ColumnList& columns, Row& row) const {
    ByteReader in(value);
    const Bytes fixed = in.take(fixedBytes_);
    if (!in.ok()) {
        return false;
    }
    const auto set = [&](std::size_t column, bool isPresent, Bytes bytes)
                         __attribute__((always_inline)) {
                             if (!isPresent) {
                                 row[column] = Null{};
                             } else if (slots_[column].width == 0) {
                                 setString(row[column], bytes);
                             } else {
                                 readOrdinal(column, bytes, row[column]);
                             }
                         };
    std::size_t passed = 0;
    auto column = columns.begin();
    for (; column != columns.end() && *column < originalColumns_; ++column) {
        const Slot& slot = slots_[*column];
        Bytes bytes;
        if (slot.width > 0) {
            bytes = Bytes(&fixed[slot.position], slot.width);
        } else {
            for (; passed <= slot.position; ++passed) {
                bytes = in.sized();
            }
        }
        set(*column, !slot.nullable || fixed[slot.nullOffset] != 0, bytes);
    }
    for (; column != columns.end(); ++column) {
        for (const std::size_t place = strings_ + *column - originalColumns_; passed < place;
             ++passed) {
            if (passed < strings_ || !in.atEnd()) {
                in.sized();
            }
        }
        ++passed;
        if (in.atEnd()) {
            row[*column] = table_.columns[*column].defaultValue;
        } else {
            const Bytes bytes = in.sized();
            set(*column, !bytes.empty(), bytes.substr(bytes.empty() ? 0 : 1));
        }
    }
    return in.ok();
}

RowCodec::Selection RowCodec::select(const ColumnList& columns) const {
    Selection selection;
    ColumnList& others = selection.valueColumns;
    for (const std::size_t column : columns) {
        if (slots_[column].inKey) {
            selection.wantsKey = true;
        } else {
            others.reserve(columns.size());
            others.push_back(column);
        }
    }
    std::ranges::sort(others);
    others.erase(std::unique(others.begin(), others.end()), others.end());
    return selection;
}

Status RowCodec::readIndexEntry(std::size_t index, Bytes key, Bytes value, const Selection* wanted,
                                Row& row, std::string& hiddenKey) const {
    // A unique entry's key ends after the index's own columns, and any other's after the row's key.
    const Index& definition = table_.indexes[index];
    const bool isSplit = definition.unique && !value.empty();
    ByteReader in(isSplit ? joined(key, value) : key);
    readKeyParts(in, indexColumns_[index], row);
    if (table_.primaryKey.empty()) {
        setBytes(hiddenKey, in.take(hiddenKeyBytes));
    }
    const ColumnList& others = (wanted != nullptr ? *wanted : everything_).valueColumns;
    return in.ok() &&
                   (!definition.clustering || readValue(isSplit ? in.rest() : value, others, row))
               ? Status()
               : mismatch(table_);
}

Status RowCodec::readIndexEntry(std::size_t index, Bytes key, Bytes value, Row& row,
                                std::string& hiddenKey) const {
    row.resize(slots_.size());
    return readIndexEntry(index, key, value, nullptr, row, hiddenKey);
}

Status RowCodec::readRow(Bytes key, Bytes value, const Selection* wanted, Row& row) const {
    const Selection& selection = wanted != nullptr ? *wanted : everything_;
    ByteReader in(key);
    if (selection.wantsKey) {
        readKeyParts(in, table_.primaryKey, row);
    }
    return in.ok() && readValue(value, selection.valueColumns, row) ? Status() : mismatch(table_);
}

Status RowCodec::readRow(Bytes key, Bytes value, Row& row) const {
    row.resize(slots_.size());
    return readRow(key, value, nullptr, row);
}

} // namespace fernbench::schema
