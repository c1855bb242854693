// A transaction's locks and its uncommitted writes. These are a batch in memory until that outgrows
// a quarter of the budget; then the transaction takes its tables for itself, and goes on in a
// draft.
#pragma once

#include "engine/ft/draft.h"
#include "engine/table/inner/database_parts.h"
#include "engine/table/inner/own_views.h"

#include <map>

namespace fernbench::table {

/// A table that the transaction has locked, with the definition that then holds until it ends.
struct HeldTable {
    TablePtr table;
    TableStatePtr state;
    Access access = Access::Shared;
};

/// Once it has ended, everything fails with the reason. One thread at a time may use it.
class WriteSet {
public:
    WriteSet(DatabaseParts& parts, Duration lockTimeout, bool yields = false)
        : parts_(parts), ownOwner_(std::in_place, lockTimeout, yields), owner_(*ownOwner_),
          latest_(*parts.store) {}
    /// With an owner that outlives it. Of the waits that fail, only a deadlock ends it.
    WriteSet(DatabaseParts& parts, LockTable::Owner& owner)
        : parts_(parts), owner_(owner), latest_(*parts.store) {}
    WriteSet(const WriteSet&) = delete;
    WriteSet& operator=(const WriteSet&) = delete;
    ~WriteSet() { release(); }

    DatabaseParts& parts() const { return parts_; }

    /// Each operation begins with this. The result lasts as long as the write set.
    Result<const HeldTable*> hold(const Table& table, Access access = Access::Shared);
    Status lockKey(const HeldTable& held, ft::TreeId tree, Bytes key);
    /// False if it would have to wait.
    Result<bool> tryLockRow(const Table& table, Bytes key);

    /// To add to it.
    ft::WriteBatch& batch() {
        lastRow_.isKnown = false;
        return batch_;
    }
    /// These three see the latest commits, with the uncommitted writes on top.
    Result<std::optional<std::string>> get(ft::TreeId tree, Bytes key);
    /// The value lasts until the next call. Asking again for the same row costs nothing.
    Result<std::optional<Bytes>> lockAndGetRow(const HeldTable& held, Bytes key);
    Result<ft::Snapshot> snapshot();

    /// From now on, the batch may get no upsert: it would act on a newer row than the view has.
    void pin(const ft::Snapshot& snapshot);
    bool isPinned() const { return pinned_.has_value(); }
    Result<ft::Snapshot> pinnedSnapshot();

    std::uint64_t setMark();
    /// Takes back the writes and the marks that came after one.
    Status rewind(std::uint64_t mark);
    void dropMark(std::uint64_t mark) { marks_.erase(mark); }
    /// A range delete rewrites the batch, which neither a mark nor a pinned view can follow.
    bool mayEraseRanges() const { return marks_.empty() && !pinned_; }
    void eraseRange(ft::TreeId tree, const ft::KeyRange& range) {
        batch().eraseRange(tree, range);
        latest_.clear();
    }

    /// For a loader's draft, in place of writes of its own.
    void adopt(ft::Draft draft) { draft_.emplace(std::move(draft)); }

    /// `whileLocked` is called once the commit shows, before anybody else can write the tables.
    Status commit(const std::function<void(ft::CommitId)>& whileLocked = {});
    /// Rolls back if `status` is an error, and passes it on.
    Status endUnless(Status status);

private:
    /// A position in the batch, or else a moment before the batch began.
    struct Mark {
        ft::WriteBatch::Position position;
        std::optional<ft::Draft::State> draft;
        std::optional<ft::Snapshot> pinnedBase;
    };
    struct LastRow {
        bool isKnown = false;
        ft::TreeId tree{};
        std::string key;
        std::optional<std::string> value;
    };

    Status awaited(const Table& table, Status locked);
    Result<const HeldTable*> noteHeld(const Table& table, Access access);
    HeldTable* findHeld(const Table& table);
    bool isOverLimit();
    Status moveToDraft();
    Status writeToDraft();
    Status writePiece(const ft::WriteBatch& piece);
    /// Brings the pinned view up to date where others have changed a table that this has written.
    /// Gives the trees of the other written tables.
    Result<std::vector<ft::TreeId>> followInPinned(const ft::WriteBatch& batch);
    ft::Snapshot beneathBatch() const;
    Result<ft::CommitId> submit();
    void release(ft::CommitId commit = {});

    DatabaseParts& parts_;
    std::optional<LockTable::Owner> ownOwner_;
    LockTable::Owner& owner_;
    std::map<ft::TreeId, HeldTable> held_; ///< By the tree of the rows.
    ft::WriteBatch batch_;
    std::optional<ft::Draft> draft_;
    LatestView latest_;
    std::optional<PinnedView> pinned_;
    std::map<std::uint64_t, Mark> marks_;
    std::uint64_t lastMark_ = 0;
    LastRow lastRow_;
    std::uint64_t limitBytes_ = 0; ///< Asked for only when the batch is not small.
    Status ending_;
};

} // namespace fernbench::table
