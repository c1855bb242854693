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

StoredVersion hold(const Version& version, StoredVersion stored) {
    walk(
        version, [&](const RunPtr& run) { stored.extents.push_back(run->extent()); },
        [&](const Node& node) { stored.extents.push_back(node.extent); });
    return stored;
}

/// From the start of a record to that of its second copy.
std::uint64_t distanceToCopy(std::uint64_t length) {
    return (length + pageBytes - 1) / pageBytes * pageBytes;
}

Result<ExtentPtr> writeTwice(const std::string& record, RunPool& pool) {
    std::string both = record;
    both.resize(distanceToCopy(record.size()));
    return pool.file().write(both.append(record));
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
    node.extent = FB_TRY(writeTwice(out, pool));
    node.location = {node.extent->range().offset, out.size(), checksum(out)};
    return node.location;
}

Failure malformed(const Location& location) {
    return fail(ErrorCode::Damaged, "the record at offset {} of the data file is malformed",
                location.offset);
}

/// Reads nodes and the list of trees, each from whichever copy is whole.
class RecordReader {
public:
    struct Record {
        DataFile::Chunk chunk;
        /// Null unless both copies are whole.
        ExtentPtr extent;
        /// Of the copy that was not used.
        std::optional<Error> damage;
    };

    RecordReader(DataFile& file, bool isDoubled, BadNode badNode)
        : file_(file), isDoubled_(isDoubled), badNode_(badNode) {}

    Result<Record> read(const Location& location) {
        const Location copy{location.offset + distanceToCopy(location.length), location.length,
                            location.checksum};
        const Range both{location.offset, copy.offset + copy.length - location.offset};
        const ExtentPtr extent = isDoubled_ ? file_.claim(both).value_or(nullptr) : nullptr;
        claimed.push_back(extent ? extent
                                 : FB_TRY(file_.claim({location.offset, location.length})));
        if (!isDoubled_) {
            return Record{FB_TRY(file_.readVerified(location))};
        }
        Result<DataFile::Chunk> chunk = file_.read(both);
        if (chunk) {
            const Bytes second = chunk->bytes.substr(copy.offset - location.offset);
            if (chunk->bytes.starts_with(second) && copy.verify(second)) {
                chunk->bytes = second;
                return Record{*std::move(chunk), extent};
            }
        }
        Result<DataFile::Chunk> first = file_.readVerified(location);
        Result<DataFile::Chunk> second = file_.readVerified(copy);
        if (!first && !second) {
            return Failure(first.error());
        }
        // A fault that belongs to neither copy is the disk's, which then is not fit for writing.
        if (!chunk && first && second && badNode_ == BadNode::Fails) {
            return Failure(chunk.error());
        }
        if (!first) {
            return Record{*std::move(second), nullptr, first.error()};
        }
        return second ? Record{*std::move(first), extent}
                      : Record{*std::move(first), nullptr, second.error()};
    }

    /// The extents of all that it has read.
    std::vector<ExtentPtr> claimed;

private:
    DataFile& file_;
    bool isDoubled_;
    BadNode badNode_;
};

Damage damagedCopy(TreeId tree, std::string_view what, const Error& error) {
    return {.tree = tree,
            .cause = fmt::format("one copy of {}, which loses nothing and which opening the store "
                                 "for writing mends: {}",
                                 what, error.message)};
}

/// No extent may be used twice, except that a draft shares runs and nodes with its original.
class TreeReader {
public:
    TreeReader(RunPool& pool, RecordReader& records, BadNode badNode, std::vector<Damage>& damage)
        : pool_(pool), records_(records), badNode_(badNode), damage_(damage) {}

    Result<Tree> readTree(ByteReader& in, TreeId id) {
        tree_ = id;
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
            NodePtr node = Node::make(newId(), level, {child}, pool_);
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
        RecordReader::Record record = FB_TRY(records_.read(location));
        if (record.damage) {
            damage_.push_back(damagedCopy(tree_, "a node", *record.damage));
        }
        ByteReader in(record.chunk.bytes);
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
                if (!child.node->extent) { // It will move, so this node must be written again too.
                    record.extent = nullptr;
                }
            } else if (const auto leaf = FB_TRY(readRuns(in)); !leaf.empty()) {
                child.leaf = leaf.front();
            }
        }
        if (!in.ok() || !in.atEnd()) {
            return malformed(location);
        }
        const NodePtr node =
            Node::make(newId(), static_cast<unsigned>(height), std::move(children), pool_);
        node->extent = std::move(record.extent);
        node->location = location;
        return nodes_[location.offset] = node;
    }

    RunPool& pool_;
    RecordReader& records_;
    BadNode badNode_;
    std::vector<Damage>& damage_;
    TreeId tree_{};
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
    const ExtentPtr extent = FB_TRY(writeTwice(out, pool));
    const Location directory{extent->range().offset, out.size(), checksum(out)};
    return hold(version, {{directory, true}, {extent}});
}

Result<LoadedVersion> readVersion(const DirectoryLocation& directory, RunPool& pool,
                                  BadNode badNode) {
    auto version = std::make_shared<Version>();
    if (directory.length == 0) {
        return LoadedVersion{version};
    }
    RecordReader records(pool.file(), directory.isDoubled, badNode);
    const RecordReader::Record list = FB_TRY(within("the list of trees", records.read(directory)));
    std::vector<Damage> damage;
    if (list.damage) {
        damage.push_back(damagedCopy({}, "the list of trees", *list.damage));
    }
    ByteReader in(list.chunk.bytes);
    TreeReader reader(pool, records, badNode, damage);
    for (std::uint64_t left = in.varint(); left > 0; --left) {
        const TreeId id{in.varint()};
        version->set(
            id, FB_TRY(within(fmt::format("the nodes of tree {}", static_cast<std::uint64_t>(id)),
                              reader.readTree(in, id))));
    }
    if (!in.ok() || !in.atEnd()) {
        return malformed(directory);
    }
    return LoadedVersion{version, hold(*version, {directory, std::move(records.claimed)}),
                         std::move(damage)};
}

} // namespace fernbench::ft
