// Generators of text that has the shape or the length of some other text, and none of its words.

#pragma once

#include "harness/inference/observed.h"

namespace fernbench::inference {

struct TextRoom {
    std::uint32_t length = UINT32_MAX;
    /// It must differ from row to row, within that length.
    bool isKey = false;
    bool isJson = false;

    /// How many different texts a key can have.
    std::uint64_t keysThatFit() const;
};

std::string drawTextLike(const Observations& texts, const TextRoom& room);

} // namespace fernbench::inference
