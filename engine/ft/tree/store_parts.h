// Puts the parts of a store together, and opens it.
//
// Threads: the callers', `flushThreads` for flushes and write-back, one for checkpoints, one that
// syncs the log each second, and a loader's own.
// Locks, outermost first: stated options, optimizer, checkpointer, commit, forest; then a run's
// write lock; then those of a run's blocks, the log, the pool, the cache, the space map and the
// event queue, under which no other is taken.
#pragma once

#include "engine/ft/storage/log_replay.h"
#include "engine/ft/tree/upkeep.h"

namespace fernbench::ft {

/// Each member uses only those before it.
struct StoreParts {
    explicit StoreParts(const Options& given) : stated(given), options(given) {}

    /// Recovers the store, and starts the background work.
    Status open(const std::string& directory);
    /// Whether `openForReading` is worth trying, on new parts, after `open` has failed so.
    bool mayBeReadDespite(const Error& failure) const;
    /// Changes no file. The log's commits stay in memory. `lockFile` may be held already.
    Status openForReading(const std::string& directory, Error cause);

    std::mutex statedMutex;
    Options stated;
    LiveOptions options;
    Recovery recovery;
    std::vector<Damage> damagedCopies; ///< Of nodes, as the opening found them.
    std::unique_ptr<File> lockFile;
    EventQueue events;
    std::optional<DataFile> data;
    std::optional<RunPool> pool;
    std::optional<Forest> forest;
    std::optional<LogWriter> log;
    std::mutex commitMutex;
    std::mutex optimizerMutex;
    std::optional<Checkpointer> checkpointer;
    std::optional<Upkeep> upkeep;
    TimePoint lastLogSync;
    std::unique_ptr<Task> flushTask;
    std::unique_ptr<Task> checkpointTask;
    std::unique_ptr<Task> logTask;

private:
    Result<StoredVersion> load(std::unique_ptr<File> file, const Superblock& superblock,
                               BadNode badNode);
    Status recover(const std::string& directory, const Superblock& superblock,
                   StoredVersion stored);
    Result<LogEnd> replay(const std::string& directory, const Superblock& superblock);
    void endReplay(const std::string& directory, const LogEnd& end, std::uint64_t generation,
                   StoredVersion stored);
    void startTasks();
    bool syncLogIfDue();

    bool existed_ = false;
};

} // namespace fernbench::ft
