// Puts the parts together: opening, recovery and the path of a commit.
//
// Threads: the callers', `flushThreads` for flushes and write-back, one for checkpoints, and one
// that syncs the log each second.
// Locks, outermost first: checkpointer, commit, forest; then a run's write lock; then those of the
// log, the pool, the cache, the space map and the event queue, under which no other is taken.
#include "engine/ft/store.h"

#include "engine/ft/storage/log_replay.h"
#include "engine/ft/tree/shape.h"
#include "engine/ft/tree/upkeep.h"

#include <algorithm>

namespace fernbench::ft {
namespace {

/// A new data file gets its name only when it is whole.
Result<std::unique_ptr<File>> openDataFile(const std::string& directory, const Options& options) {
    FileSystem& files = *options.fileSystem;
    const std::string path = directory + "/data";
    const auto names = FB_TRY(files.list(directory));
    if (std::ranges::find(names, "data") == names.end()) {
        if (!FB_TRY(listSegments(files, directory)).empty()) {
            return fail(ErrorCode::Damaged, "the data file {} is missing", path);
        }
        const auto draft = FB_TRY(files.open(path + ".new", {.create = true}));
        FB_TRY(writeSuperblock(*draft, {}));
        FB_TRY(files.rename(path + ".new", path));
        FB_TRY(files.syncDirectory(directory));
    }
    return files.open(path, {.direct = options.directIo});
}

} // namespace

/// Each member uses only those before it.
struct Store::Parts {
    Options options;
    std::unique_ptr<File> lockFile;
    EventQueue events;
    std::optional<DataFile> data;
    std::optional<RunPool> pool;
    std::optional<Forest> forest;
    std::optional<LogWriter> log;
    std::mutex commitMutex;
    std::optional<Checkpointer> checkpointer;
    std::optional<Upkeep> upkeep;
    TimePoint lastLogSync;
    std::unique_ptr<Task> flushTask;
    std::unique_ptr<Task> checkpointTask;
    std::unique_ptr<Task> logTask;

