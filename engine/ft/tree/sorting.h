// Turns a batch's writes to one tree into sorted blocks.
#pragma once

#include "engine/ft/storage/block.h"
#include "engine/ft/write_batch.h"

#include <climits>

namespace fernbench::ft {

/// Inbox runs are about to be merged, so they are the last that are worth writing.
constexpr unsigned inboxLevel = UINT_MAX;

/// Several messages for a key become one, and `repeated` then gets such a key.
Blocks sortedBlocks(const WriteBatch::Section& section, std::size_t blockBytes,
                    std::optional<std::string>* repeated = nullptr);

} // namespace fernbench::ft
