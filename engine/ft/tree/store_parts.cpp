#include "engine/ft/tree/store_parts.h"

#include "engine/ft/storage/log_format.h"
#include "engine/ft/storage/log_replay.h"

#include <algorithm>
#include <cerrno>
#include <utility>

namespace fernbench::ft {
namespace {

Result<bool> hasDataFile(FileSystem& files, const std::string& directory) {
    if (std::ranges::count(FB_TRY(files.list(directory)), "data") > 0) {
        return true;
    }
    if (!FB_TRY(listSegments(files, directory)).empty()) {
        return fail(ErrorCode::Damaged, "the data file {}/data is missing", directory);
    }
    return false;
}

/// A store that should exist was given by a path that cannot be listed, which is the caller's
/// fault.
Failure unlistedFolder(Error error) {
    error.code = ErrorCode::InvalidInput;
    if (error.systemNumber == ENOENT || error.systemNumber == ENOTDIR) {
        error.kind = ErrorKind::NoSuchStore;
    }
    return Failure(std::move(error));
}

/// A new data file gets its name only when it is whole.
Result<std::unique_ptr<File>> openDataFile(const std::string& directory, const Options& options) {
    FileSystem& files = *options.fileSystem;
    const std::string path = directory + "/data";
    if (!FB_TRY(hasDataFile(files, directory))) {
        FB_TRY(files.syncDirectory(directory + "/.."));
        FB_TRY(startDataFile(*FB_TRY(files.open(path + ".new", {.create = true}))));
        FB_TRY(files.rename(path + ".new", path));
    }
    // Also for an old file, since its maker may have been killed just before this.
    FB_TRY(files.syncDirectory(directory));
    return files.open(path, {.direct = options.directIo});
}

} // namespace

Status StoreParts::replay(std::uint64_t sequence, Bytes payload) {
    auto [batch, sorted] = FB_TRY(readCommit(payload));
    FB_TRY(upkeep->admit());
    if (const Status fits = forest->check(batch); !fits) {
        return fail(ErrorCode::Damaged, "commit {} of the log does not fit the data file: {}",
                    sequence, fits.error().message);
    }
    forest->apply(batch, std::move(sorted), sequence);
    ++recovery.replayedCommits;
    return {};
}

Status StoreParts::recover(const std::string& directory) {
    FileSystem& files = *stated.fileSystem;
    if (stated.create) {
        FB_TRY(files.createDirectory(directory));
    } else if (const auto found = hasDataFile(files, directory);
               !found && found.error().code == ErrorCode::Io) {
        return unlistedFolder(found.error());
    } else if (!FB_TRY(found)) {
        return invalid(ErrorKind::NoSuchStore, "{} is not a store: it has no data file", directory);
    }
    lockFile = FB_TRY(files.open(directory + "/lock", {.create = true}));
    FB_TRY(lockFile->lock());

    auto file = FB_TRY(openDataFile(directory, stated));
    const Superblock superblock = FB_TRY(recoverSuperblock(*file, recovery.repairedSuperblock));
    const std::uint64_t size = FB_TRY(file->size());
    data.emplace(std::move(file), superblockBytes, size);
    pool.emplace(*data, options);
    LoadedVersion loaded = FB_TRY(readVersion(superblock.directory, *pool));
    forest.emplace(*pool, events, Forest::Pinned{std::move(loaded.version), superblock.sequence});
    upkeep.emplace(*forest, *pool, events, stated.scheduler->runsConcurrently());

    // These threads end with the replay, so that the checkpointer can be attached in peace.
    auto helpers =
        stated.scheduler->start("ft-flush", stated.flushThreads, [this] { return upkeep->step(); });
    const LogEnd end = FB_TRY(
        replayLog(files, directory, superblock, [this](std::uint64_t sequence, Bytes payload) {
            return replay(sequence, payload);
        }));
    helpers.reset();
    FB_TRY(upkeep->health());
    forest->edit([](Version& version) {
        std::erase_if(version.trees,
                      [](const Version::Entry& entry) { return isDraft(entry.first); });
    });
    log.emplace(files, directory, end.lastSegment, end.lastSequence);
    checkpointer.emplace(*forest, *pool, *log, events, commitMutex, superblock.generation,
                         std::move(loaded.stored));
    upkeep->attach(*checkpointer);

    // This leaves the old segments behind for good, with whatever torn record they end in.
    FB_TRY(checkpointer->checkpointNow());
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

Status StoreParts::open(const std::string& directory) {
    FB_TRY(recover(directory));
    Scheduler& scheduler = *stated.scheduler;
    lastLogSync = options.clock->now();
    flushTask = scheduler.start("ft-flush", stated.flushThreads, [this] { return upkeep->step(); });
    checkpointTask = scheduler.start("ft-checkpoint", 1, [this] {
        return upkeep->health() && upkeep->watch(checkpointer->step()).value_or(false);
    });
    logTask = scheduler.start("ft-log", 1, [this] { return syncLogIfDue(); });
    return {};
}

} // namespace fernbench::ft
