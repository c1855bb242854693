// What is measured: an engine behind typed operations.
#pragma once

#include "harness/results/record.h"
#include "harness/settings/setting_table.h"
#include "harness/targets/api/checkpoint_hold.h"
#include "harness/targets/api/client.h"
#include "harness/targets/api/observation.h"
#include "harness/targets/api/sql_session.h"

namespace fernbench::targets {

struct TablePlan {
    schema::TableSchema definition;
    /// It is made without its secondary indexes.
    bool indexesLater = false;
    std::uint64_t plannedRows = 0; ///< Zero if that is not known.
    /// Sorted values that the key's first column will have, if it is an integer and they are known.
    std::vector<Int128> keySample;
};

/// `observe`, `shapes`, `change` and `requestCheckpoint` come from one thread at a time, beside the
/// clients' work and `drain`.
class Target {
public:
    virtual ~Target() = default;

    /// Fills in the version, the notes and the peak memory, as they are now.
    virtual void describe(results::TrialSummary& summary) = 0;
    /// Steps refer to tables by their position here. `Unavailable` if the target cannot have them.
    /// One that is killed `OnItsOwn` may be asked again, and then drops those that it has. One
    /// whose setup `isPrepared` has them already, and opens them. With no tables it makes an empty
    /// schema, for sessions to fill. Its figures, shapes, sizes and drain then cover their tables.
    virtual Status createTables(const std::vector<TablePlan>& tables) = 0;
    /// After opening prepared files: fills its cache as writing them would have, until that time at
    /// most. True if reads would add nothing to that.
    virtual Result<bool> warmCache(TimePoint /*deadline*/) { return false; }
    /// Whether it reads its data past the kernel's cache.
    virtual bool hasDirectIo() const { return false; }
    virtual Result<std::unique_ptr<Client>> connect() = 0;
    /// Up to `count` clients for a phase that only inserts into this table, which is empty.
    virtual Result<Clients> connectForLoad(std::size_t table, std::size_t count);
    /// After `createTables`, from any thread. `Unavailable` unless the target `runsSql`.
    virtual Result<std::unique_ptr<SqlSession>> openSession(const SessionOptions& options);

    /// What cannot be read stays absent.
    virtual Observation observe() { return {}; }
    /// With no more than so many cells in a level.
    virtual std::vector<results::IndexShape> shapes(std::size_t /*cellLimit*/) { return {}; }
    /// The settings that it can take on while it runs.
    virtual workload::SettingList liveSettings() const { return {}; }
    /// Takes on the new value of one of those.
    virtual Status change(const workload::Settings& settings, const workload::SettingInfo& which);
    virtual void requestCheckpoint() {}

    /// Finishes the work that writes have deferred. This is timed.
    virtual Status drain() { return {}; }
    /// Takes the measurements that would disturb a phase. This is not timed.
    virtual std::vector<results::PartSize> inspect() { return {}; }

    /// How the process that holds the engine can be killed, to measure recovery.
    enum class Kill { Never, WithWorker, OnItsOwn };
    virtual Kill howToKill() const { return Kill::Never; }
    /// Null if its checkpoints cannot be held.
    virtual CheckpointHold* checkpointHold() { return nullptr; }
    /// Whether a commit that has returned is sure to outlive that kill, with its present settings.
    virtual bool keepsCommitsWhenKilled() { return true; }
    /// For `OnItsOwn`: kills it amid the clients' work, and returns the seconds that it takes to
    /// come back. Its old clients are then cut off.
    virtual Result<double> killAndRecover();
    /// In place of `close`: leaves in the scratch folder what a later trial can start from, with
    /// nothing to recover. The files are at rest once it is destroyed, which must come next.
    virtual Status closeAsPrepared() { return close(); }
    /// Removes what the target made outside the scratch folder, or makes a kept store whole.
    virtual Status close() { return {}; }
};

} // namespace fernbench::targets
