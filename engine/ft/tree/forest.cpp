#include "engine/ft/tree/forest.h"

#include <algorithm>
#include <climits>

namespace fernbench::ft {
namespace {

/// From this many messages on, sorting a section costs less than adding it to the arena.
constexpr std::size_t sortedSectionMessages = 256;
/// Inbox runs are about to be merged, so they are the last that are worth writing.
constexpr unsigned inboxLevel = UINT_MAX;

Blocks sortedBlocks(const WriteBatch::Section& section, std::size_t blockBytes) {
    struct Slot {
        std::uint64_t prefix;
        const Message* message;
    };
    const std::vector<Message> messages = section.messages();
    std::vector<Slot> order;
    order.reserve(messages.size());
    for (const Message& message : messages) {
        order.push_back({keyPrefix(message.key), &message});
    }
    const auto before = [](const Slot& a, const Slot& b) {
        if (a.prefix != b.prefix) {
            return a.prefix < b.prefix;
        }
        const int comparison = a.message->key.compare(b.message->key);
        return comparison != 0 ? comparison < 0 : a.message > b.message; // Newest first.
    };
    if (!std::ranges::is_sorted(order, before)) {
        std::ranges::sort(order, before);
    }

    BlockWriter out(blockBytes);
    MessageFold fold;
    for (auto slot = order.begin(); slot != order.end();) {
        const auto differs = [&](const Slot& other) {
            return other.prefix != slot->prefix || other.message->key != slot->message->key;
        };
        const auto end = std::find_if(slot + 1, order.end(), differs);
        if (end == slot + 1) {
            out.add(*slot->message);
        } else {
            fold.clear();
            std::for_each(slot, end, [&](const Slot& same) { fold.addOlder(*same.message); });
            out.add(fold.message(slot->message->key));
        }
        slot = end;
    }
    return out.take();
}

} // namespace

Forest::Forest(RunPool& pool, EventQueue& events, Pinned start)
    : pool_(pool), options_(pool.options()), events_(events), current_(std::move(start)) {
    for (const auto& tree : current_.version->trees) {
        inboxBytes_ += tree ? rawBytes(tree->inbox) : 0;
    }
}

Forest::Pinned Forest::pin() const {
    const std::lock_guard lock(mutex_);
    return current_;
}

Forest::Sorted Forest::sort(const WriteBatch& batch) const {
    Sorted sorted(batch.sections().size());
    for (std::size_t i = 0; i < sorted.size(); ++i) {
        const WriteBatch::Section& section = batch.sections()[i];
        if (section.count >= sortedSectionMessages ||
            section.encoded.size() >= options_.nodeBytes / 16) {
            sorted[i] = sortedBlocks(section, options_.blockBytes);
        }
    }
    return sorted;
}

Status Forest::check(const WriteBatch& batch) const {
    const VersionPtr version = pin().version;
    for (const WriteBatch::Section& section : batch.sections()) {
        const auto number = static_cast<std::uint32_t>(section.tree);
        if (!section.created) {
            FB_TRY(version->require(section.tree));
        } else if (version->find(section.tree) != nullptr) {
            return invalid("tree {} exists already", number);
        } else if (number >= treeLimit) {
            return invalid("tree ids must be below {}, and {} is not", treeLimit, number);
        }
    }
    return {};
}

void Forest::addRun(Change& change, Blocks blocks) {
    if (RunPtr run = Run::create(pool_, std::move(blocks), change.layout, inboxLevel)) {
        change.runs.insert(change.runs.begin(), std::move(run));
    }
}

void Forest::seal(Change& change) {
    if (change.arena->bytes() > 0) {
        addRun(change, change.arena->toBlocks(options_.blockBytes));
        change.arena = std::make_shared<Arena>(pool_);
    }
}

bool Forest::apply(const WriteBatch& batch, Sorted sorted, std::uint64_t sequence) {
    const VersionPtr version = pin().version;
    const std::uint64_t arenaLimit =
        std::min(options_.nodeBytes / 4, options_.memoryBytes / 8 / (version->trees.size() + 1));
    std::vector<Change> changes;
    for (std::size_t i = 0; i < sorted.size(); ++i) {
        const WriteBatch::Section& section = batch.sections()[i];
        const Tree* tree = version->find(section.tree);
        Change change{section.tree, tree != nullptr ? tree->layout : *section.created,
                      tree != nullptr ? tree->arena : std::make_shared<Arena>(pool_)};
        if (sorted[i].empty()) {
            for (const Message& message : section.messages()) {
                change.arena->add(message, sequence);
            }
        }
        if (!sorted[i].empty() || change.arena->bytes() >= arenaLimit) {
            seal(change);
            addRun(change, std::move(sorted[i]));
        }
        if (tree == nullptr || !change.runs.empty()) {
            changes.push_back(std::move(change));
        }
    }
    publish(changes, sequence);
    return !changes.empty();
}

Forest::Pinned Forest::sealArenas() {
    const Pinned before = pin();
    std::vector<Change> changes;
    for (std::size_t i = 0; i < before.version->trees.size(); ++i) {
        if (const auto& tree = before.version->trees[i]) {
            seal(changes.emplace_back(Change{static_cast<TreeId>(i), tree->layout, tree->arena}));
        }
    }
    return publish(changes, before.sequence);
}

Forest::Pinned Forest::publish(const std::vector<Change>& changes, std::uint64_t sequence) {
    const std::lock_guard lock(mutex_);
    if (!changes.empty()) {
        auto version = std::make_shared<Version>(*current_.version);
        for (const Change& change : changes) {
            Tree tree{change.layout, change.arena, change.runs};
            if (const Tree* old = version->find(change.tree)) {
                tree.inbox.insert(tree.inbox.end(), old->inbox.begin(), old->inbox.end());
                tree.root = old->root;
            } else {
                tree.root = Node::make(newNodeId(), 1, {Child{}}, options_);
            }
            version->set(change.tree, std::move(tree));
            inboxBytes_ += rawBytes(change.runs);
        }
        current_.version = std::move(version);
    }
    current_.sequence = sequence;
    return current_;
}

Result<bool> Forest::flushOnce(bool draining) {
    std::unique_lock lock(mutex_);
    std::optional<FlushJob> job = planFlush(*current_.version, claimed_, options_, draining);
    if (!job) {
        return false;
    }
    claimed_.insert(job->claims.begin(), job->claims.end());
    lock.unlock();

    const TimePoint start = options_.clock->now();
    const Status outcome = executeFlush(*job, pool_);
    const std::uint64_t bytes = rawBytes(job->inputs);
    bool split = false;

    lock.lock();
    if (outcome) {
        auto version = std::make_shared<Version>(*current_.version);
        InstalledFlush installed = installFlush(*version->find(job->tree), *job, options_);
        split = installed.split;
        version->set(job->tree, std::move(installed.tree));
        current_.version = std::move(version); // The job still holds the runs that this drops.
        inboxBytes_ -= job->kind == FlushJob::Kind::Ingest ? bytes : 0;
    }
    for (const std::uint64_t id : job->claims) {
        claimed_.erase(id);
    }
    lock.unlock();

    FB_TRY(outcome);
    const TimePoint end = options_.clock->now();
    events_.push({EventKind::Flushed, start, end - start, job->tree, bytes});
    if (split) {
        events_.push({EventKind::Split, end, {}, job->tree});
    }
    return true;
}

bool Forest::hasFlushUnderWay() const {
    const std::lock_guard lock(mutex_);
    return !claimed_.empty();
}

} // namespace fernbench::ft