    Status recover(const std::string& directory);
    Status replay(std::uint64_t sequence, Bytes payload);
    void startTasks();
    bool syncLogIfDue();
};

Status Store::Parts::replay(std::uint64_t sequence, Bytes payload) {
    const WriteBatch batch = FB_TRY(WriteBatch::decode(payload));
    FB_TRY(upkeep->admit());
    FB_TRY(forest->check(batch));
    forest->apply(batch, forest->sort(batch), sequence);
    return {};
}

Status Store::Parts::recover(const std::string& directory) {
    FileSystem& files = *options.fileSystem;
    FB_TRY(files.createDirectory(directory));
    lockFile = FB_TRY(files.open(directory + "/lock", {.create = true}));
    FB_TRY(lockFile->lock());

    auto file = FB_TRY(openDataFile(directory, options));
    const Superblock superblock = FB_TRY(recoverSuperblock(*file));
    const std::uint64_t size = FB_TRY(file->size());
    data.emplace(std::move(file), superblockBytes, size);
    pool.emplace(*data, options);
    LoadedVersion loaded = FB_TRY(readVersion(superblock.directory, *pool));
    forest.emplace(*pool, events, Forest::Pinned{std::move(loaded.version), superblock.sequence});
    upkeep.emplace(*forest, *pool, events);

    const LogEnd end = FB_TRY(
        replayLog(files, directory, superblock, [this](std::uint64_t sequence, Bytes payload) {
            return replay(sequence, payload);
        }));
    log.emplace(files, directory, end.lastSegment, end.lastSequence);
    checkpointer.emplace(*forest, *pool, *log, events, commitMutex, superblock.generation,
                         std::move(loaded.stored));
    upkeep->attach(*checkpointer);
    // This leaves the old segments behind for good, with whatever torn record they end in.
    FB_TRY(checkpointer->checkpointNow());
    events.take();
    return {};
}

bool Store::Parts::syncLogIfDue() {
    const TimePoint now = options.clock->now();
    if (options.durability != Durability::EverySecond ||
        now - lastLogSync < std::chrono::seconds(1)) {
        return false;
    }
    lastLogSync = now;
    return upkeep->watch(log->syncThrough(log->lastSequence())).has_value();
}

void Store::Parts::startTasks() {
    Scheduler& scheduler = *options.scheduler;
    lastLogSync = options.clock->now();
    flushTask =
        scheduler.start("ft-flush", options.flushThreads, [this] { return upkeep->step(); });
    checkpointTask = scheduler.start("ft-checkpoint", 1, [this] {
        return upkeep->health() && upkeep->watch(checkpointer->step()).value_or(false);
    });
    logTask = scheduler.start("ft-log", 1, [this] { return syncLogIfDue(); });
}

Store::Store(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Store::~Store() = default;

Result<std::unique_ptr<Store>> Store::open(const std::string& directory, const Options& options) {
    FB_TRY(validate(options));
    auto parts = std::make_unique<Parts>();
    parts->options = options;
    FB_TRY(parts->recover(directory));
    parts->startTasks();
    return std::unique_ptr<Store>(new Store(std::move(parts)));
}

Result<CommitId> Store::submit(const WriteBatch& batch) {
    Parts& parts = *parts_;
    if (batch.empty()) {
        return CommitId{};
    }
    std::string record(RecordHeader::bytes, '\0');
    FB_TRY(batch.encode(record));
    const std::uint64_t payloadChecksum = checksum(Bytes(record).substr(RecordHeader::bytes));
    FB_TRY(parts.upkeep->admit());
    Forest::Sorted sorted = parts.forest->sort(batch);

    std::unique_lock lock(parts.commitMutex);
    FB_TRY(parts.upkeep->health());
    FB_TRY(parts.forest->check(batch));
    const std::uint64_t sequence =
        FB_TRY(parts.upkeep->watch(parts.log->append(record, payloadChecksum)));
    const bool inboxGrew = parts.forest->apply(batch, std::move(sorted), sequence);
    lock.unlock();

    if (inboxGrew) {
        parts.flushTask->wake();
    }
    return CommitId{sequence};
}

Status Store::awaitDurability(CommitId commit) {
    Parts& parts = *parts_;
    if (parts.options.durability != Durability::Commit) {
        return {};
    }
    const TimePoint start = parts.options.clock->now();
    FB_TRY(parts.upkeep->watch(parts.log->syncThrough(static_cast<std::uint64_t>(commit))));
    const Duration waited = parts.options.clock->now() - start;
    if (waited >= std::chrono::milliseconds(1)) {
        parts.events.push({EventKind::WaitedForLogSync, start, waited});
    }
    return {};
}

Status Store::commit(const WriteBatch& batch) {
    return awaitDurability(FB_TRY(submit(batch)));
}

Snapshot Store::snapshot() const {
    Forest::Pinned pinned = parts_->forest->pin();
    return {std::move(pinned.version), pinned.sequence};
}

Status Store::checkpoint() {
    FB_TRY(parts_->upkeep->health());
    return parts_->upkeep->watch(parts_->checkpointer->checkpointNow());
}

void Store::requestCheckpoint() {
    parts_->checkpointer->request();
    parts_->checkpointTask->wake();
}

Status Store::drain() {
    {
        const std::lock_guard lock(parts_->commitMutex);
        parts_->forest->sealArenas();
    }
    FB_TRY(parts_->upkeep->settle());
    FB_TRY(checkpoint());
    return parts_->upkeep->watch(parts_->data->discardFree(pageBytes));
}

Statistics Store::statistics() const {
    Parts& parts = *parts_;
    const Cache::Figures cache = parts.pool->cache().figures();
    Statistics figures{.diskBytes = parts.data->file().allocatedBytes().value_or(0),
                       .logBytes = parts.log->sizeBytes(),
                       .writtenBytes = parts.data->writtenBytes() + parts.log->writtenBytes(),
                       .readBytes = parts.data->readBytes(),
                       .memoryBytes = parts.pool->memoryBytes(),
                       .dirtyBytes = parts.pool->dirtyBytes(),
                       .cacheHits = cache.hits,
                       .cacheMisses = cache.misses,
                       .droppedEvents = parts.events.dropped(),
                       .directIo = parts.data->file().isDirect()};
    const VersionPtr version = parts.forest->pin().version;
    for (const auto& tree : version->trees) {
        figures.bufferedBytes += tree ? bufferedBytes(*tree) : 0;
    }
    return figures;
}

Result<TreeShape> Store::shape(TreeId tree) const {
    const VersionPtr version = parts_->forest->pin().version;
    return shapeOf(*FB_TRY(version->require(tree)));
}

std::vector<Event> Store::takeEvents() {
    return parts_->events.take();
}

} // namespace fernbench::ft
