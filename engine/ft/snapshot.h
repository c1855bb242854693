// Reading: a fixed view of all the trees, and cursors over it. Neither blocks a writer.
#pragma once

#include "engine/ft/write_batch.h"

#include <memory>

namespace fernbench::ft {

struct Version;

/// Walks a tree in key order. It keeps its view alive, and belongs to one thread at a time.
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
    struct Walk;
    explicit Cursor(std::unique_ptr<Walk> walk);

    std::unique_ptr<Walk> walk_;
    Bytes key_;
    Bytes value_;
};

/// Cheap to take and to copy. While it lives, the disk space of its view is not reused.
class Snapshot {
public:
    Snapshot(std::shared_ptr<const Version> version, std::uint64_t sequence)
        : version_(std::move(version)), sequence_(sequence) {}

    bool hasTree(TreeId tree) const;

    /// A missing key gives an empty optional. The writes in `pending` are seen as if committed.
    Result<std::optional<std::string>> get(TreeId tree, Bytes key,
                                           WriteBatch* pending = nullptr) const;

    /// The entries whose key is `from` or greater.
    Result<Cursor> scan(TreeId tree, Bytes from = {}) const;

    /// A key that was once written and that no present key exceeds, found without reading the
    /// disk. Empty for a tree that holds nothing.
    Result<std::string> keyCeiling(TreeId tree) const;

private:
    std::shared_ptr<const Version> version_;
    std::uint64_t sequence_;
};

} // namespace fernbench::ft
