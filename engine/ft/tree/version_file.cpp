#include "engine/ft/tree/version_file.h"

#include <algorithm>

namespace fernbench::ft {
namespace {

constexpr std::uint64_t heightLimit = 64;

template <typename OnRun, typename OnNode>
void walk(const Node& node, const OnRun& onRun, const OnNode& onNode) {
    onNode(node);
    for (const Child& child : node.children) {
        std::ranges::for_each(child.buffer, onRun);
        if (child.node) {
            walk(*child.node, onRun, onNode);
        } else if (child.leaf) {
            onRun(child.leaf);
        }
    }
}

template <typename OnRun, typename OnNode>
void walk(const Version& version, const OnRun& onRun, const OnNode& onNode) {
    for (const auto& [id, tree] : version.trees) {
        std::ranges::for_each(tree->inbox, onRun);
        walk(*tree->root, onRun, onNode);
    }
}

StoredVersion hold(const Version& version, const Location& directory, ExtentPtr directoryExtent) {
    StoredVersion stored{directory, {std::move(directoryExtent)}};
    walk(
        version, [&](const RunPtr& run) { stored.extents.push_back(run->extent()); },
        [&](const Node& node) { stored.extents.push_back(node.extent); });
    return stored;
}

Status appendRuns(std::string& out, const std::vector<RunPtr>& runs) {
    appendVarint(out, runs.size());
    for (const RunPtr& run : runs) {
        FB_TRY(run->write());
        run->appendReference(out);
    }
    return {};
}

Result<Location> writeNode(const Node& node, RunPool& pool) {
    if (node.extent) {
        return node.location;
    }
    std::string out;
    appendVarint(out, node.height);
    appendVarint(out, node.children.size());
    for (const Child& child : node.children) {
        appendSized(out, child.lowKey);
        FB_TRY(appendRuns(out, child.buffer));
        if (child.node) {
            FB_TRY(writeNode(*child.node, pool)).appendTo(out);
        } else {
            FB_TRY(appendRuns(out, std::vector<RunPtr>(child.leaf ? 1 : 0, child.leaf)));
        }
    }
    node.extent = FB_TRY(pool.file().write(out));
    node.location = {node.extent->range().offset, out.size(), checksum(out)};
    return node.location;
}

Failure malformed(const Location& location) {
    return fail(ErrorCode::Damaged, "the record at offset {} of the data file is malformed",
                location.offset);
}

/// No extent may be used twice, except that a draft shares runs and nodes with its original.
class TreeReader {
public:
    TreeReader(RunPool& pool, BadNode badNode) : pool_(pool), badNode_(badNode) {}

    Result<Tree> readTree(ByteReader& in, TreeId id) {
        mayShare_ = isDraft(id);
        Tree tree{readLayout(in), std::make_shared<Arena>(pool_)};
        tree.inbox = FB_TRY(readRuns(in));
        tree.root = FB_TRY(readSubtree(Location::read(in), std::nullopt, ""));
        return tree;
    }

private:
    Result<std::vector<RunPtr>> readRuns(ByteReader& in) {
        std::vector<RunPtr> runs;
        for (std::uint64_t left = in.varint(); left > 0; --left) {
            runs.push_back(FB_TRY(Run::readReference(pool_, in, runs_, mayShare_)));
        }
        return runs;
    }

    /// A root has no parent to tell its height.
    Result<NodePtr> readSubtree(const Location& location, std::optional<std::uint64_t> height,
                                const std::string& lowKey) {
        Result<NodePtr> read = readNode(location, height);
        if (read || badNode_ == BadNode::Fails) {
            return read;
        }
        Child child{.lowKey = lowKey, .leaf = Run::lost(pool_, lowKey, read.error())};
        for (unsigned level = 1; level <= height.value_or(1); ++level) {
            NodePtr node = Node::make(newId(), level, {child}, pool_.options());
            child = {.lowKey = lowKey, .node = std::move(node)};
        }
        return child.node;
    }

    Result<NodePtr> readNode(const Location& location,
                             std::optional<std::uint64_t> expectedHeight) {
        if (NodePtr known = nodes_[location.offset];
            known && mayShare_ && known->location.checksum == location.checksum &&
            known->height == expectedHeight.value_or(known->height)) {
            return known;
        }
        ExtentPtr extent = FB_TRY(pool_.file().claim({location.offset, location.length}));
        const DataFile::Chunk chunk = FB_TRY(pool_.file().readVerified(location));
        ByteReader in(chunk.bytes);
        const std::uint64_t height = in.varint();
        const std::uint64_t count = in.varint();
        if (height == 0 || height > heightLimit || height != expectedHeight.value_or(height) ||
            count == 0 || count > in.rest().size()) {
            return malformed(location);
        }
        std::vector<Child> children(count);
        for (Child& child : children) {
            child.lowKey = in.sized();
            child.buffer = FB_TRY(readRuns(in));
            if (height > 1) {
                child.node = FB_TRY(readSubtree(Location::read(in), height - 1, child.lowKey));
            } else if (const auto leaf = FB_TRY(readRuns(in)); !leaf.empty()) {
                child.leaf = leaf.front();
            }
        }
        if (!in.ok() || !in.atEnd()) {
            return malformed(location);
        }
        const NodePtr node = Node::make(newId(), static_cast<unsigned>(height), std::move(children),
                                        pool_.options());
        node->extent = std::move(extent);
        node->location = location;
        return nodes_[location.offset] = node;
    }

    RunPool& pool_;
    BadNode badNode_;
    bool mayShare_ = false;
    Run::Known runs_;
    std::unordered_map<std::uint64_t, NodePtr> nodes_;
};

} // namespace

std::vector<RunPtr> dirtyRuns(const Version& version) {
    std::vector<RunPtr> runs;
    const auto collect = [&](const RunPtr& run) {
        if (!run->isWritten()) {
            runs.push_back(run);
        }
    };
    walk(version, collect, [](const Node&) {});
    return runs;
}

Result<StoredVersion> writeVersion(const Version& version, RunPool& pool) {
    std::string out;
    appendVarint(out, version.trees.size());
    for (const auto& [id, tree] : version.trees) {
        FB_CHECK(tree->uncommitted.empty());
        appendVarint(out, static_cast<std::uint64_t>(id));
        appendLayout(out, tree->layout);
        FB_TRY(appendRuns(out, tree->inbox));
        FB_TRY(writeNode(*tree->root, pool)).appendTo(out);
    }
    const ExtentPtr extent = FB_TRY(pool.file().write(out));
    return hold(version, {extent->range().offset, out.size(), checksum(out)}, extent);
}

Result<LoadedVersion> readVersion(const Location& directory, RunPool& pool, BadNode badNode) {
    auto version = std::make_shared<Version>();
    if (directory.length == 0) {
        return LoadedVersion{version};
    }
    const ExtentPtr extent = FB_TRY(pool.file().claim({directory.offset, directory.length}));
    const DataFile::Chunk chunk =
        FB_TRY(within("the list of trees", pool.file().readVerified(directory)));
    ByteReader in(chunk.bytes);
    TreeReader reader(pool, badNode);
    for (std::uint64_t left = in.varint(); left > 0; --left) {
        const TreeId id{in.varint()};
        version->set(
            id, FB_TRY(within(fmt::format("the nodes of tree {}", static_cast<std::uint64_t>(id)),
                              reader.readTree(in, id))));
    }
    if (!in.ok() || !in.atEnd()) {
        return malformed(directory);
    }
    return LoadedVersion{version, hold(*version, directory, extent)};
}

} // namespace fernbench::ft
