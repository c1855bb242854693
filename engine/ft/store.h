// A store: fractal trees on byte keys in one folder, with one log and one memory budget.
#pragma once

#include "engine/base/progress.h"
#include "engine/ft/observation.h"
#include "engine/ft/options.h"
#include "engine/ft/snapshot.h"

namespace fernbench::ft {

struct StoreParts;

/// Something on disk that is not what was written.
struct Damage {
    TreeId tree{};
    /// The keys that the damaged part has messages for lie between these two. For a lost node,
    /// an empty one means no bound.
    std::string firstKey;
    std::string lastKey;
    std::string cause;
};

/// Any thread may call any method. After a failed write or sync, every later write fails with that
/// error, as an `EarlierFailure`, until the store is opened again; reads go on. Snapshots, cursors,
/// drafts and loaders must end before the store does.
class Store {
public:
    /// Opens the store in `directory`, recovering it if need be, or makes an empty one there.
    /// If the disk or damage to the data prevents writing, see `Options::mayOpenReadOnly`.
    static Result<std::unique_ptr<Store>> open(const std::string& directory,
                                               const Options& options = {});
    /// Ends with a checkpoint. To learn whether that works, call `checkpoint` first.
    ~Store();

    /// Applies a batch atomically, and waits for as much durability as the options ask. Commits
    /// that wait at the same time share one sync.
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
    /// Buffers that are within their limits stay as they are. Writers should have paused.
    Status drain();
    /// Flushes every buffer, moves leaves from the end of the data file into its gaps, and cuts it
    /// short. Reads and writes go on meanwhile, but an older snapshot holds on to its space.
    Status optimize(const Progress& progress = {});
    /// Reads every written run from the disk, and checks its checksums, order, bounds and filter.
    /// It also gives each copy of a node that could not be read when the store was opened.
    Result<std::vector<Damage>> verify(const Progress& progress = {}) const;

    /// Reads the trees into the cache from the roots down, until they would fill the memory.
    /// Returns whether all was read.
    Result<bool> preload(const Progress& progress = {}) const;

    Options options() const;
    /// Takes on another memory budget, compression, durability, checkpoint interval, recovery
    /// target, pacing or log limit. The other options must be as they are.
    Status changeOptions(const Options& options);

    const Recovery& recovery() const;
    Statistics statistics() const;
    Result<TreeShape> shape(TreeId tree) const;
    /// The events since the last call, oldest first.
    std::vector<Event> takeEvents();

private:
    friend class Draft;
    friend class Overlay;
    explicit Store(std::unique_ptr<StoreParts> parts);

    std::unique_ptr<StoreParts> parts_;
};

} // namespace fernbench::ft
