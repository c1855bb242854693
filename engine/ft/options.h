// What can be chosen when a store is opened. None of it is stored: it may differ at each opening.
#pragma once

#include "engine/base/clock.h"
#include "engine/ft/file_system.h"
#include "engine/ft/scheduler.h"

#include <functional>

namespace fernbench::ft {

/// Of the stores that this build writes. It opens those of every earlier version too.
constexpr std::uint32_t formatVersion = 2;

/// When the log is synced. In every mode a commit has reached the kernel when it returns.
enum class Durability {
    Commit,      ///< Before the commit returns.
    EverySecond, ///< In the background.
    None,        ///< Never: after a power loss, only checkpoints are certain.
};

enum class Pacing {
    Paced,    ///< One thread spreads a checkpoint's writes over half the interval.
    Eager,    ///< All background threads put a checkpoint's writes before their other work.
    Blocking, ///< As eager, and commits wait until the checkpoint has taken effect.
};

enum class Codec : std::uint8_t { None = 0, Lz4 = 1, Zstd = 2, Zlib = 3, Lzma = 4 };

struct Compression {
    Codec codec = Codec::Zstd;
    int level = 1; ///< For zstd, 1 to 19.
};

struct Options {
    std::uint64_t memoryBytes = 128 * mebibyte;
    std::uint64_t nodeBytes = 4 * mebibyte; ///< Messages that a node buffers before it flushes.
    std::uint64_t leafBytes = 2 * mebibyte;
    std::uint64_t blockBytes = 16 * kibibyte;
    unsigned fanout = 16;
    Compression compression;
    Durability durability = Durability::EverySecond;
    Duration checkpointInterval = std::chrono::seconds(10);
    Pacing pacing = Pacing::Paced;
    /// A log this long starts a checkpoint before its time.
    std::uint64_t logLimitBytes = 4 * gibibyte;
    bool directIo = true;
    unsigned flushThreads = 2;
    /// Whether to make a store where there is none, or to fail.
    bool create = true;

    /// These three must outlive the store.
    FileSystem* fileSystem = &posixFileSystem();
    const Clock* clock = &systemClock();
    Scheduler* scheduler = &threadScheduler();

    /// Whether a store that cannot be opened for writing is opened for reading only, or fails.
    /// `Recovery::whyReadOnly` tells that it was.
    bool mayOpenReadOnly = true;
    /// Called with a checkpoint's start when all of it is written and it has yet to take effect,
    /// which is when recovery has most to do. The checkpoint waits for it. It must not use the
    /// store.
    std::function<void(TimePoint)> beforeCheckpointEnds;
    /// A checkpoint also starts whenever replaying the log would take longer than this. Zero is no
    /// target.
    Duration recoveryTarget{0};
};

/// Names the option that is out of range or does not suit another.
Status validate(const Options& options);

} // namespace fernbench::ft
