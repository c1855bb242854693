// The writers' locks: on keys, and on tables. Readers take none.
#pragma once

#include "engine/base/clock.h"
#include "engine/ft/snapshot.h"

#include <tsl/robin_map.h>

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <unordered_map>

namespace fernbench::table {

enum class Access {
    Shared, ///< Writers of single rows share a table.
    Alone,  ///< One that holds it alone needs no locks on its keys.
    // A `LockHolder`'s.
    KeptForReading,
    KeptForWriting,
    Glance, ///< It waits only for `KeptForWriting`, and is not held.
};

/// Any thread may call any method, each for an owner of its own. A deadlock is found as the wait
/// that closes it begins. The owner in it with the fewest locks then fails, so that the others go
/// on.
class LockTable {
public:
    class Owner {
    public:
        /// One that `yields` loses every deadlock.
        Owner(Duration timeout, bool yields) : patience(timeout), yields_(yields) {}

        std::size_t keyCount() const { return keys_.size(); }

        Duration patience;
        /// If it is set, its error ends a wait.
        std::function<Status()> mayGoOn;

    private:
        friend class LockTable;
        struct Wish {
            std::optional<std::uint64_t> key; ///< Or else the table.
            ft::TreeId table{};
            Access access = Access::Shared;
        };

        bool yields_;
        std::vector<std::uint64_t> keys_;
        std::vector<ft::TreeId> tables_;
        std::vector<ft::TreeId> keptTables_;
        std::optional<Wish> waitingFor_;
        bool isVictim_ = false;
        std::condition_variable woken_;
    };

    /// These fail with `LockTimeout`, with the error of `mayGoOn`, or with `Deadlock`. After that
    /// one, the owner must release its locks.
    Status lockTable(Owner& owner, ft::TreeId table, Access access);
    Status lockKey(Owner& owner, ft::TreeId tree, Bytes key);
    /// These give false in place of waiting.
    bool tryLockTable(Owner& owner, ft::TreeId table, Access access);
    bool tryLockKey(Owner& owner, ft::TreeId tree, Bytes key);

    void releaseKeys(Owner& owner);
    /// All but the kept ones. `commit` is the one in which the owner has changed the tables.
    void releaseAll(Owner& owner, ft::CommitId commit = {});
    /// On one table, or else on all.
    void releaseKept(Owner& owner, std::optional<ft::TreeId> only = {});

    /// True only if no commit so far has changed the table after this one. It is exact for a table
    /// that the owner holds alone.
    bool isUnchangedSince(const Owner& owner, ft::TreeId table, ft::CommitId commit) const;
    /// False if no table is kept for writing. It takes no mutex.
    bool mayKeepReadersOut() const { return keptForWriting_ > 0; }
    bool isWaitedFor(const Owner& owner) const;
    std::size_t waiterCount() const;
    /// The time of the waits that have ended.
    Duration waited() const;
    /// The waits that have begun.
    std::uint64_t waitCount() const;

private:
    using Owners = std::vector<Owner*>;
    struct Hold {
        Owner* owner = nullptr;
        Access access = Access::Shared;

        bool operator==(const Hold&) const = default;
    };
    struct TableHolds {
        std::vector<Hold> holds;
        ft::CommitId lastCommit{};
    };

    Owners blockersOf(const Owner& owner, const Owner::Wish& wish) const;
    /// Extends a path of waiters until it leads back to its start.
    bool findCycle(Owners& path, Owners& seen) const;
    void breakCycles(Owner& owner) const;
    Status sleepOrFail(std::unique_lock<std::mutex>& lock, Owner& owner, TimePoint deadline);
    Status await(std::unique_lock<std::mutex>& lock, Owner& owner, const Owner::Wish& wish);
    void grant(Owner& owner, ft::TreeId table, Access access);
    bool takeKey(Owner& owner, std::uint64_t hash);
    void dropKeys(Owner& owner);
    void wakeTheUnblocked() const;

    std::atomic<std::size_t> keptForWriting_ = 0;

    mutable std::mutex mutex_;
    /// By a 64-bit hash. Two keys with one hash would only wait for each other needlessly.
    tsl::robin_map<std::uint64_t, Owner*> keys_;
    std::unordered_map<ft::TreeId, TableHolds> tables_;
    Duration waited_{};
    std::uint64_t waitCount_ = 0;
    Owners waiters_; ///< In the order of their coming.
};

} // namespace fernbench::table
