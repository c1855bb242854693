// What is kept of a value in a log or a dump: enough to count and compare it, and none of its text.

#pragma once

#include "engine/schema/column_type.h"

#include <cstdint>
#include <string>
#include <vector>

namespace fernbench::inference {

/// `Unknown` is NULL, or a value that does not suit its column.
enum class ValueKind : std::uint8_t { Unknown, Number, Day, Second, Choice, Text };

ValueKind valueKindOf(const schema::ColumnType& type);

constexpr bool isMoment(ValueKind kind) {
    return kind == ValueKind::Day || kind == ValueKind::Second;
}

/// Whether something can be added to it.
constexpr bool isMeasure(ValueKind kind) {
    return kind == ValueKind::Number || isMoment(kind);
}

/// A double holds every whole number below this.
constexpr double exactDoubleLimit = 0x1p53;

struct Observed {
    ValueKind kind = ValueKind::Unknown;
    std::uint8_t decimals = 0;
    /// A text's first character, if that marks a pattern, a path or JSON.
    char opening = 0;
    bool hasWildcard = false;
    /// An earlier statement of the log stored it in the same column.
    bool wasWritten = false;
    std::uint32_t length = 0;
    std::uint64_t identity = 0; ///< Equal for equal values.
    /// Its row's number in the dump, or its transaction's among those of the same family.
    std::uint64_t turn = 0;
    /// Days or seconds since 1970 for a moment, and the place from 0 for an ENUM's choice.
    double number = 0;
    std::string pattern; ///< From `patternOf`, where it is worth the memory.
};

using Observations = std::vector<const Observed*>;

/// It takes the kind of its column's `type`. If that is null, its own form decides.
Observed observe(std::string_view value, bool isQuoted, const schema::ColumnType* type);

/// `#` for each digit and `?` for all else but a few separators. Empty for a long text.
std::string patternOf(std::string_view text);

/// A text with no meaning that can stand where this one did.
std::string standInFor(const Observed& text);

std::vector<double> numbersOf(const Observations& values);

} // namespace fernbench::inference
