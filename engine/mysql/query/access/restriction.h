// What a condition says of one column's values, for searching an index. The keys that come of it
// may be too many but never too few, so the condition is still tested.
#pragma once

#include "engine/mysql/query/access/source.h"

namespace fernbench::mysql {

/// The values of a subquery after IN that is the same for all rows.
class ListedValues {
public:
    virtual ~ListedValues() = default;
    virtual const Type& listedType() const = 0;
    /// Without nulls, and perhaps with repeats.
    virtual void list(Visit<const Value&> visit) = 0;
};

struct Restriction {
    enum class Shape : std::uint8_t { Equal, NullSafeEqual, Above, Below, Like, All, Any };

    Shape shape = Shape::All;
    bool isInclusive = true;
    ExpressionPtr value; ///< Held as the column's values are. All and Any have none.
    SourceSet needs = 0;
    std::vector<Restriction> parts;
    ListedValues* listed = nullptr; ///< In place of the parts of an Any.
};

enum class Strength : std::uint8_t { None, Range, Values, OneValue };
/// Only the parts count whose values come from the `available` sources.
Strength strengthOf(const Restriction& restriction, SourceSet available);

/// A stretch of one column's bytes in a key.
struct Span : ft::KeyRange {
    bool isPoint = false; ///< Then `from` is the whole of a value.
};
/// In order, and apart.
using Spans = std::vector<Span>;

struct KeyPart {
    const TableInfo& table;
    std::size_t column = 0;
    std::uint32_t prefix = 0;
};

Spans spansOf(const Restriction& restriction, const KeyPart& part, SourceSet available);
Spans spansOfNonNulls(const KeyPart& part);
Spans intersection(const Spans& left, const Spans& right);

} // namespace fernbench::mysql
