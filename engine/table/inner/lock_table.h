// The writers' locks: on keys, and on tables. Readers take none.
#pragma once

#include "engine/base/clock.h"
#include "engine/base/striped_mutex.h"
#include "engine/ft/snapshot.h"
#include "engine/table/inner/key_owners.h"

#include <array>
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
///
/// Taking a free key, sharing a table that nobody wants otherwise, and releasing both, need the
/// common mutex only while somebody waits. A waiter counts itself before it looks for its blockers,
/// and an owner reads that count after it has let go. So either the waiter misses the lock, or the
/// owner takes the mutex to wake it, and stays alive while the waiter looks at it.
class LockTable {
public:
    class Owner;

private:
    /// It has a cache line to itself.
    struct alignas(64) Sharer {
        Owner* owner = nullptr;
        ft::TreeId table{};
    };
    using Sharers = StripedMutex<std::vector<Sharer>>;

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
        std::vector<ft::TreeId> sharedTables_;
        Sharers::Stripe* stripe_ = nullptr; ///< Where those are listed.
        std::vector<ft::TreeId> tablesAlone_;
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
    std::size_t waiterCount() const { return waiting_; }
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
        std::vector<Hold> holds; ///< All but the shared ones.
        ft::CommitId lastCommit{};
    };

    std::atomic<std::size_t>& rivalsFor(ft::TreeId table) {
        return rivals_[static_cast<std::uint64_t>(table) % rivals_.size()];
    }
    /// With `ifUnrivalled` it needs no mutex, and may give false.
    bool share(Owner& owner, ft::TreeId table, bool ifUnrivalled);
    Owners otherSharers(const Owner& owner, ft::TreeId table) const;
    /// `makeWay` is called under the mutex, and tells whether the table may be taken.
    template <typename MakeWay>
    bool takeTable(Owner& owner, ft::TreeId table, Access access, const MakeWay& makeWay);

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
    /// The same without the mutex.
    void wakeAfterRelease() const;

    std::atomic<std::size_t> keptForWriting_ = 0;
    std::atomic<std::size_t> waiting_ = 0;
    /// The holds and wishes that keep sharers out. Several tables have one count.
    std::array<std::atomic<std::size_t>, 64> rivals_{};
    KeyOwners<Owner> keys_;
    mutable Sharers sharers_;

    /// It guards the rest, and comes before the locks of the stripes and the keys.
    mutable std::mutex mutex_;
    std::unordered_map<ft::TreeId, TableHolds> tables_;
    Duration waited_{};
    std::uint64_t waitCount_ = 0;
    Owners waiters_; ///< In the order of their coming.
};

} // namespace fernbench::table
