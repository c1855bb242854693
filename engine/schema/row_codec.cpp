#include "engine/schema/row_codec.h"

#include <algorithm>
#include <array>

namespace fernbench::schema {
namespace {

constexpr char rowFormatVersion = 1;

// In a key, a string's zero bytes become 00 FF and it ends in 00 00, so a prefix sorts first.
void appendKeyString(std::string& out, Bytes text) {
    for (std::size_t zero = text.find('\0'); zero != Bytes::npos; zero = text.find('\0')) {
        out.append(text.substr(0, zero + 1)).push_back('\xff');
        text.remove_prefix(zero + 1);
    }
    out.append(text).append(2, '\0');
}

Bytes startOf(Bytes text, std::size_t characters, bool isBinary) {
    std::size_t end = 0;
    for (; end < text.size(); ++end) {
        if ((isBinary || (text[end] & 0xc0) != 0x80) && characters-- == 0) {
            break;
        }
    }
    return text.substr(0, end);
}

void readKeyString(ByteReader& in, std::string& text) {
    text.clear();
    while (true) {
        text.append(in.take(in.rest().find('\0')));
        if (in.fixed<std::uint16_t>() == 0) {
            return;
        }
        text.push_back('\0');
    }
}

/// The string in a value, whose memory is reused if it held one before.
std::string& stringIn(Value& value) {
    auto* text = std::get_if<std::string>(&value);
    return text != nullptr ? *text : value.emplace<std::string>();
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

void storeOrdinal(char* out, UInt128 ordinal, std::size_t width) {
    const std::size_t high = width > 8 ? width - 8 : 0;
    storeBigEndian(out, static_cast<std::uint64_t>(ordinal >> 64), high);
    storeBigEndian(out + high, static_cast<std::uint64_t>(ordinal), width - high);
}

Status checkRead(const ByteReader& in, const TableSchema& table) {
    if (!in.ok()) {
        return fail(ErrorCode::Damaged, "a row of table '{}' does not match its definition",
                    table.name);
    }
    return {};
}

} // namespace

RowCodec::RowCodec(TableSchema table, std::size_t originalColumns)
    : table_(std::move(table)), originalColumns_(std::min(originalColumns, table_.columns.size())) {
    std::uint32_t strings = 0;
    for (std::size_t i = 0; i < table_.columns.size(); ++i) {
        const ColumnType& type = table_.columns[i].type;
        Slot& slot = slots_.emplace_back(
            Slot{type.width(), type.isExact() ? type.least() : 0, table_.isKeyColumn(i)});
        if (!slot.inKey && i < originalColumns_) {
            slot.nullOffset = table_.columns[i].nullable ? fixedBytes_++ : 0;
            slot.position = type.isString() ? strings++ : fixedBytes_;
            fixedBytes_ += slot.width;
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

Value RowCodec::fromOrdinal(std::size_t column, Bytes bytes) const {
    const std::size_t high = bytes.size() > 8 ? bytes.size() - 8 : 0;
    const std::uint64_t low = loadBigEndian(bytes.data() + high, bytes.size() - high);
    if (table_.columns[column].type.isExact()) {
        const UInt128 ordinal = UInt128{loadBigEndian(bytes.data(), high)} << 64 | low;
        return static_cast<Int128>(ordinal + UInt128(slots_[column].least));
    }
    return bytes.size() == sizeof(float) ? fromOrderedBits<float>(static_cast<std::uint32_t>(low))
                                         : fromOrderedBits<double>(low);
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

void RowCodec::appendOrdinal(std::string& out, std::size_t column, const Value& value) const {
    std::array<char, sizeof(UInt128)> bytes{};
    storeOrdinal(bytes.data(), ordinal(column, value), slots_[column].width);
    out.append(bytes.data(), slots_[column].width);
}

void RowCodec::appendKeyPart(std::string& out, std::size_t column, const Value& value,
                             std::uint32_t prefix) const {
    if (table_.columns[column].nullable) {
        out.push_back(isNull(value) ? 0 : 1);
    }
    if (const auto* text = std::get_if<std::string>(&value)) {
        appendKeyString(out, prefix == 0
                                 ? Bytes(*text)
                                 : startOf(*text, prefix, table_.columns[column].type.isBinary()));
    } else if (!isNull(value)) {
        appendOrdinal(out, column, value);
    }
}

void RowCodec::appendKey(std::string& out, std::span<const std::size_t> columns,
                         const Row& row) const {
    for (const std::size_t column : columns) {
        appendKeyPart(out, column, row[column]);
    }
}

Status RowCodec::appendPrimaryKey(std::string& out, Row& row) const {
    FB_TRY(table_.needPrimaryKey());
    for (const std::size_t column : table_.primaryKey) {
        if (column >= row.size() || isNull(row[column])) {
            return invalid("the key has no value for column '{}'", table_.columns[column].name);
        }
        FB_TRY(table_.conformValue(column, row[column]));
        appendKeyPart(out, column, row[column]);
    }
    return {};
}

void RowCodec::appendValue(std::string& out, const Row& row) const {
    const std::size_t start = out.size();
    out.append(fixedBytes_, '\0');
    out[start] = rowFormatVersion;
    for (std::size_t column = 0; column < originalColumns_; ++column) {
        const Slot& slot = slots_[column];
        if (slot.inKey) {
            continue;
        }
        const bool present = !isNull(row[column]);
        if (present && slot.nullOffset != 0) {
            out[start + slot.nullOffset] = 1;
        }
        if (slot.width == 0) {
            appendSized(out, present ? Bytes(std::get<std::string>(row[column])) : Bytes());
        } else if (present) {
            storeOrdinal(&out[start + slot.position], ordinal(column, row[column]), slot.width);
        }
    }
    for (std::size_t column = originalColumns_; column < slots_.size(); ++column) {
        const auto* text = std::get_if<std::string>(&row[column]);
        if (text != nullptr) {
            appendSized(out, '\1' + *text);
        } else if (isNull(row[column])) {
            appendSized(out, {});
        } else {
            appendVarint(out, 1 + slots_[column].width);
            appendOrdinal(out += '\1', column, row[column]);
        }
    }
}

void RowCodec::makeIndexEntry(IndexEntry& entry, std::size_t index, const Row& row,
                              Bytes rowKey) const {
    const Index& definition = table_.indexes[index];
    entry.bytes.clear();
    for (std::size_t part = 0; part < definition.columns.size(); ++part) {
        const std::size_t column = definition.columns[part];
        appendKeyPart(entry.bytes, column, row[column], definition.prefixOf(part));
    }
    const std::size_t columnsEnd = entry.bytes.size();
    appendKey(entry.bytes, std::span(indexColumns_[index]).subspan(definition.columns.size()), row);
    if (table_.primaryKey.empty()) {
        entry.bytes.append(rowKey);
    }
    entry.ownerEnd = entry.bytes.size();
    entry.isUnique = definition.unique &&
                     std::ranges::none_of(definition.columns,
                                          [&](std::size_t column) { return isNull(row[column]); });
    entry.keyEnd = entry.isUnique ? columnsEnd : entry.ownerEnd;
    if (definition.clustering) {
        appendValue(entry.bytes, row);
    }
}

void RowCodec::readKey(ByteReader& in, const ColumnList& columns, Row& row) const {
    row.resize(slots_.size());
    for (const std::size_t column : columns) {
        if (table_.columns[column].nullable && in.fixed<char>() == 0) {
            row[column] = Null{};
        } else if (slots_[column].width == 0) {
            readKeyString(in, stringIn(row[column]));
        } else {
            row[column] = fromOrdinal(column, in.take(slots_[column].width));
        }
    }
}

void RowCodec::readValue(ByteReader& in, Row& row) const {
    const Bytes fixed = in.take(fixedBytes_);
    const auto set = [&](std::size_t column, bool isPresent, Bytes bytes) {
        if (!isPresent) {
            row[column] = Null{};
        } else if (slots_[column].width == 0) {
            stringIn(row[column]).assign(bytes);
        } else {
            row[column] = fromOrdinal(column, bytes);
        }
    };
    for (std::size_t column = 0; column < originalColumns_ && in.ok(); ++column) {
        if (const Slot& slot = slots_[column]; !slot.inKey) {
            set(column, slot.nullOffset == 0 || fixed[slot.nullOffset] != 0,
                slot.width == 0 ? in.sized() : fixed.substr(slot.position, slot.width));
        }
    }
    for (std::size_t column = originalColumns_; column < slots_.size(); ++column) {
        if (in.atEnd()) {
            row[column] = table_.columns[column].defaultValue;
        } else {
            const Bytes bytes = in.sized();
            set(column, !bytes.empty(), bytes.substr(bytes.empty() ? 0 : 1));
        }
    }
}

Status RowCodec::readIndexEntry(std::size_t index, Bytes key, Bytes value, Row& row,
                                std::string& hiddenKey) const {
    thread_local std::string both;
    ByteReader in(value.empty() ? key : both.assign(key).append(value));
    readKey(in, indexColumns_[index], row);
    if (table_.primaryKey.empty()) {
        hiddenKey = in.take(hiddenKeyBytes);
    }
    if (table_.indexes[index].clustering) {
        readValue(in, row);
    }
    return checkRead(in, table_);
}

Status RowCodec::readRow(Bytes key, Bytes value, Row& row) const {
    ByteReader keyIn(key);
    readKey(keyIn, table_.primaryKey, row);
    FB_TRY(checkRead(keyIn, table_));
    ByteReader in(value);
    readValue(in, row);
    return checkRead(in, table_);
}

} // namespace fernbench::schema
