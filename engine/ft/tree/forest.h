// The current version of all the trees, and the two things that change it: commits and flushes.
#pragma once

#include "engine/ft/tree/event_queue.h"
#include "engine/ft/tree/flush_job.h"

namespace fernbench::ft {

/// `check`, `apply` and `sealArenas` need the store's commit lock; any thread may call the rest.
class Forest {
public:
    struct Pinned {
        VersionPtr version;
        std::uint64_t sequence = 0;
    };
    /// For each section of a batch: its messages sorted into blocks, or none if it is small.
    using Sorted = std::vector<Blocks>;

    Forest(RunPool& pool, EventQueue& events, Pinned start);

    Pinned pin() const;
    /// Bytes in all the inboxes: what flushing has yet to catch up with.
    std::uint64_t inboxBytes() const { return inboxBytes_; }

    /// The part of a commit's work that needs no lock.
    Sorted sort(const WriteBatch& batch) const;
    Status check(const WriteBatch& batch) const;
    /// Returns whether an inbox grew.
    bool apply(const WriteBatch& batch, Sorted sorted, std::uint64_t sequence);
    /// Turns the arenas into runs, so that the version returned will never change.
    Pinned sealArenas();

    /// Carries out the most urgent flush that is free to run; false if there is none.
    Result<bool> flushOnce(bool draining);
    bool hasFlushUnderWay() const;

private:
    /// What a commit or a sealing does to one tree's top.
    struct Change {
        TreeId tree{};
        TreeLayout layout;
        std::shared_ptr<Arena> arena;
        std::vector<RunPtr> runs; ///< Newest first.
    };

    void addRun(Change& change, Blocks blocks);
    void seal(Change& change);
    Pinned publish(const std::vector<Change>& changes, std::uint64_t sequence);

    RunPool& pool_;
    const Options& options_;
    EventQueue& events_;
    std::atomic<std::uint64_t> inboxBytes_ = 0;

    mutable std::mutex mutex_;
    Pinned current_;
    Claims claimed_;
};

} // namespace fernbench::ft
