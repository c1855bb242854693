#include "engine/ft/tree/replayer.h"

#include "engine/ft/tree/inbox_merge.h"

#include <algorithm>

namespace fernbench::ft {

Status Replayer::apply(const WriteBatch& batch, SortedSections sorted, std::uint64_t sequence) {
    FB_TRY(upkeep_ != nullptr ? upkeep_->admit() : Status());
    const bool madeRuns = forest_.apply(batch, std::move(sorted), sequence);
    return madeRuns && upkeep_ == nullptr ? mergeInboxes(forest_, pool_, batch) : Status();
}

Status Replayer::finish() {
    if (!lastGathered_) {
        return {};
    }
    const std::uint64_t sequence = *lastGathered_;
    lastGathered_.reset();
    const WriteBatch batch = std::exchange(gathered_, {});
    return apply(batch, forest_.sort(batch), sequence);
}

Status Replayer::add(std::uint64_t sequence, Bytes payload) {
    auto [batch, sorted] = FB_TRY(readCommit(payload));
    if (const Status fits = forest_.check(batch); !fits) {
        return fail(ErrorCode::Damaged, "commit {} of the log does not fit the data file: {}",
                    sequence, fits.error().message);
    }
    const auto isPlain = [](const WriteBatch::Section& section) {
        return section.fate == WriteBatch::Fate::Kept && section.erased.empty();
    };
    if (!std::ranges::all_of(batch.sections(), isPlain) ||
        !std::ranges::all_of(sorted, &Blocks::empty)) {
        FB_TRY(finish());
        return apply(batch, std::move(sorted), sequence);
    }
    gathered_.appendMessages(batch);
    lastGathered_ = sequence;
    return gathered_.memoryBytes() >= pool_.options().nodeBytes ? finish() : Status();
}

} // namespace fernbench::ft
