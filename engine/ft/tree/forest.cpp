#include "engine/ft/tree/forest.h"

#include "engine/ft/tree/sorting.h"

#include <algorithm>

namespace fernbench::ft {
namespace {

using Fate = WriteBatch::Fate;

/// From this many messages on, sorting a section costs less than adding it to the arena.
constexpr std::size_t sortedSectionMessages = 256;

} // namespace

Forest::Forest(RunPool& pool, EventQueue& events, Pinned start)
    : pool_(pool), options_(pool.options()), events_(events), version_(std::move(start.version)),
      sequence_(start.sequence) {
    edit([](Version&) {});
}

Forest::Pinned Forest::pin() const {
    struct alignas(128) Reference {
        VersionPtr version;
    };
    auto& stripe = readers_.nearest();
    const std::lock_guard lock(stripe.mutex);
    if (!stripe.own) {
        stripe.own = {std::make_shared<const Reference>(Reference{version_}), version_.get()};
    }
    return {stripe.own, sequence_};
}

VersionPtr Forest::replaceVersion(const std::function<void(Version&)>& change,
                                  std::optional<std::uint64_t> sequence) {
    auto version = std::make_shared<Version>(*version_);
    change(*version);
    inboxBytes_ = version->trees.inboxBytes();
    const std::lock_guard lock(readers_);
    for (auto& stripe : readers_.stripes()) {
        stripe.own.reset();
    }
    if (sequence) {
        sequence_ = *sequence;
    }
    return std::exchange(version_, std::move(version));
}

void Forest::edit(const std::function<void(Version&)>& change) {
    std::unique_lock lock(mutex_);
    const VersionPtr old = replaceVersion(change);
    lock.unlock();
}

SortedSections Forest::sort(const WriteBatch& batch) const {
    SortedSections sorted(batch.sections().size());
    for (std::size_t i = 0; i < sorted.size(); ++i) {
        const WriteBatch::Section& section = batch.sections()[i];
        if (section.count >= sortedSectionMessages ||
            section.encoded.size() >= options_.nodeBytes / 16 || !section.erased.empty()) {
            sorted[i] = sortedBlocks(section, options_.blockBytes);
        }
    }
    return sorted;
}

Status Forest::check(const WriteBatch& batch) const {
    const VersionPtr version = pin().version;
    for (const WriteBatch::Section& section : batch.sections()) {
        if (section.fate != Fate::Created) {
            FB_TRY(version->require(section.fate == Fate::ReplacedByDraft ? draftOf(section.tree)
                                                                          : section.tree));
        } else if (version->find(section.tree) != nullptr) {
            return invalid(ErrorKind::TreeExists, "tree {} exists already",
                           static_cast<std::uint64_t>(section.tree));
        }
    }
    return {};
}

void Forest::addRun(Change& change, Blocks blocks, const KeyRanges& erased) {
    if (RunPtr run = Run::create(pool_, std::move(blocks), change.layout, inboxLevel, erased)) {
        change.runs.insert(change.runs.begin(), std::move(run));
    }
}

void Forest::seal(Change& change) {
    if (const std::uint64_t bytes = change.arena->bytes(); bytes > 0) {
        if (change.fate == Fate::Kept || change.fate == Fate::Created) {
            addRun(change, change.arena->toBlocks(options_.blockBytes));
        }
        filling_.erase(change.tree);
        arenaBytes_ -= bytes;
        const std::lock_guard lock(mutex_);
        sealed_.push_back({change.arena, bytes + sizeof(SkipList)});
        sealedBytes_ += sealed_.back().bytes;
        change.arena = std::make_shared<Arena>(pool_);
    }
}

void Forest::sealOthers(const Version& version, std::vector<Change>& changes) {
    std::set<TreeId> others = filling_;
    for (const Change& change : changes) {
        others.erase(change.tree);
    }
    for (const TreeId id : others) {
        const Tree& tree = *version.find(id);
        seal(changes.emplace_back(Change{id, Fate::Kept, tree.layout, tree.arena}));
    }
}

bool Forest::freezeOldArena() {
    std::shared_ptr<Arena> kept;
    const auto isDue = [this] { return sealedBytes_ > options_.memoryBytes / 16; };
    if (isDue()) {
        const std::lock_guard lock(mutex_);
        for (; !kept && sealed_.size() > 1 && isDue(); sealed_.pop_front()) {
            kept = sealed_.front().arena.lock();
            sealedBytes_ -= sealed_.front().bytes;
        }
    }
    if (kept) {
        kept->freeze();
    }
    return kept != nullptr;
}

bool Forest::apply(const WriteBatch& batch, SortedSections sorted, std::uint64_t sequence) {
    const auto [version, lastSequence] = pin();
    FB_CHECK(sequence > lastSequence);
    FB_CHECK(sorted.size() == batch.sections().size());
    // Of many trees, few are busy at a time. If more are, the limit on all arenas is met.
    constexpr std::size_t busyTrees = 16;
    const std::uint64_t allArenasLimit = options_.memoryBytes / 8;
    const std::uint64_t arenaLimit = std::min(
        options_.nodeBytes / 4, allArenasLimit / (std::min(version->trees.size(), busyTrees) + 1));
    std::vector<Change> changes;
    for (std::size_t i = 0; i < sorted.size(); ++i) {
        const WriteBatch::Section& section = batch.sections()[i];
        const Tree* tree = version->find(section.tree);
        Change change{section.tree, section.fate, tree != nullptr ? tree->layout : section.layout,
                      tree != nullptr ? tree->arena : std::make_shared<Arena>(pool_)};
        const bool isRun = !sorted[i].empty() || !section.erased.empty();
        if (!isRun && section.count > 0) {
            const std::uint64_t before = change.arena->bytes();
            for (std::size_t offset = 0; offset < section.encoded.size();) {
                const Message message = section.messageAt(offset);
                change.arena->add(message, sequence);
                offset = section.offsetAfter(message);
            }
            arenaBytes_ += change.arena->bytes() - before;
            if (before == 0) {
                filling_.insert(section.tree);
            }
        }
        const bool isGone = section.fate == Fate::Dropped || section.fate == Fate::ReplacedByDraft;
        if (isRun || isGone || change.arena->bytes() >= arenaLimit || change.arena->slowsReads()) {
            seal(change);
            addRun(change, std::move(sorted[i]), section.erased);
        }
        if (section.fate != Fate::Kept || !change.runs.empty()) {
            changes.push_back(std::move(change));
        }
    }
    if (arenaBytes_ > allArenasLimit) {
        sealOthers(*version, changes);
    }
    publish(changes, sequence);
    return !changes.empty();
}

Forest::Pinned Forest::sealArenas() {
    const Pinned before = pin();
    std::vector<Change> changes;
    sealOthers(*before.version, changes);
    publish(changes, before.sequence);
    return pin();
}

void Forest::install(const Change& change, Version& version) const {
    const bool swaps = change.fate == Fate::ReplacedByDraft;
    FB_CHECK((version.find(swaps ? draftOf(change.tree) : change.tree) == nullptr) ==
             (change.fate == Fate::Created));
    if (change.fate == Fate::Dropped) {
        version.remove(change.tree);
    } else if (change.fate == Fate::Created) {
        version.set(change.tree, {change.layout, change.arena, change.runs,
                                  Node::make(newId(), 1, {Child{}}, pool_)});
    } else if (swaps) {
        version.set(change.tree, *version.find(draftOf(change.tree)));
        version.remove(draftOf(change.tree));
    } else {
        Tree tree = *version.find(change.tree);
        tree.arena = change.arena;
        tree.inbox.insert(tree.inbox.begin(), change.runs.begin(), change.runs.end());
        version.set(change.tree, std::move(tree));
    }
}

void Forest::publish(const std::vector<Change>& changes, std::uint64_t sequence) {
    if (changes.empty()) {
        sequence_ = sequence;
        return;
    }
    VersionPtr old;
    const std::lock_guard lock(mutex_);
    const auto installAll = [&](Version& version) {
        for (const Change& change : changes) {
            install(change, version);
        }
    };
    old = replaceVersion(installAll, sequence);
}

Result<bool> Forest::flush(const Planner& planner) {
    std::unique_lock lock(mutex_);
    std::optional<FlushJob> job = planner(*version_, claimed_);
    if (!job) {
        return false;
    }
    const auto isClaimed = [this](std::uint64_t id) { return claimed_.contains(id); };
    FB_CHECK(std::ranges::none_of(job->claims, isClaimed));
    claimed_.insert(job->claims.begin(), job->claims.end());
    lock.unlock();

    const TimePoint start = options_.clock->now();
    const Result<bool> outcome = executeFlush(*job, pool_);
    bool split = false;
    VersionPtr old;

    lock.lock();
    if (const Tree* tree = version_->find(job->tree);
        outcome.value_or(false) && tree != nullptr && tree->incarnation == job->incarnation) {
        InstalledFlush installed = installFlush(*tree, *job, pool_);
        split = installed.split;
        old = replaceVersion(
            [&](Version& version) { version.set(job->tree, std::move(installed.tree)); });
    }
    FB_CHECK(std::ranges::all_of(job->claims, isClaimed));
    for (const std::uint64_t id : job->claims) {
        claimed_.erase(id);
    }
    lock.unlock();
    if (!FB_TRY(outcome)) {
        return false;
    }

    const TimePoint end = options_.clock->now();
    pool_.addUpkeepTime(job->isForReads ? Duration(0) : end - start);
    const TreeId tree{static_cast<std::uint64_t>(job->tree) % treeLimit};
    const bool joined = job->kind == FlushJob::Kind::Join;
    events_.push({joined ? EventKind::Joined : EventKind::Flushed, start, end - start, tree,
                  rawBytes(job->inputs)});
    if (split) {
        events_.push({EventKind::Split, end, {}, tree});
    }
    return true;
}

bool Forest::hasFlushUnderWay() const {
    const std::lock_guard lock(mutex_);
    return !claimed_.empty();
}

} // namespace fernbench::ft
