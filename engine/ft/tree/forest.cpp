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
    : pool_(pool), options_(pool.options()), events_(events), current_(std::move(start)) {
    edit([](Version&) {});
}

Forest::Pinned Forest::pin() const {
    const std::lock_guard lock(mutex_);
    return current_;
}

VersionPtr Forest::replaceVersion(const std::function<void(Version&)>& change) {
    auto version = std::make_shared<Version>(*current_.version);
    change(*version);
    std::uint64_t bytes = 0;
    for (const auto& [id, tree] : version->trees) {
        bytes += rawBytes(tree->inbox);
    }
    inboxBytes_ = bytes;
    return std::exchange(current_.version, std::move(version));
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
    if (change.arena->bytes() > 0) {
        addRun(change, change.arena->toBlocks(options_.blockBytes));
        change.arena = std::make_shared<Arena>(pool_);
    }
}

bool Forest::apply(const WriteBatch& batch, SortedSections sorted, std::uint64_t sequence) {
    const auto [version, lastSequence] = pin();
    FB_CHECK(sequence == lastSequence + 1);
    FB_CHECK(sorted.size() == batch.sections().size());
    const std::uint64_t arenaLimit =
        std::min(options_.nodeBytes / 4, options_.memoryBytes / 8 / (version->trees.size() + 1));
    std::vector<Change> changes;
    for (std::size_t i = 0; i < sorted.size(); ++i) {
        const WriteBatch::Section& section = batch.sections()[i];
        const Tree* tree = version->find(section.tree);
        Change change{section.tree, section.fate, tree != nullptr ? tree->layout : section.layout,
                      tree != nullptr ? tree->arena : std::make_shared<Arena>(pool_)};
        const bool isRun = !sorted[i].empty() || !section.erased.empty();
        if (!isRun) {
            for (std::size_t offset = 0; offset < section.encoded.size();) {
                const Message message = section.messageAt(offset);
                change.arena->add(message, sequence);
                offset = section.offsetAfter(message);
            }
        }
        if (isRun || change.arena->bytes() >= arenaLimit) {
            seal(change);
            addRun(change, std::move(sorted[i]), section.erased);
        }
        if (section.fate != Fate::Kept || !change.runs.empty()) {
            changes.push_back(std::move(change));
        }
    }
    publish(changes, sequence);
    return !changes.empty();
}

Forest::Pinned Forest::sealArenas() {
    const Pinned before = pin();
    std::vector<Change> changes;
    for (const auto& [id, tree] : before.version->trees) {
        if (tree->arena->bytes() > 0) {
            seal(changes.emplace_back(Change{id, Fate::Kept, tree->layout, tree->arena}));
        }
    }
    return publish(changes, before.sequence);
}

void Forest::install(const Change& change, Version& version) const {
    const bool swaps = change.fate == Fate::ReplacedByDraft;
    FB_CHECK((version.find(swaps ? draftOf(change.tree) : change.tree) == nullptr) ==
             (change.fate == Fate::Created));
    if (change.fate == Fate::Dropped) {
        version.remove(change.tree);
    } else if (change.fate == Fate::Created) {
        version.set(change.tree, {change.layout, change.arena, change.runs,
                                  Node::make(newId(), 1, {Child{}}, options_)});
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

Forest::Pinned Forest::publish(const std::vector<Change>& changes, std::uint64_t sequence) {
    VersionPtr old;
    const std::lock_guard lock(mutex_);
    if (!changes.empty()) {
        old = replaceVersion([&](Version& version) {
            for (const Change& change : changes) {
                install(change, version);
            }
        });
    }
    current_.sequence = sequence;
    return current_;
}

Result<bool> Forest::flush(const Planner& planner) {
    std::unique_lock lock(mutex_);
    std::optional<FlushJob> job = planner(*current_.version, claimed_);
    if (!job) {
        return false;
    }
    const auto isClaimed = [this](std::uint64_t id) { return claimed_.contains(id); };
    FB_CHECK(std::ranges::none_of(job->claims, isClaimed));
    claimed_.insert(job->claims.begin(), job->claims.end());
    lock.unlock();

    const TimePoint start = options_.clock->now();
    const Status outcome = executeFlush(*job, pool_);
    bool split = false;
    VersionPtr old;

    lock.lock();
    if (const Tree* tree = current_.version->find(job->tree);
        outcome && tree != nullptr && tree->incarnation == job->incarnation) {
        InstalledFlush installed = installFlush(*tree, *job, options_);
        split = installed.split;
        old = replaceVersion(
            [&](Version& version) { version.set(job->tree, std::move(installed.tree)); });
    }
    FB_CHECK(std::ranges::all_of(job->claims, isClaimed));
    for (const std::uint64_t id : job->claims) {
        claimed_.erase(id);
    }
    lock.unlock();
    FB_TRY(outcome);

    const TimePoint end = options_.clock->now();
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
