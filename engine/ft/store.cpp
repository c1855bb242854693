#include "engine/ft/store.h"

#include "engine/ft/storage/log_format.h"
#include "engine/ft/tree/store_parts.h"
#include "engine/ft/walks/optimizer.h"
#include "engine/ft/walks/preloader.h"
#include "engine/ft/walks/shape.h"
#include "engine/ft/walks/verifier.h"

namespace fernbench::ft {
namespace {

Status refuseDrafted(const Version& version, const WriteBatch& batch) {
    for (const WriteBatch::Section& section : batch.sections()) {
        if (section.fate != WriteBatch::Fate::ReplacedByDraft &&
            version.find(draftOf(section.tree)) != nullptr) {
            return invalid(ErrorKind::TreeHeld, "tree {} is held by a draft or a loader",
                           static_cast<std::uint64_t>(section.tree));
        }
    }
    return {};
}

void reportWait(StoreParts& parts, EventKind kind, TimePoint start) {
    if (const Duration waited = parts.options.clock->now() - start;
        waited >= std::chrono::milliseconds(1)) {
        parts.events.push({kind, start, waited});
    }
}

/// Takes the commit lock at a moment when no checkpoint blocks commits.
Result<std::unique_lock<std::mutex>> lockForCommit(StoreParts& parts, TimePoint& waitingSince) {
    std::unique_lock lock(parts.commitMutex);
    while (parts.checkpointer->blocksCommits()) {
        lock.unlock();
        FB_TRY(parts.upkeep->health());
        FB_TRY(parts.upkeep->watch(parts.checkpointer->awaitBlockingCheckpoint()));
        const TimePoint now = parts.options.clock->now();
        parts.events.push({EventKind::WaitedForCheckpoint, waitingSince, now - waitingSince});
        waitingSince = now;
        lock.lock();
    }
    return lock;
}

} // namespace

Store::Store(std::unique_ptr<StoreParts> parts) : parts_(std::move(parts)) {}

Store::~Store() {
    parts_->flushTask.reset();
    parts_->checkpointTask.reset();
    static_cast<void>(checkpoint()); // If it fails, the next opening replays the log.
}

Result<std::unique_ptr<Store>> Store::open(const std::string& directory, const Options& options) {
    FB_TRY(validate(options));
    auto parts = std::make_unique<StoreParts>(options);
    if (const Status opened = parts->open(directory); !opened) {
        if (!parts->mayBeReadDespite(opened.error())) {
            return Failure(opened.error());
        }
        std::unique_ptr<File> lock = std::move(parts->lockFile);
        const bool repaired = parts->recovery.repairedSuperblock;
        parts = std::make_unique<StoreParts>(options);
        parts->lockFile = std::move(lock);
        parts->recovery.repairedSuperblock = repaired;
        FB_TRY(parts->openForReading(directory, opened.error()));
    }
    return std::unique_ptr<Store>(new Store(std::move(parts)));
}

Result<CommitId> Store::submit(const WriteBatch& batch) {
    StoreParts& parts = *parts_;
    if (batch.empty()) { // What its transaction read must still be durable before it is
                         // acknowledged.
        return CommitId{parts.log->lastSequence()};
    }
    FB_TRY(batch.validate());
    FB_TRY(parts.upkeep->admit(batch.memoryBytes()));
    SortedSections sorted = parts.forest->sort(batch);
    std::string record(RecordHeader::bytes, '\0');
    appendCommit(record, batch, sorted);
    const std::uint64_t payloadChecksum = checksum(Bytes(record).substr(RecordHeader::bytes));

    TimePoint start = parts.options.clock->now();
    std::unique_lock lock = FB_TRY(lockForCommit(parts, start));
    FB_TRY(parts.upkeep->health());
    FB_TRY(parts.forest->check(batch));
    FB_TRY(refuseDrafted(*parts.forest->pin().version, batch));
    const std::uint64_t sequence = FB_TRY(parts.upkeep->watch(parts.log->append(
        record, payloadChecksum, parts.options.durability == Durability::Commit)));
    reportWait(parts, EventKind::WaitedForLogWrite, start);
    const bool madeWork = parts.forest->apply(batch, std::move(sorted), sequence);
    lock.unlock();

    if (madeWork) {
        parts.flushTask->wake();
    }
    return CommitId{sequence};
}

Status Store::awaitDurability(CommitId commit) {
    StoreParts& parts = *parts_;
    if (parts.options.durability != Durability::Commit) {
        return {};
    }
    const TimePoint start = parts.options.clock->now();
    FB_TRY(parts.upkeep->watch(parts.log->syncThrough(static_cast<std::uint64_t>(commit))));
    reportWait(parts, EventKind::WaitedForLogSync, start);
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

Status Store::optimize(const Progress& progress) {
    return ft::optimize(*parts_, progress);
}

Result<std::vector<Damage>> Store::verify(const Progress& progress) const {
    std::vector<Damage> found = FB_TRY(ft::verify(*parts_->forest->pin().version, progress));
    found.insert(found.end(), parts_->damagedCopies.begin(), parts_->damagedCopies.end());
    return found;
}

Result<bool> Store::preload(const Progress& progress) const {
    return ft::preload(*parts_->forest->pin().version, options().memoryBytes, progress);
}

Options Store::options() const {
    const std::lock_guard lock(parts_->statedMutex);
    return parts_->stated;
}

Status Store::changeOptions(const Options& options) {
    FB_TRY(validate(options));
    const auto fixedOf = [](const Options& all) {
        return std::tie(all.nodeBytes, all.leafBytes, all.blockBytes, all.fanout, all.directIo,
                        all.flushThreads, all.fileSystem, all.clock, all.scheduler);
    };
    const std::lock_guard lock(parts_->statedMutex);
    if (fixedOf(options) != fixedOf(parts_->stated)) {
        return invalid(ErrorKind::BadOption, "only the memory, compression, durability, checkpoint "
                                             "interval, recovery target, pacing and "
                                             "log limit can change on an open store");
    }
    parts_->stated = options;
    parts_->options.set(options);
    parts_->pool->shrinkCache();
    parts_->flushTask->wake();
    return {};
}

const Recovery& Store::recovery() const {
    return parts_->recovery;
}

Statistics Store::statistics() const {
    StoreParts& parts = *parts_;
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
                       .directIo = parts.data->file().isDirect(),
                       .readWait = parts.pool->readWait(),
                       .loggedBytes = parts.log->writtenBytes(),
                       .reads = parts.data->counts().reads,
                       .writes = parts.data->counts().writes + parts.log->counts().writes,
                       .syncs = parts.data->counts().syncs + parts.log->counts().syncs};
    const VersionPtr version = parts.forest->pin().version;
    for (const auto& [id, tree] : version->trees) {
        figures.bufferedBytes += tree->arena->bytes() + tree->totals().bufferedBytes;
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
