// The keys through which a table's rows can be found, and what the conditions make of each.
#pragma once

#include "engine/mysql/query/access/access.h"

namespace fernbench::mysql {

/// The restrictions on each of a table's columns that the sources before it allow.
class Restrictions {
public:
    Restrictions(Source& source, std::span<const Condition> conditions, SourceSet available);

    Strength strengthOn(std::size_t column) const;
    Spans spansOn(const KeyPart& part) const;

private:
    struct Found {
        std::size_t column = 0;
        const Restriction* restriction = nullptr;
        Strength strength = Strength::None;
    };

    std::vector<Found> found_;
    SourceSet available_;
};

struct KeyPath {
    std::optional<std::size_t> index; ///< None for the primary key.
    std::size_t equalParts = 0;       ///< Its first columns that have listed values.
    bool hasRange = false;            ///< On the column after those.
    bool hasLists = false;
    bool isUnique = false;    ///< All of a unique key has listed values.
    bool needsLookUp = false; ///< The index lacks a column that is wanted.
    bool isOrdered = false;

    bool isRestricted() const { return equalParts > 0 || hasRange; }
    /// The higher, the fewer rows it is likely to have.
    std::size_t rank() const { return isUnique ? SIZE_MAX : 2 * equalParts + (hasRange ? 1 : 0); }
};

/// The paths that are worth trying, the likeliest first. If that one is ordered, it is alone.
std::vector<KeyPath> choosePaths(const Source& source, const Restrictions& restrictions,
                                 const Wishes& wishes);

/// The stretches of a path's tree that hold the rows, in the keys' order. A point is a whole
/// primary key.
Spans spansOf(const KeyPath& path, const Source& source, const Restrictions& restrictions,
              const Wishes& wishes);

} // namespace fernbench::mysql
