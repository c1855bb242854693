// A blind upsert: a value to insert if the key is missing, and edits to apply if it is there.
#pragma once

#include "engine/base/bytes.h"

namespace fernbench::ft {

/// An unsigned big-endian number of 1 to 8 bytes inside a value.
struct Field {
    std::uint32_t offset = 0;
    std::uint8_t width = 8;
};

/// Edits apply in order and cannot fail: sums saturate, and an edit that does not fit the value
/// is skipped.
class Upsert {
public:
    explicit Upsert(Bytes valueIfMissing);

    Upsert& set(Field field, std::uint64_t number);
    /// The sum is kept within the field, and at or below `most`.
    Upsert& add(Field field, Int128 amount, std::uint64_t most = UINT64_MAX);
    Upsert& min(Field field, std::uint64_t number);
    Upsert& max(Field field, std::uint64_t number);
    /// Replaces the `index`th of the strings (see `appendSized`) that start at `offset`.
    Upsert& setString(std::uint32_t offset, std::uint32_t index, Bytes text);

    Bytes encoded() const { return encoded_; }

private:
    Upsert& clamp(Field field, Int128 amount, std::uint64_t least, std::uint64_t most);

    std::string encoded_;
};

/// The value that an encoded upsert inserts.
Bytes valueIfMissing(Bytes upsert);

void applyUpsert(Bytes upsert, std::string& value);

/// One upsert that does what the two do in turn. Repeated edits of a field do not make it longer.
std::string combineUpserts(Bytes older, Bytes newer);

} // namespace fernbench::ft
