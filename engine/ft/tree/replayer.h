// Applies the log's commits at an opening. Nobody reads between two of them, so small ones are
// gathered and sorted as one.
#pragma once

#include "engine/ft/tree/upkeep.h"

namespace fernbench::ft {

class Replayer {
public:
    /// Without `upkeep` nothing is flushed or written, and the commits stay in the inboxes.
    Replayer(Forest& forest, RunPool& pool, Upkeep* upkeep)
        : forest_(forest), pool_(pool), upkeep_(upkeep) {}

    Status add(std::uint64_t sequence, Bytes payload);
    /// Applies what is gathered.
    Status finish();

private:
    Status apply(const WriteBatch& batch, SortedSections sorted, std::uint64_t sequence);

    Forest& forest_;
    RunPool& pool_;
    Upkeep* upkeep_;
    WriteBatch gathered_;
    std::optional<std::uint64_t> lastGathered_;
};

} // namespace fernbench::ft
