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
    for (const auto& tree : version.trees) {
        if (tree) {
            std::ranges::for_each(tree->inbox, onRun);
            walk(*tree->root, onRun, onNode);
        }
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

Result<std::vector<RunPtr>> readRuns(ByteReader& in, RunPool& pool) {
    std::vector<RunPtr> runs;
    for (std::uint64_t left = in.varint(); left > 0; --left) {
        runs.push_back(FB_TRY(Run::readReference(pool, in)));
    }
    return runs;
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

/// A root has no parent to tell its height.
Result<NodePtr> readNode(const Location& location, std::optional<std::uint64_t> expectedHeight,
                         RunPool& pool) {
    ExtentPtr extent = FB_TRY(pool.file().claim({location.offset, location.length}));
    const DataFile::Chunk chunk = FB_TRY(pool.file().readVerified(location));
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
        child.buffer = FB_TRY(readRuns(in, pool));
        if (height > 1) {
            child.node = FB_TRY(readNode(Location::read(in), height - 1, pool));
        } else if (const auto leaf = FB_TRY(readRuns(in, pool)); !leaf.empty()) {
            child.leaf = leaf.front();
        }
    }
    if (!in.ok() || !in.atEnd()) {
        return malformed(location);
    }
    NodePtr node =
        Node::make(newNodeId(), static_cast<unsigned>(height), std::move(children), pool.options());
    node->extent = std::move(extent);
    node->location = location;
    return node;
}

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
    for (const auto& tree : version.trees) {
        appendVarint(out, tree ? 1 : 0);
        if (tree) {
            appendLayout(out, tree->layout);
            FB_TRY(appendRuns(out, tree->inbox));
            FB_TRY(writeNode(*tree->root, pool)).appendTo(out);
        }
    }
    const ExtentPtr extent = FB_TRY(pool.file().write(out));
    return hold(version, {extent->range().offset, out.size(), checksum(out)}, extent);
}

Result<LoadedVersion> readVersion(const Location& directory, RunPool& pool) {
    auto version = std::make_shared<Version>();
    if (directory.length == 0) {
        return LoadedVersion{version};
    }
    const ExtentPtr extent = FB_TRY(pool.file().claim({directory.offset, directory.length}));
    const DataFile::Chunk chunk = FB_TRY(pool.file().readVerified(directory));
    ByteReader in(chunk.bytes);
    const std::uint64_t count = std::min<std::uint64_t>(in.varint(), treeLimit);
    for (std::uint64_t id = 0; id < count; ++id) {
        if (in.varint() != 0) {
            Tree tree{readLayout(in), std::make_shared<Arena>(pool)};
            tree.inbox = FB_TRY(readRuns(in, pool));
            tree.root = FB_TRY(readNode(Location::read(in), std::nullopt, pool));
            version->set(static_cast<TreeId>(id), std::move(tree));
        }
    }
    if (!in.ok() || !in.atEnd()) {
        return malformed(directory);
    }
    return LoadedVersion{version, hold(*version, directory, extent)};
}

} // namespace fernbench::ft
