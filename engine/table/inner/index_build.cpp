#include "engine/table/inner/index_build.h"

#include "engine/table/database.h"
#include "engine/table/inner/backfill.h"
#include "engine/table/inner/rebuild.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>
#include <thread>

namespace fernbench::table {
namespace {

constexpr Duration pollingInterval = std::chrono::milliseconds(5);

/// Gives the snapshot whose entries the indexes then have, or none if it leaves them empty.
Result<std::optional<ft::Snapshot>> loadIndexes(DatabaseParts& parts, const TableChange& change,
                                                const Progress& progress) {
    // A load ends with a checkpoint, whose cost goes with the memory. Few rows do not repay it.
    constexpr std::uint64_t memoryBytesPerRow = 4096;
    if (FB_TRY(parts.store->snapshot().estimateEntries(change.before->rowTree())) <
        parts.store->options().memoryBytes / memoryBytesPerRow) {
        return std::nullopt;
    }
    while (parts.isSortingIndexes.exchange(true)) {
        FB_TRY(report(progress, 0));
        std::this_thread::sleep_for(pollingInterval);
    }
    ft::Snapshot snapshot = parts.store->snapshot();
    const Status loaded = fillNewTrees(*parts.store, snapshot, change, {}, progress);
    parts.isSortingIndexes = false;
    // A duplicate may have gone meanwhile. Only the rows as they are now can tell.
    if (!loaded && loaded.error().code == ErrorCode::DuplicateKey &&
        !parts.locks.isUnchangedSince({{}, true}, change.before->id(), snapshot.lastCommit())) {
        return std::nullopt;
    }
    FB_TRY(loaded);
    return snapshot;
}

/// One wait of the owner's patience, and whether it got the table. Another thread does it, so that
/// this one can report without the lock table's mutex, and without losing its place in the queue.
Result<bool> queueForTable(LockTable& locks, LockTable::Owner& owner, ft::TreeId table,
                           const Progress& progress) {
    constexpr Duration reportingInterval = std::chrono::milliseconds(20);
    std::atomic<bool> isCancelled = false;
    std::mutex reporting;
    bool isTaken = false; // Guarded by `reporting`.
    owner.mayGoOn = [&]() -> Status {
        return isCancelled ? fail(ErrorCode::Cancelled, "it was cancelled") : Status();
    };
    const std::future<void> waiting = std::async(std::launch::async, [&] {
        if (!locks.lockTable(owner, table, Access::Alone)) {
            return;
        }
        // The table is never held during a report, which may be slow, or may write to it.
        const std::unique_lock lock(reporting, std::try_to_lock);
        if (lock.owns_lock() && !isCancelled) {
            isTaken = true;
        } else {
            locks.releaseAll(owner);
        }
    });
    Status reported;
    while (waiting.wait_for(reportingInterval) != std::future_status::ready) {
        const std::lock_guard lock(reporting);
        if (!isTaken && !isCancelled) {
            reported = report(progress, 0);
            isCancelled = !reported;
        }
    }
    owner.mayGoOn = nullptr;
    FB_TRY(reported);
    return isTaken;
}

/// If the table has no rows, it empties the new indexes, as a bulk load needs, and gives true.
Result<bool> clearIndexesIfEmptied(ft::Store& store, const Table& table) {
    if (FB_TRY(FB_TRY(store.snapshot().scan(table.rowTree())).next())) {
        return false;
    }
    ft::WriteBatch erasure;
    for (const Table::IndexTree& index : table.indexTrees()) {
        if (!index.since) {
            erasure.eraseRange(index.id, {});
        }
    }
    FB_TRY(store.submit(erasure));
    return true;
}

} // namespace

Status takeTablePolitely(LockTable& locks, LockTable::Owner& owner, ft::TreeId table,
                         Duration timeout, const Progress& progress) {
    constexpr int pauseFactor = 4;
    const TimePoint deadline = systemClock().now() + timeout;
    Duration patience = std::chrono::milliseconds(50);
    TimePoint nextWait = systemClock().now();
    while (!locks.tryLockTable(owner, table, Access::Alone)) {
        const TimePoint now = systemClock().now();
        if (now >= deadline) {
            return fail(ErrorCode::LockTimeout,
                        "other transactions kept the table from an index build for over {} s",
                        toSeconds(timeout));
        }
        if (now >= nextWait) {
            owner.patience = std::min<Duration>(patience, deadline - now);
            if (FB_TRY(queueForTable(locks, owner, table, progress))) {
                break;
            }
            nextWait = systemClock().now() + pauseFactor * patience;
            patience *= 2;
        }
        FB_TRY(report(progress, 0));
        std::this_thread::sleep_for(pollingInterval);
    }
    return {};
}

Status fillIndexesOnline(DatabaseParts& parts, const TableChange& change,
                         const Progress& progress) {
    constexpr double loadingShare = 0.8;
    double shown = 0;
    FB_TRY(report(progress, shown));
    const std::optional<ft::Snapshot> loaded = FB_TRY(loadIndexes(parts, change, [&](double share) {
        shown = share * loadingShare;
        return !progress || progress(shown);
    }));

    const ft::TreeId table = change.before->id();
    LockTable::Owner owner({}, true);
    FB_TRY(takeTablePolitely(parts.locks, owner, table, defaultLockTimeout,
                             partOf(progress, shown, shown)));
    change.state->define(change.before, change.after);
    const ft::Snapshot told = parts.store->snapshot();
    Result<bool> isWhole = false;
    if (loaded) {
        isWhole = parts.locks.isUnchangedSince(owner, table, loaded->lastCommit())
                      ? Result<bool>(true)
                      : clearIndexesIfEmptied(*parts.store, *change.after);
    }
    parts.locks.releaseAll(owner);

    if (!FB_TRY(isWhole)) {
        FB_TRY(backfill(parts, *change.after, loaded, told, partOf(progress, shown, 1)));
    }
    return report(progress, 1);
}

} // namespace fernbench::table
