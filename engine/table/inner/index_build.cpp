#include "engine/table/inner/index_build.h"

#include "engine/table/database.h"
#include "engine/table/inner/backfill.h"
#include "engine/table/inner/rebuild.h"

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
    const ft::Snapshot snapshot = parts.store->snapshot();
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

/// New writers queue behind a wait for the table. So the waits start short, and between them it
/// looks for a gap for several times as long.
Status takeTablePolitely(LockTable& locks, LockTable::Owner& owner, ft::TreeId table,
                         const Progress& progress) {
    constexpr int pauseFactor = 4;
    for (owner.patience = std::chrono::milliseconds(50);
         !locks.lockTable(owner, table, Access::Alone);
         owner.patience = std::min(2 * owner.patience, defaultLockTimeout / 2)) {
        for (const TimePoint end = systemClock().now() + pauseFactor * owner.patience;
             systemClock().now() < end;) {
            FB_TRY(report(progress, 0));
            if (locks.tryLockTable(owner, table, Access::Alone)) {
                return {};
            }
            std::this_thread::sleep_for(pollingInterval);
        }
    }
    return {};
}

} // namespace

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
    FB_TRY(takeTablePolitely(parts.locks, owner, table, partOf(progress, shown, shown)));
    change.state->define(change.before, change.after);
    const ft::Snapshot told = parts.store->snapshot();
    const bool isWhole = loaded && parts.locks.isUnchangedSince(owner, table, loaded->lastCommit());
    parts.locks.releaseAll(owner);

    if (!isWhole) {
        FB_TRY(backfill(parts, *change.after, loaded, told, partOf(progress, shown, 1)));
    }
    return report(progress, 1);
}

} // namespace fernbench::table
