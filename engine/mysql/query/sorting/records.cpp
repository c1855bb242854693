#include "engine/mysql/query/sorting/records.h"

#include "engine/base/text.h"

#include <array>

namespace fernbench::mysql {
namespace {

enum class Tag : std::uint8_t { Null, Small, Large, Real, String };

// Its count of bytes, away from the middle by its sign, and then those bytes.
void appendExactKey(std::string& out, Int128 number) {
    const auto size = static_cast<UInt128>(number < 0 ? ~number : number);
    const auto high = static_cast<std::uint64_t>(size >> 64);
    const auto bits =
        high != 0 ? 64 + std::bit_width(high) : std::bit_width(static_cast<std::uint64_t>(size));
    const std::size_t bytes = (bits + 7) / 8;
    out.push_back(static_cast<char>(number < 0 ? 0x7f - bytes : 0x80 + bytes));
    for (std::size_t i = bytes; i-- > 0;) {
        out.push_back(static_cast<char>(number >> 8 * i));
    }
}

void appendRealKey(std::string& out, double real) {
    constexpr std::uint64_t sign = std::uint64_t{1} << 63;
    const auto bits = std::bit_cast<std::uint64_t>(real == 0 ? 0.0 : real);
    std::array<char, 9> key{1};
    storeBigEndian(key.data() + 1, (bits & sign) != 0 ? ~bits : bits | sign, 8);
    out.append(key.data(), key.size());
}

void appendStringKey(std::string& out, Bytes text) {
    out.push_back(1);
    for (std::size_t zero = text.find('\0'); zero != Bytes::npos; zero = text.find('\0')) {
        out.append(text.substr(0, zero + 1)).push_back('\xff');
        text.remove_prefix(zero + 1);
    }
    out.append(text).push_back(0);
    out.push_back(0);
}

} // namespace

void appendSortKey(std::string& out, const Type& type, const Value& value, bool isDescending) {
    const std::size_t start = out.size();
    if (const auto* number = std::get_if<Int128>(&value)) {
        appendExactKey(out, *number);
    } else if (const auto* text = std::get_if<std::string>(&value)) {
        type.ignoresCase ? appendStringKey(out, lowered(*text)) : appendStringKey(out, *text);
    } else if (const auto* real = std::get_if<double>(&value)) {
        appendRealKey(out, *real);
    } else {
        out.push_back(0);
    }
    for (std::size_t i = start; isDescending && i < out.size(); ++i) {
        out[i] = static_cast<char>(~out[i]);
    }
}

void makeRowKey(std::string& key, std::span<const ResultColumn> columns, RowView values) {
    key.clear();
    for (std::size_t i = 0; i < columns.size(); ++i) {
        appendSortKey(key, columns[i].type, *values[i]);
    }
}

void appendRecord(std::string& out, const Value& value) {
    const auto tag = [&out](Tag which) { out.push_back(static_cast<char>(which)); };
    if (const auto* number = std::get_if<Int128>(&value)) {
        if (*number >> 64 == 0) {
            tag(Tag::Small);
            appendVarint(out, static_cast<std::uint64_t>(*number));
        } else {
            tag(Tag::Large);
            appendFixed(out, *number);
        }
    } else if (const auto* text = std::get_if<std::string>(&value)) {
        tag(Tag::String);
        appendSized(out, *text);
    } else if (const auto* real = std::get_if<double>(&value)) {
        tag(Tag::Real);
        appendFixed(out, *real);
    } else {
        tag(Tag::Null);
    }
}

void appendRecord(std::string& out, RowView values) {
    for (const Value* value : values) {
        appendRecord(out, *value);
    }
}

void readRecord(ByteReader& in, Value& value) {
    switch (in.fixed<Tag>()) {
    case Tag::Null:
        value = schema::Null();
        break;
    case Tag::Small:
        value = Int128{in.varint()};
        break;
    case Tag::Large:
        value = in.fixed<Int128>();
        break;
    case Tag::Real:
        value = in.fixed<double>();
        break;
    case Tag::String:
        if (auto* text = std::get_if<std::string>(&value)) {
            text->assign(in.sized());
        } else {
            value.emplace<std::string>(in.sized());
        }
    }
}

void readRecord(Bytes record, Row& row) {
    ByteReader in(record);
    for (Value& value : row) {
        readRecord(in, value);
    }
}

std::vector<const Value*> viewOf(const Row& row) {
    std::vector<const Value*> view;
    view.reserve(row.size());
    for (const Value& value : row) {
        view.push_back(&value);
    }
    return view;
}

} // namespace fernbench::mysql
