#include "engine/ft/tree/store_parts.h"

#include "engine/ft/storage/store_folder.h"
#include "engine/ft/tree/replayer.h"

#include <utility>

namespace fernbench::ft {

Result<StoredVersion> StoreParts::load(std::unique_ptr<File> file, const Superblock& superblock,
                                       BadNode badNode) {
    const std::uint64_t size = FB_TRY(file->size());
    data.emplace(std::move(file), superblockBytes, size);
    pool.emplace(*data, options);
    LoadedVersion loaded = FB_TRY(readVersion(superblock.directory, *pool, badNode));
    damagedCopies = std::move(loaded.damagedCopies);
    forest.emplace(*pool, events, Forest::Pinned{std::move(loaded.version), superblock.sequence});
    upkeep.emplace(*forest, *pool, events, stated.scheduler->runsConcurrently());
    return std::move(loaded.stored);
}

Result<LogEnd> StoreParts::replay(const std::string& directory, const Superblock& superblock) {
    const bool isReadOnly = recovery.whyReadOnly.has_value();
    Replayer replayer(*forest, *pool, isReadOnly ? nullptr : &*upkeep);
    const auto visit = [&](std::uint64_t sequence, Bytes payload) {
        ++recovery.replayedCommits;
        return replayer.add(sequence, payload);
    };
    const LogEnd end = FB_TRY(
        replayLog(*stated.fileSystem, directory, superblock, {.readOnly = isReadOnly}, visit));
    FB_TRY(replayer.finish());
    return end;
}

void StoreParts::endReplay(const std::string& directory, const LogEnd& end,
                           std::uint64_t generation, StoredVersion stored) {
    forest->edit([](Version& version) {
        for (const auto& [id, tree] : version.trees) {
            if (isDraft(id)) {
                version.remove(id);
            }
        }
    });
    log.emplace(*stated.fileSystem, directory, end.lastSegment, end.lastSequence);
    checkpointer.emplace(*forest, *pool, *log, events, commitMutex, generation, std::move(stored));
    upkeep->attach(*checkpointer);
}

Status StoreParts::recover(const std::string& directory, const Superblock& superblock,
                           StoredVersion stored) {
    // These threads end with the replay, so that the checkpointer can be attached in peace.
    auto helpers =
        stated.scheduler->start("ft-flush", stated.flushThreads, [this] { return upkeep->step(); });
    const LogEnd end = FB_TRY(replay(directory, superblock));
    helpers.reset();
    FB_TRY(upkeep->health());
    endReplay(directory, end, superblock.generation, std::move(stored));

    // This leaves the old segments behind for good, with whatever torn record they end in.
    helpers = stated.scheduler->start("ft-flush", stated.flushThreads, [this] {
        return upkeep->watch(checkpointer->writeOneRun()).value_or(false);
    });
    FB_TRY(checkpointer->checkpointNow(true));
    helpers.reset();
    FB_TRY(upkeep->health());
    events.take();
    return {};
}

bool StoreParts::syncLogIfDue() {
    const TimePoint now = options.clock->now();
    if (options.durability == Durability::None) {
        return false;
    }
    if (now - lastLogSync < std::chrono::seconds(1)) {
        log->startWritingOut();
        return false;
    }
    lastLogSync = now;
    return upkeep->watch(log->syncThrough(log->lastSequence())).has_value();
}

void StoreParts::startTasks() {
    Scheduler& scheduler = *stated.scheduler;
    lastLogSync = options.clock->now();
    flushTask = scheduler.start("ft-flush", stated.flushThreads, [this] { return upkeep->step(); });
    checkpointTask = scheduler.start("ft-checkpoint", 1, [this] {
        return upkeep->health() && upkeep->watch(checkpointer->step()).value_or(false);
    });
    logTask = scheduler.start("ft-log", 1, [this] { return syncLogIfDue(); });
}

Status StoreParts::open(const std::string& directory) {
    FileSystem& files = *stated.fileSystem;
    existed_ = FB_TRY(findStore(directory, stated));
    lockFile = FB_TRY(openLocked(files, directory + "/lock", {.create = true}));
    auto file = FB_TRY(openDataFile(directory, stated));
    const FoundSuperblock found = FB_TRY(readSuperblock(*file));
    FB_TRY(repairSuperblock(*file, found));
    recovery.repairedSuperblock = found.isOtherDamaged;
    StoredVersion stored = FB_TRY(load(std::move(file), found.newer, BadNode::Fails));

    const Footprint before = FB_TRY(Footprint::of(files, directory, *data));
    if (Status recovered = recover(directory, found.newer, std::move(stored)); !recovered) {
        // Once a superblock may name what was written, all of it must stay.
        const bool isUnnamed =
            !checkpointer || checkpointer->generation() == found.newer.generation;
        if (isUnnamed && mayBeReadDespite(recovered.error())) {
            static_cast<void>(before.restore(files, directory, *data));
        }
        return recovered;
    }
    startTasks();
    return {};
}

bool StoreParts::mayBeReadDespite(const Error& failure) const {
    return stated.mayOpenReadOnly && existed_ &&
           (failure.code == ErrorCode::Io || failure.code == ErrorCode::Damaged);
}

Status StoreParts::openForReading(const std::string& directory, Error cause) {
    FileSystem& files = *stated.fileSystem;
    cause.message = "the store is open for reading only: " + cause.message;
    cause.kind = ErrorKind::EarlierFailure;
    recovery.whyReadOnly = cause;
    if (!lockFile) {
        lockFile = FB_TRY(lockForReading(files, directory));
    }
    auto file = FB_TRY(
        openLocked(files, directory + "/data", {.direct = stated.directIo, .readOnly = true}));
    const FoundSuperblock found = FB_TRY(readSuperblock(*file));
    recovery.hasDamagedSuperblock = found.isOtherDamaged;
    StoredVersion stored = FB_TRY(load(std::move(file), found.newer, BadNode::IsLost));

    upkeep->recordFailure(cause); // That refuses every write, and idles the background work.
    const LogEnd end = FB_TRY(replay(directory, found.newer));
    endReplay(directory, end, found.newer.generation, std::move(stored));
    pool->exemptDirty();
    startTasks();
    return {};
}

} // namespace fernbench::ft
