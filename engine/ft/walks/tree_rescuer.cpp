// It merges the runs above each leaf as a cursor does, but passes over the blocks that cannot be
// read. An entry within such a hole is right only if the hole had no message for its key, which
// the run's filter can show, or if a newer run has the last word on it.
#include "engine/ft/walks/tree_rescuer.h"

#include "engine/ft/tree/merger.h"
#include "engine/ft/tree/path.h"

#include <algorithm>

namespace fernbench::ft {
namespace {

/// Keys for which a run may have messages that cannot be read.
struct Hole {
    std::size_t age = 0; ///< The run's place in the path.
    KeyRange range;
    std::string cause;
    bool hasFilter = true; ///< False once the disk has failed to give it.
};

std::string successorOf(Bytes key) {
    return std::string(key) + '\0';
}

/// Gives the blocks that can be read, and tells of each stretch of keys between them that cannot.
class ForgivingSource final : public BlockSource {
public:
    using OnHole = std::function<void(KeyRange, const Error&)>;

    ForgivingSource(const Run& run, const KeyRange& window, OnHole onHole)
        : run_(run), rest_{std::string(std::max<Bytes>(window.from, run.summary().bounds.low())),
                           successorOf(run.summary().bounds.high())},
          onHole_(std::move(onHole)) {
        if (!window.endsAfter(rest_.to)) {
            rest_.to = window.to;
        }
    }

    Result<BlockPtr> next() override {
        while (!rest_.empty()) {
            // A reader that is under way may have failed on what it read ahead.
            const bool isFresh = !reader_;
            if (isFresh) {
                reader_.emplace(run_, rest_.from, ReadPurpose::Query);
            }
            Result<BlockPtr> block = reader_->next();
            while (block && *block && (*block)->lastKey() < rest_.from) { // A slice that was given.
                block = reader_->next();
            }
            if (block) {
                rest_.from = *block ? successorOf((*block)->lastKey()) : rest_.to;
                return block;
            }
            if (isFresh) {
                skipBlock(block.error());
            }
            reader_.reset();
        }
        return nullptr;
    }

private:
    /// Without the run's index, that is all the rest.
    void skipBlock(const Error& cause) {
        KeyRange lost = rest_;
        if (const BlockPtr index = run_.index().value_or(nullptr)) {
            if (const std::size_t block = index->lowerBound(lost.from); block < index->size()) {
                lost.to = std::min(lost.to, successorOf(index->keys()[block]));
            }
        }
        rest_.from = lost.to;
        const Run::Summary& summary = run_.summary();
        if (run_.loss() != nullptr || summary.messages > 2 || !summary.bounds.areExact()) {
            onHole_(std::move(lost), cause);
            return;
        }
        for (const Bytes key : {summary.bounds.low(), summary.bounds.high()}) {
            if (lost.contains(key)) { // Its node names all its keys.
                onHole_({std::string(key), successorOf(key)}, cause);
            }
        }
    }

    const Run& run_;
    KeyRange rest_;
    OnHole onHole_;
    std::optional<RunReader> reader_;
};

class TreeRescuer {
public:
    TreeRescuer(const Tree& tree, bool keepsDoubtful, const DamagedStore::Visit& visit)
        : tree_(tree), keepsDoubtful_(keepsDoubtful), visit_(visit) {}

    Result<SalvagedTree> run(const Progress& progress) {
        const auto leaves = static_cast<double>(tree_.totals().leaves);
        double done = 0;
        KeyRange window;
        do {
            window.from = window.to;
            window.to = descend(tree_, window.from, 1).nextKey;
            FB_TRY(readWindow(window, partOf(progress, done / leaves, (done + 1) / leaves)));
            ++done;
        } while (!window.to.empty());
        return std::move(result_);
    }

private:
    void addRun(Merger& merger, const Run& run, const KeyRange& window) {
        const Run::Summary& summary = run.summary();
        const auto onHole = [this, age = path_.size(), hidden = merger.erased().within(window)](
                                KeyRange range, const Error& cause) {
            const KeyRange* erased = hidden.find(range.from);
            if (erased == nullptr || (!erased->to.empty() && erased->to < range.to)) {
                holes_.push_back({age, std::move(range), cause.message});
            }
        };
        path_.push_back(&run);
        if (summary.messages > 0) {
            merger.add(std::make_unique<ForgivingSource>(run, window, onHole), window.from);
        }
        if (const RunPtr deletes = Run::create(run.pool(), {}, {}, 0, summary.erased)) {
            merger.add(*deletes, ReadPurpose::Query);
        }
    }

