#include "engine/schema/column_type.h"

#include "engine/base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

namespace fernbench::schema {
namespace {

// 0001-01-01 and 9999-12-31, in days since 1970.
constexpr Int128 firstDay = -719162;
constexpr Int128 lastDay = 2932896;

std::string_view sizePrefix(std::uint32_t bytes) {
    if (bytes <= 0xffff) {
        return bytes <= 0xff ? "TINY" : "";
    }
    return bytes <= 0xffffff ? "MEDIUM" : "LONG";
}

} // namespace

Int128 powerOfTen(unsigned exponent) {
    static constexpr auto powers = [] {
        std::array<Int128, decimalDigitLimit + 1> all{1};
        for (std::size_t i = 1; i < all.size(); ++i) {
            all[i] = 10 * all[i - 1];
        }
        return all;
    }();
    return powers.at(exponent);
}

bool ColumnType::isValid() const {
    switch (kind) {
    case TypeKind::Integer:
        return (length >= 1 && length <= 4) || length == 8;
    case TypeKind::Decimal:
        return length >= 1 && length <= decimalDigitLimit && scale <= length;
    case TypeKind::Enum:
        return !choices.empty() && choices.size() <= 0xffff &&
               std::set(choices.begin(), choices.end()).size() == choices.size();
    default:
        return scale <= 6;
    }
}

Int128 ColumnType::least() const {
    switch (kind) {
    case TypeKind::Integer:
        return isUnsigned ? 0 : -most() - 1;
    case TypeKind::Decimal:
        return isUnsigned ? 0 : -most();
    case TypeKind::Date:
        return firstDay;
    case TypeKind::Enum:
        return 1;
    default:
        return isTimestamp ? powerOfTen(scale) : firstDay * secondsPerDay * powerOfTen(scale);
    }
}

Int128 ColumnType::most() const {
    switch (kind) {
    case TypeKind::Integer:
        return (Int128{1} << (8 * length - (isUnsigned ? 0 : 1))) - 1;
    case TypeKind::Decimal:
        return powerOfTen(length) - 1;
    case TypeKind::Date:
        return lastDay;
    case TypeKind::Enum:
        return choices.size();
    default:
        return (isTimestamp ? Int128{1} << 31 : (lastDay + 1) * secondsPerDay) * powerOfTen(scale) -
               1;
    }
}

std::size_t ColumnType::width() const {
    if (kind == TypeKind::Integer) {
        return length;
    }
    if (!isExact()) {
        return isString() ? 0 : (kind == TypeKind::Float ? sizeof(float) : sizeof(double));
    }
    std::size_t bytes = 0;
    for (UInt128 span = UInt128(most()) - UInt128(least()); span != 0; span >>= 8) {
        ++bytes;
    }
    return std::max<std::size_t>(bytes, 1);
}

std::string ColumnType::toSql() const {
    const std::string_view sign = isUnsigned ? " UNSIGNED" : "";
    switch (kind) {
    case TypeKind::Integer: {
        constexpr std::array prefixes{"TINY", "SMALL", "MEDIUM", ""};
        return fmt::format("{}INT{}", length == 8 ? "BIG" : prefixes.at(length - 1), sign);
    }
    case TypeKind::Decimal:
        return fmt::format("DECIMAL({},{}){}", length, scale, sign);
    case TypeKind::Date:
        return "DATE";
    case TypeKind::DateTime:
        return (isTimestamp ? "TIMESTAMP" : "DATETIME") +
               (scale == 0 ? "" : fmt::format("({})", scale));
    case TypeKind::Enum: {
        std::vector<std::string> quoted(choices.size());
        std::ranges::transform(choices, quoted.begin(), quotedText);
        return "ENUM(" + join(quoted, ",") + ")";
    }
    case TypeKind::Float:
        return "FLOAT";
    case TypeKind::Double:
        return "DOUBLE";
    case TypeKind::Char:
        return fmt::format("CHAR({})", length);
    case TypeKind::Varchar:
        return fmt::format("VARCHAR({})", length);
    case TypeKind::Text:
        return isJson ? "JSON" : fmt::format("{}TEXT", sizePrefix(length));
    case TypeKind::Binary:
        return fmt::format("BINARY({})", length);
    case TypeKind::Varbinary:
        return fmt::format("VARBINARY({})", length);
    case TypeKind::Blob:
        return fmt::format("{}BLOB", sizePrefix(length));
    }
    return {};
}

std::string quotedText(std::string_view text) {
    std::string escaped;
    for (const char c : text) {
        escaped += c == '\0' ? "\\0" : std::string(c == '\\' ? 2 : 1, c);
    }
    return enclosed(escaped, '\'');
}

} // namespace fernbench::schema
