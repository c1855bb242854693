// The current version of all the trees, and the two things that change it: commits and flushes.
#pragma once

#include "engine/ft/tree/commit_record.h"
#include "engine/ft/tree/event_queue.h"
#include "engine/ft/tree/flush_job.h"

#include <deque>
#include <functional>
#include <set>

namespace fernbench::ft {

/// `check`, `apply`, `sealArenas` and `edit` need the store's commit lock; any thread may call the
/// rest.
class Forest {
public:
    struct Pinned {
        VersionPtr version;
        std::uint64_t sequence = 0;
    };
    using Planner = std::function<std::optional<FlushJob>(const Version&, const Claims&)>;

    Forest(RunPool& pool, EventQueue& events, Pinned start);

    Pinned pin() const;
    std::uint64_t lastCommit() const { return sequence_; }
    /// Bytes in all the inboxes: what flushing has yet to catch up with.
    std::uint64_t inboxBytes() const { return inboxBytes_; }

    /// The part of a commit's work that needs no lock.
    SortedSections sort(const WriteBatch& batch) const;
    Status check(const WriteBatch& batch) const;
    /// Returns whether there may be new work for a flush.
    bool apply(const WriteBatch& batch, SortedSections sorted, std::uint64_t sequence);
    /// Turns the arenas into runs, so that the version returned will never change.
    Pinned sealArenas();
    /// A change that the log does not hold, so it must leave the contents of all but drafts alone.
    void edit(const std::function<void(Version&)>& change);

    /// Carries out the job that the planner gives; false if it gives none.
    Result<bool> flush(const Planner& planner);
    bool hasFlushUnderWay() const;
    /// Freezes an arena that snapshots have kept long after it was sealed; false if there is none.
    bool freezeOldArena();

private:
    /// What a commit or a sealing does to one tree's top.
    struct Change {
        TreeId tree{};
        WriteBatch::Fate fate = WriteBatch::Fate::Kept;
        TreeLayout layout;
        std::shared_ptr<Arena> arena;
        std::vector<RunPtr> runs; ///< Newest first.
    };

    struct Sealed {
        std::weak_ptr<Arena> arena;
        std::uint64_t bytes = 0;
    };

    void addRun(Change& change, Blocks blocks, const KeyRanges& erased = {});
    void seal(Change& change);
    /// Seals the arenas of the trees that `changes` leaves alone.
    void sealOthers(const Version& version, std::vector<Change>& changes);
    void install(const Change& change, Version& version) const;
    void publish(const std::vector<Change>& changes, std::uint64_t sequence);
    /// Needs `mutex_`. Returns the old version, to be released after it. Readers see the new one
    /// together with the sequence number, if one is given.
    VersionPtr replaceVersion(const std::function<void(Version&)>& change,
                              std::optional<std::uint64_t> sequence = {});

    RunPool& pool_;
    const LiveOptions& options_;
    EventQueue& events_;
    std::atomic<std::uint64_t> inboxBytes_ = 0;

    // Under the commit lock.
    std::set<TreeId> filling_; ///< The trees whose arenas hold something.
    std::uint64_t arenaBytes_ = 0;

    /// Each processor's readers share a reference of their own to the version.
    mutable StripedMutex<VersionPtr> readers_;
    VersionPtr version_; ///< It changes under both locks.
    std::atomic<std::uint64_t> sequence_;

    mutable std::mutex mutex_;
    Claims claimed_;
    std::deque<Sealed> sealed_; ///< Oldest first.
    std::atomic<std::uint64_t> sealedBytes_ = 0;
};

} // namespace fernbench::ft
