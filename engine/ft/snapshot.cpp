#include "engine/ft/snapshot.h"

#include "engine/ft/tree/merger.h"
#include "engine/ft/tree/node.h"

#include <algorithm>

namespace fernbench::ft {
namespace {

/// Visits the runs that may hold `key`, newest first, until `visit` returns false.
template <typename Visit>
void visitPath(const Tree& tree, Bytes key, const Visit& visit) {
    const auto visitAll = [&](const std::vector<RunPtr>& runs) {
        return std::ranges::all_of(runs, [&](const RunPtr& run) { return visit(*run); });
    };
    bool more = visitAll(tree.inbox);
    for (const Node* node = tree.root.get(); more && node != nullptr;) {
        const Child& child = node->children[node->childFor(key)];
        more = visitAll(child.buffer) && (!child.leaf || visit(*child.leaf));
        node = child.node.get();
    }
}

/// The least key of the leaf after the one that `key` belongs to; null for the last leaf.
const std::string* nextLeafKey(const Tree& tree, Bytes key) {
    const std::string* next = nullptr;
    for (const Node* node = tree.root.get(); node != nullptr;) {
        const std::size_t child = node->childFor(key);
        if (child + 1 < node->children.size()) {
            next = &node->children[child + 1].lowKey;
        }
        node = node->children[child].node.get();
    }
    return next;
}

} // namespace

/// Goes one leaf's range at a time, merging the runs on the path to that leaf.
struct Cursor::Walk {
    VersionPtr version;
    const Tree* tree = nullptr;
    std::uint64_t sequence = 0;
    const std::string* end = nullptr;
    std::uint64_t endPrefix = 0;
    std::optional<Merger> merger;

    void enter(Bytes from) {
        end = nextLeafKey(*tree, from);
        endPrefix = end != nullptr ? keyPrefix(*end) : UINT64_MAX;
        merger.emplace();
        if (tree->arena->bytes() > 0) {
            merger->add(tree->arena->read(from, sequence), from);
        }
        visitPath(*tree, from, [&](const Run& run) {
            if (run.summary().lastKey >= from && isBeforeEnd(run.summary().firstKey)) {
                merger->add(std::make_unique<RunReader>(run, from, ReadPurpose::Query), from);
            }
            return true;
        });
    }

    bool isBeforeEnd(Bytes key) const {
        return keyPrefix(key) < endPrefix || end == nullptr || key < *end;
    }
};

Cursor::Cursor(std::unique_ptr<Walk> walk) : walk_(std::move(walk)) {}
Cursor::Cursor(Cursor&&) noexcept = default;
Cursor& Cursor::operator=(Cursor&&) noexcept = default;
Cursor::~Cursor() = default;

Result<bool> Cursor::next() {
    while (true) {
        Merger& merger = *walk_->merger;
        while (merger.next() && walk_->isBeforeEnd(merger.message().key)) {
            if (const auto value = valueAtBottom(merger.message())) {
                key_ = merger.message().key;
                value_ = *value;
                return true;
            }
        }
        FB_TRY(merger.status());
        if (walk_->end == nullptr) {
            return false;
        }
        walk_->enter(*walk_->end);
    }
}

bool Snapshot::hasTree(TreeId tree) const {
    return version_->find(tree) != nullptr;
}

Result<std::optional<std::string>> Snapshot::get(TreeId tree, Bytes key,
                                                 WriteBatch* pending) const {
    const Tree& found = *FB_TRY(version_->require(tree));
    MessageFold fold;
    if (pending != nullptr) {
        pending->foldInto(fold, tree, key);
    }
    found.arena->lookUp(key, sequence_, fold);
    const std::uint64_t keyHash = checksum(key);
    Status status;
    visitPath(found, key, [&](const Run& run) {
        if (!fold.isFinal()) {
            status = RunReader::lookUp(run, key, keyHash, fold);
        }
        return status && !fold.isFinal();
    });
    FB_TRY(status);
    return fold.takeValue();
}

Result<Cursor> Snapshot::scan(TreeId tree, Bytes from) const {
    auto walk = std::make_unique<Cursor::Walk>();
    walk->version = version_;
    walk->tree = FB_TRY(version_->require(tree));
    walk->sequence = sequence_;
    walk->enter(from);
    return Cursor(std::move(walk));
}

Result<std::string> Snapshot::keyCeiling(TreeId tree) const {
    const Tree& found = *FB_TRY(version_->require(tree));
    const Node* node = found.root.get();
    while (node->height > 1) {
        node = node->children.back().node.get();
    }
    const Bytes lastLeaf = node->children.back().lowKey;
    Bytes ceiling = std::max(lastLeaf, found.arena->lastKey());
    visitPath(found, lastLeaf, [&](const Run& run) {
        ceiling = std::max<Bytes>(ceiling, run.summary().lastKey);
        return true;
    });
    return std::string(ceiling);
}

} // namespace fernbench::ft
