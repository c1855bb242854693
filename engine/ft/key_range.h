// Stretches of keys, for scans and range deletes.
#pragma once

#include "engine/base/bytes.h"

#include <vector>

namespace fernbench::ft {

/// By default, all keys.
struct KeyRange {
    std::string from;
    std::string to; ///< The first key after the range; empty if it has no end.

    bool endsAfter(Bytes key) const { return to.empty() || key < to; }
    bool contains(Bytes key) const { return key >= from && endsAfter(key); }
    bool empty() const { return !endsAfter(from); }
};

/// The keys that start with `prefix`.
KeyRange keysWithPrefix(Bytes prefix);

/// A union of ranges.
class KeyRanges {
public:
    void add(KeyRange range);
    void add(const KeyRanges& others);

    bool empty() const { return ranges_.empty(); }
    /// The whole stretch that holds a key, or null.
    const KeyRange* find(Bytes key) const;
    /// Whether any key from `first` to `last`, both included, is in it.
    bool overlaps(Bytes first, Bytes last) const;
    KeyRanges within(const KeyRange& bounds) const;
    std::uint64_t bytes() const;

    void appendTo(std::string& out) const;
    static KeyRanges read(ByteReader& in);

private:
    std::vector<KeyRange>::const_iterator firstEndingAfter(Bytes key) const;

    std::vector<KeyRange> ranges_; ///< In order, with a gap between each two.
};

} // namespace fernbench::ft