    Status readWindow(const KeyRange& window, const Progress& progress) {
        constexpr std::uint64_t entriesPerReport = 4096;
        Merger merger(Merger::Output::Entries);
        merger.stopAt(window.to);
        path_.clear();
        visitPath(tree_, window.from, [&](const Run& run, bool /*isLeaf*/) {
            addRun(merger, run, window);
            return true;
        });
        std::uint64_t seen = 0;
        for (Message entry; merger.next(entry);) {
            FB_TRY(take(entry));
            FB_TRY(++seen % entriesPerReport == 0 ? report(progress, 0) : Status());
        }
        FB_TRY(merger.status());
        if (!holes_.empty()) {
            beginLoss(holes_.front().cause);
            holes_.clear();
        }
        return report(progress, 1);
    }

    // A merger reads each source beyond a key before it gives that, so the key's holes are known.
    Status take(const Message& entry) {
        bool isInHole = false;
        std::erase_if(holes_, [&](const Hole& hole) {
            if (hole.range.from <= entry.key) {
                beginLoss(hole.cause);
            }
            isInHole = isInHole || hole.range.contains(entry.key);
            return !hole.range.endsAfter(entry.key);
        });
        if (isInHole && !isCertain(entry.key)) {
            ++result_.doubtful;
            if (!keepsDoubtful_) {
                return {};
            }
        }
        if (Status visited = visit_(entry.key, entry.value); !visited) {
            if (visited.error().code != ErrorCode::Damaged) {
                return visited;
            }
            beginLoss(visited.error().message);
            return {};
        }
        ++result_.entries;
        if (!isInHole) {
            if (std::exchange(isLosing_, false)) {
                result_.lost.back().before = entry.key;
            }
            lastSound_ = entry.key;
        }
        return {};
    }

    void beginLoss(const std::string& cause) {
        if (!std::exchange(isLosing_, true)) {
            result_.lost.push_back({lastSound_, std::nullopt, cause});
        }
    }

    bool isCertain(Bytes key) {
        MessageFold fold;
        PointRead read(tree_.arena->pool(), key, fold);
        std::size_t newest = path_.size();
        for (Hole& hole : holes_) {
            if (hole.age < newest && hole.range.contains(key)) {
                const Result<bool> passes =
                    hole.hasFilter ? read.mayBeIn(*path_[hole.age], false) : Result<bool>(true);
                hole.hasFilter = hole.hasFilter && passes.has_value();
                newest = passes.value_or(true) ? hole.age : newest;
            }
        }
        if (newest == path_.size()) {
            return true;
        }
        for (const Run* run : std::span(path_).first(newest)) {
            if (!read.search(*run, false)) {
                return false;
            }
            if (fold.isFinal() || run->summary().erased.find(key) != nullptr) {
                return true;
            }
        }
        return false;
    }

    const Tree& tree_;
    bool keepsDoubtful_;
    const DamagedStore::Visit& visit_;
    std::vector<const Run*> path_; ///< Of the window, newest first.
    std::vector<Hole> holes_;      ///< Those of the window that are not yet passed.
    /// The last key that was saved and that lies in no hole.
    std::optional<std::string> lastSound_;
    bool isLosing_ = false; ///< Whether the last lost range is still open.
    SalvagedTree result_;
};

} // namespace

Result<SalvagedTree> rescueTree(const Tree& tree, bool keepsDoubtful,
                                const DamagedStore::Visit& visit, const Progress& progress) {
    return TreeRescuer(tree, keepsDoubtful, visit).run(progress);
}

} // namespace fernbench::ft
