// Reading: a fixed view of all the trees, and cursors over it. Neither blocks a writer.
#pragma once

#include "engine/ft/write_batch.h"

#include <memory>
#include <span>

namespace fernbench::ft {

struct Version;

/// Commits are numbered in the order in which they take effect.
enum class CommitId : std::uint64_t {};

enum class Direction { Forward, Backward };

/// Walks a range of a tree. It keeps its view alive, and belongs to one thread at a time.
class Cursor {
public:
    Cursor(Cursor&&) noexcept;
    Cursor& operator=(Cursor&&) noexcept;
    ~Cursor();

    /// Moves to the first entry, then to each next; false at the end. After an error it keeps
    /// failing, and never skips what it could not read.
    Result<bool> next();

    /// Valid until `next` is called again.
    Bytes key() const { return key_; }
    Bytes value() const { return value_; }

private:
    friend class Snapshot;
    class Walk;
    Cursor(std::shared_ptr<const Version> version, std::uint64_t sequence, TreeId tree,
           KeyRange range, Direction direction);

    std::unique_ptr<Walk> walk_;
    Bytes key_;
    Bytes value_;
};

/// Cheap to take and to copy. While it lives, the disk space of its view is not reused.
class Snapshot {
public:
    Snapshot(std::shared_ptr<const Version> version, std::uint64_t sequence)
        : version_(std::move(version)), sequence_(sequence) {}

    /// The last commit that it shows.
    CommitId lastCommit() const { return CommitId{sequence_}; }
    bool hasTree(TreeId tree) const;
    std::vector<TreeId> trees() const;
    Result<TreeLayout> layout(TreeId tree) const;

    /// A missing key gives an empty optional. The writes in `pending` are seen as if committed.
    Result<std::optional<std::string>> get(TreeId tree, Bytes key,
                                           WriteBatch* pending = nullptr) const;
    Result<Cursor> scan(TreeId tree, KeyRange range = {},
                        Direction direction = Direction::Forward) const;

    /// This view with a batch's writes to its trees on top. It costs a sort of the batch.
    Result<Snapshot> with(const WriteBatch& pending) const;

    /// This view with some of its trees as a later one has them. No commit between the two may
    /// have changed those trees, so that the later adds only its uncommitted writes.
    Snapshot withTreesOf(const Snapshot& later, std::span<const TreeId> trees) const;

    /// A key that no present key exceeds, found without reading the disk. It was once written, or
    /// has the first 512 bytes of one that was. Empty for a tree that has held nothing.
    Result<std::string> keyCeiling(TreeId tree) const;
    /// About how many entries a tree has, without reading the disk. It counts a key again for each
    /// buffer that has a message for it, and is off until a range delete has been flushed.
    Result<std::uint64_t> estimateEntries(TreeId tree) const;

private:
    friend class Overlay;

    std::shared_ptr<const Version> version_;
    std::uint64_t sequence_;
};

} // namespace fernbench::ft
