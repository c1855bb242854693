// A transaction's own writes over the latest commits, and over an older snapshot. Each view follows
// the transaction's batch when it is asked for, from where it had got to.
#pragma once

#include "engine/ft/overlay.h"
#include "engine/table/table.h"

#include <map>

namespace fernbench::table {

class LatestView {
public:
    explicit LatestView(ft::Store& store) : overlay_(store) {}

    Result<ft::Snapshot> of(const ft::WriteBatch& batch, const ft::Snapshot& latest);
    /// After the batch has been rewound.
    void rewind(const ft::WriteBatch& batch);
    /// Before it is given another batch, or one that has a new range delete.
    void clear();

private:
    ft::Overlay overlay_;
    std::map<ft::TreeId, std::size_t> followedBytes_;
};

/// For the tables that others have changed since the snapshot. The batch's writes to their indexes
/// undo the entries of the latest rows, and not those of the snapshot's. So this view takes only
/// the writes of rows, and works out the entries again.
class PinnedView {
public:
    PinnedView(ft::Store& store, const ft::Snapshot& pinned)
        : pinned_(pinned), base_(pinned), overlay_(store) {}

    ft::CommitId commit() const { return pinned_.lastCommit(); }
    Status follow(const Table& table, const ft::WriteBatch& batch);
    /// With what it has followed.
    ft::Snapshot snapshot() const { return overlay_.over(base_); }

    /// After the batch has been rewound.
    void rewind(const ft::WriteBatch& batch);
    /// Forgets what it has followed.
    void clear();
    /// Makes what it has followed part of the base, and is then ready for another batch.
    Status settle();
    const ft::Snapshot& base() const { return base_; }
    /// Goes back to an earlier base, or else to the pinned snapshot.
    void restore(const std::optional<ft::Snapshot>& base);

private:
    struct Followed {
        std::size_t bytes = 0;
        /// The row tree, and those of the indexes that are in the snapshot.
        std::vector<ft::TreeId> trees;
        std::vector<std::size_t> indexes;
        /// Before each of the batch's messages, the overlay's count for each of `trees`.
        std::vector<std::size_t> counts;
    };

    Followed& followedOf(const Table& table);
    Status moveEntries(const Table& table, const Followed& followed, const ft::Message& message);
    Status eraseEntry(ft::TreeId tree, const schema::IndexEntry& entry);
    Status putEntry(ft::TreeId tree, const schema::IndexEntry& entry);

    ft::Snapshot pinned_;
    ft::Snapshot base_;
    ft::Overlay overlay_;
    std::map<ft::TreeId, Followed> followed_;
};

} // namespace fernbench::table
