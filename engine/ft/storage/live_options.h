// The options of an open store. Any thread may read them while another changes those that can
// change.
#pragma once

#include "engine/ft/options.h"

#include <atomic>

namespace fernbench::ft {

struct LiveOptions {
    explicit LiveOptions(const Options& options)
        : nodeBytes(options.nodeBytes), leafBytes(options.leafBytes),
          blockBytes(options.blockBytes), fanout(options.fanout),
          flushThreads(options.flushThreads), clock(options.clock),
          beforeCheckpointEnds(options.beforeCheckpointEnds) {
        set(options);
    }

    void set(const Options& options) {
        memoryBytes = options.memoryBytes;
        compression = options.compression;
        durability = options.durability;
        checkpointInterval = options.checkpointInterval;
        recoveryTarget = options.recoveryTarget;
        pacing = options.pacing;
        logLimitBytes = options.logLimitBytes;
        scratchBytes = std::min(options.memoryBytes / 8, options.flushThreads * 2 * leafBytes) +
                       options.memoryBytes / 16;
    }

    const std::uint64_t nodeBytes;
    const std::uint64_t leafBytes;
    const std::uint64_t blockBytes;
    const unsigned fanout;
    const unsigned flushThreads;
    const Clock* const clock;
    const std::function<void(TimePoint)> beforeCheckpointEnds;

    std::atomic<std::uint64_t> memoryBytes;
    std::atomic<Compression> compression;
    std::atomic<Durability> durability;
    std::atomic<Duration> checkpointInterval;
    std::atomic<Duration> recoveryTarget;
    std::atomic<Pacing> pacing;
    std::atomic<std::uint64_t> logLimitBytes;
    /// The share of the memory that is kept back for flushes, writes and cursors under way, and for
    /// the allocator's own gaps.
    std::atomic<std::uint64_t> scratchBytes;
};

} // namespace fernbench::ft
