// A cursor goes one window at a time, merging the runs on the path to the window's leaf. Forward, a
// window is the rest of a leaf. Backward, it holds about a block of each run, and is merged forward
// and then given out from its end.
#include "engine/ft/snapshot.h"
#include "engine/ft/tree/merger.h"
#include "engine/ft/tree/path.h"

namespace fernbench::ft {

class Cursor::Walk {
public:
    Walk(VersionPtr version, std::uint64_t sequence, TreeId tree, KeyRange range,
         Direction direction)
        : version_(std::move(version)), id_(tree), tree_(*version_->find(tree)),
          sequence_(sequence), range_(std::move(range)), direction_(direction),
          isLastWindow_(range_.empty()) {
        if (direction == Direction::Forward && !isLastWindow_) {
            enter(range_.from);
        }
    }

    /// Gives the next entry if it is merged already. That is the way of nearly every one.
    bool takeReady(Bytes& key, Bytes& value) {
        return direction_ == Direction::Forward && merger_ && merger_->takeReady(key, value);
    }

    [[gnu::noinline]] Result<bool> next(Bytes& key, Bytes& value) {
        return direction_ == Direction::Forward ? forward(key, value) : backward(key, value);
    }

private:
    void enter(Bytes from) {
        const Bytes nextLeaf = descend(tree_, from, 1).nextKey;
        isLastWindow_ = nextLeaf.empty() || !range_.endsAfter(nextLeaf);
        end_ = isLastWindow_ ? Bytes(range_.to) : nextLeaf;
        merger_.emplace(Merger::Output::Entries).stopAt(end_);
        bool isSlow = false;
        const auto add = [&](const Run& run, bool isLeaf) {
            merger_->add(run, isLeaf ? ReadPurpose::LeafQuery : ReadPurpose::Query, from);
            isSlow |= !isLeaf && run.slowsReads();
            return true;
        };
        if (tree_.overlay) {
            merger_->add(tree_.overlay->read(from, tree_.overlaySequence), from);
        }
        for (const RunPtr& run : tree_.uncommitted) {
            add(*run, false);
        }
        if (tree_.arena->bytes() > 0) {
            merger_->add(tree_.arena->read(from, sequence_), from);
        }
        visitPath(tree_, from, add);
        if (isSlow) {
            tree_.arena->pool().slowPaths().add(id_, from);
        }
    }

    Result<bool> forward(Bytes& key, Bytes& value) {
        while (merger_) {
            if (Message entry; merger_->next(entry)) {
                key = entry.key;
                value = entry.value;
                return true;
            }
            FB_TRY(merger_->status());
            if (isLastWindow_) {
                merger_.reset();
            } else {
                enter(end_);
            }
        }
        return false;
    }

    Result<std::string> startOfLastWindow() const {
        constexpr int aboutSixtyEntries = 3;
        const Bytes leafKey = lastLeafKeyBefore(tree_, range_.to);
        const std::string inArena = FB_TRY(tree_.arena->keyBefore(range_.to, aboutSixtyEntries));
        const std::string inOverlay =
            tree_.overlay ? FB_TRY(tree_.overlay->keyBefore(range_.to, aboutSixtyEntries)) : "";
        Result<std::string> start =
            std::string(std::max<Bytes>({leafKey, range_.from, inArena, inOverlay}));
        const auto narrow = [&](const Run& run, bool /*isLeaf*/) {
            auto fence = RunReader::fenceBefore(run, range_.to);
            if (start && (!fence || *fence > *start)) {
                start = std::move(fence);
            }
            return start.has_value();
        };
        for (const RunPtr& run : tree_.uncommitted) {
            narrow(*run, false);
        }
        visitPath(tree_, leafKey, narrow);
        return start;
    }

    Status takeLastWindow() {
        std::string start = FB_TRY(startOfLastWindow());
        enter(start);
        BlockWriter out(SIZE_MAX);
        merger_->copyTo(out);
        FB_TRY(merger_->status());
        window_ = out.take();
        left_ = window_.empty() ? 0 : window_.front()->size();
        isLastWindow_ = start == range_.from;
        range_.to = std::move(start);
        return {};
    }

    Result<bool> backward(Bytes& key, Bytes& value) {
        while (status_ && left_ == 0 && !isLastWindow_) {
            status_ = takeLastWindow();
        }
        FB_TRY(status_);
        if (left_ == 0) {
            return false;
        }
        key = window_.front()->keys()[--left_];
        value = window_.front()->values()[left_];
        return true;
    }

    VersionPtr version_;
    TreeId id_;
    const Tree& tree_;
    std::uint64_t sequence_;
    KeyRange range_; ///< Backward, it shrinks from its end.
    Direction direction_;
    bool isLastWindow_;
    Bytes end_; ///< Of the window; empty if it has none.

    std::optional<Merger> merger_;

    Blocks window_;
    std::size_t left_ = 0;
    Status status_;
};

Cursor::Cursor(VersionPtr version, std::uint64_t sequence, TreeId tree, KeyRange range,
               Direction direction)
    : walk_(std::make_unique<Walk>(std::move(version), sequence, tree, std::move(range),
                                   direction)) {}
Cursor::Cursor(Cursor&&) noexcept = default;
Cursor& Cursor::operator=(Cursor&&) noexcept = default;
Cursor::~Cursor() = default;

Result<bool> Cursor::next() {
    if (walk_->takeReady(key_, value_)) [[likely]] {
        return true;
    }
    return walk_->next(key_, value_);
}

} // namespace fernbench::ft
