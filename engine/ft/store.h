// A store: fractal trees on byte keys in one folder, with one log and one memory budget.
#pragma once

#include "engine/ft/observation.h"
#include "engine/ft/options.h"
#include "engine/ft/snapshot.h"

namespace fernbench::ft {

/// Commits are numbered in the order in which they take effect.
enum class CommitId : std::uint64_t {};

/// Any thread may call any method. After a failed write or sync, every later write fails with that
/// error until the store is opened again; reads go on. Snapshots and cursors must end before the
/// store does.
class Store {
public:
    /// Opens the store in `directory`, recovering it if need be, or makes an empty one there.
    static Result<std::unique_ptr<Store>> open(const std::string& directory,
                                               const Options& options);
    /// Stops the background work, without a checkpoint: the next opening replays the log.
    ~Store();

    /// Applies a batch atomically, and waits for as much durability as the options ask.
    Status commit(const WriteBatch& batch);

    /// The two halves of `commit`, for a caller that has locks to release between them. After
    /// `submit` the batch is visible to new snapshots.
    Result<CommitId> submit(const WriteBatch& batch);
    Status awaitDurability(CommitId commit);

    /// Everything committed so far. Later commits do not show in it.
    Snapshot snapshot() const;

    /// Returns when all earlier commits are in a durable checkpoint.
    Status checkpoint();
    /// Asks the background threads for a checkpoint now, at full speed.
    void requestCheckpoint();
    /// Does all overdue flushing, checkpoints, and gives free space back to the file system.
    /// Buffers that are within their limits stay as they are.
    Status drain();

    Statistics statistics() const;
    Result<TreeShape> shape(TreeId tree) const;
    /// The events since the last call, oldest first.
    std::vector<Event> takeEvents();

private:
    struct Parts;
    explicit Store(std::unique_ptr<Parts> parts);

    std::unique_ptr<Parts> parts_;
};

} // namespace fernbench::ft
