// What an aggregate function makes of the values that it is given.
#pragma once

#include "engine/mysql/query/access/source.h"

namespace fernbench::mysql {

struct SortTerm {
    ExpressionPtr value;
    bool isDescending = false;
};

/// Appends the terms' values as they are now.
void appendSortKey(std::string& out, std::span<const SortTerm> terms);

/// One aggregate's state for one group.
struct Tally {
    Value value;
    std::uint64_t count = 0;
    double squares = 0; ///< Of the distances from the mean, which is then the value.
    bool wasCut = false;
};

struct Aggregate {
    enum class Function : std::uint8_t {
        Count,
        Sum,
        Min,
        Max,
        BitAnd,
        BitOr,
        BitXor,
        Variance,
        Concatenation
    };

    Function function = Function::Count;
    bool isDistinct = false;
    bool isOfSample = false; ///< Of a Variance, as is the next.
    bool takesRoot = false;
    /// None for `COUNT(*)`. Only `COUNT(DISTINCT)` and `GROUP_CONCAT` have several.
    Expressions arguments;
    std::vector<SortTerm> order;
    std::string separator;
    Type type;
    /// It gets the result, and the place after it the count of values.
    Slot result;

    /// Whether its values must be sorted before they are added.
    bool isDeferred() const { return isDistinct || function == Function::Concatenation; }

    /// A null is passed over.
    void add(Tally& tally, const Value& value, Context& context) const;
    /// Takes back the oldest value. False if it cannot, and the tally must be made anew.
    bool remove(Tally& tally, const Value& value) const;
    void finish(const Tally& tally) const;
};

} // namespace fernbench::mysql
