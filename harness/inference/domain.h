// A column's different values, numbered from 0 in their order. A parameter that draws such a place
// meets the column's rows, whatever the scale.

#pragma once

#include "harness/inference/formula.h"
#include "harness/inference/observed.h"

#include <functional>

namespace fernbench::inference {

constexpr std::uint64_t endlessRoom = std::uint64_t{1} << 50;

/// In whole days, seconds, or units of the last of its decimals.
struct UnitRange {
    Int128 least = 0;
    Int128 most = 0;
    unsigned decimals = 0;
};

/// For any type but a string.
UnitRange unitRangeOf(const schema::ColumnType& type);

/// Back to the start of its day or, for a day, of its month: so it is no date of the user's.
Int128 blurredMoment(ValueKind kind, Int128 moment);
/// That moment and `later` days or seconds.
std::string momentAfter(ValueKind kind, Int128 moment, const std::string& later);

/// Columns that are joined share all of it but `extent` and `spreadTenths`.
struct Domain {
    /// Gives a generator of places, with `first` added to them.
    using Places = std::function<std::string(Int128 first)>;

    ValueKind kind = ValueKind::Number;
    /// A text is what this generator gives in the row of its place.
    std::string text;
    /// An ENUM's choices, or a few small numbers with gaps between them, as literals.
    std::vector<std::string> listed;
    /// Any other is `first` and a step for each place, in units.
    Int128 first = 1;
    Int128 stepTenths = 10;
    unsigned decimals = 0;
    std::uint64_t room = endlessRoom; ///< The shared places that the types can hold.

    Extent extent;
    /// Its own places lie so far apart among the shared ones.
    Int128 spreadTenths = 10;

    /// A whole number that stands for the value, and can be chosen among others by weight.
    std::string code(const Places& places) const;
    std::string codeAt(const std::string& place) const;
    /// For a place among the shared ones.
    std::string sharedCodeAt(const std::string& place) const;
    /// For values that no row has. `mustLast` if rows are added, or the value is to be stored.
    std::string absentCode(bool mustLast) const;
    /// The generator of the value. A moment is a number of days or seconds.
    std::string valueOf(const std::string& valueCode) const;

private:
    bool isStepped() const { return listed.empty() && isMeasure(kind); }
};

} // namespace fernbench::inference
