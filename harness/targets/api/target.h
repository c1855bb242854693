// What is measured: an engine behind typed operations. Every target gets the same transactions.
#pragma once

#include "harness/results/record.h"
#include "harness/targets/api/server_address.h"
#include "harness/workload/phase_stream.h"

#include <atomic>

namespace fernbench::targets {

/// One thread at a time may use a client. It must end before its target does.
class Client {
public:
    /// Returns false to end the scan.
    using RowVisitor = std::function<bool(const schema::Row&)>;

    virtual ~Client() = default;
    /// Does all the statements atomically, and returns the number of rows read. No scans.
    virtual Result<std::uint64_t> execute(workload::Transaction& transaction) = 0;
    virtual Status scan(std::size_t table, const RowVisitor& visit) = 0;
    /// One statement of a profile, which commits by itself. Its result is read to the end.
    virtual Result<results::Answer> runSql(const std::string& statement, bool writes) = 0;
    /// Builds the indexes that the table was made without.
    virtual Status addIndexes(std::size_t table) = 0;
    /// From another thread, makes one of those two fail soon, if it is under way.
    virtual void cancel() {}
    /// Ends a phase's work, within its time.
    virtual Status finish() { return {}; }
    /// How often it has tried a transaction again. Any thread may ask.
    std::uint64_t retries() const { return retries_; }

protected:
    /// After a transaction's `attempts`th deadlock, waits for a random and growing time, so that
    /// the winner can finish. False if it is time to give up.
    bool pauseToRetry(int attempts);

private:
    std::atomic<std::uint64_t> retries_ = 0;
};

using Clients = std::vector<std::unique_ptr<Client>>;

struct TablePlan {
    schema::TableSchema definition;
    /// It is made without its secondary indexes.
    bool indexesLater = false;
    std::uint64_t plannedRows = 0; ///< Zero if that is not known.
    /// Sorted values that the key's first column will have, if it is an integer and they are known.
    std::vector<Int128> keySample;
};

struct CheckpointMark {
    TimePoint start;
    std::optional<TimePoint> end; ///< A checkpoint is reported as it begins, and again as it ends.
};

/// Clients waited for `seconds` in all, at some time between `start` and `end`.
struct TimedWait {
    results::Wait kind;
    TimePoint start;
    TimePoint end;
    double seconds;
};

/// Totals that only grow. Their differences become readings and waits.
struct Counters {
    double cpuSeconds = results::absent;
    double readBytes = results::absent;
    double writtenBytes = results::absent;
    double cacheRequests = results::absent;
    double cacheMisses = results::absent;
    double freePageWaits = results::absent;
    double logWaits = results::absent;
    double readWaitSeconds = results::absent;
    double lockWaitSeconds = results::absent;
};

struct Observation {
    results::Readings readings;
    /// These two are since the last observation.
    std::vector<CheckpointMark> checkpoints;
    std::vector<TimedWait> waits;
    Counters counters;
    TimePoint time; ///< When it was asked for. The caller sets this.
};

/// `observe`, `shapes`, `change` and `requestCheckpoint` come from one thread at a time, beside the
/// clients' work and `drain`.
class Target {
public:
    virtual ~Target() = default;

    /// Fills in the version, the notes and the peak memory, as they are now.
    virtual void describe(results::TrialSummary& summary) = 0;
    /// Steps refer to tables by their position here. `Unavailable` if the target cannot have them.
    virtual Status createTables(const std::vector<TablePlan>& tables) = 0;
    virtual Result<std::unique_ptr<Client>> connect() = 0;
    /// Up to `count` clients for a phase that only inserts into this table, which is empty.
    virtual Result<Clients> connectForLoad(std::size_t table, std::size_t count);

    /// What cannot be read stays absent.
    virtual Observation observe() { return {}; }
    /// With no more than so many cells in a level.
    virtual std::vector<results::IndexShape> shapes(std::size_t /*cellLimit*/) { return {}; }
    /// Takes on the new value of one of the settings that `describe` lists as live.
    virtual Status change(const workload::Settings& settings, const std::string& name);
    virtual void requestCheckpoint() {}

    /// Finishes the work that writes have deferred. This is timed.
    virtual Status drain() { return {}; }
    /// Takes the measurements that would disturb a phase. This is not timed.
    virtual std::vector<results::PartSize> inspect() { return {}; }

    /// How the process that holds the engine can be killed, to measure recovery.
    enum class Kill { Never, WithWorker, OnItsOwn };
    virtual Kill howToKill() const { return Kill::Never; }
    /// For `OnItsOwn`: kills it amid the clients' work, and returns the seconds that it takes to
    /// come back. Only `close` may follow.
    virtual Result<double> killAndRecover();
    /// Removes what the target made outside the scratch folder, or makes a kept store whole.
    virtual Status close() { return {}; }
};

/// `fernbench_` and sixteen random hexadecimal digits.
std::string newSchemaName();
bool isSchemaName(std::string_view name);

struct TargetSetup {
    workload::Settings settings;
    std::string scratch; ///< An empty folder that is removed afterwards.
    std::optional<ServerAddress> server;
    std::string keptStore; ///< Where `ft` makes its store, if not in the scratch folder.
    std::string schemaName = newSchemaName(); ///< The schema to make on a server.
    /// Called from another thread if its server has not answered for the `patience` setting.
    std::function<void()> onHang;
};

struct TargetInfo {
    std::string name;
    std::string title;
    /// The groups of settings that apply to it: see `Settings::inGroups`.
    std::vector<std::string_view> settingGroups;
    bool storesRows = true;
    /// Finds what would make `start` fail, without starting anything. `Unavailable` means that the
    /// target is to be skipped.
    Status (*check)(const TargetSetup&) = nullptr;
    std::function<Result<std::unique_ptr<Target>>(const TargetSetup&)> start;
    /// Removes what a killed trial may have left outside its scratch folder; null if it can leave
    /// nothing.
    Status (*cleanUp)(const TargetSetup&) = nullptr;
    /// For `Kill::WithWorker`: the seconds that it takes to open what a killed worker left.
    Result<double> (*recover)(const TargetSetup&) = nullptr;
    /// Without it, a phase that only queries is skipped.
    bool runsSql = true;

    /// Whether a setting applies to it. A profile's parameter applies to all.
    bool takes(std::string_view key) const;
};

std::span<const TargetInfo> allTargets();
/// One of those, or `engine:NAME`.
Result<TargetInfo> findTarget(std::string_view name);

} // namespace fernbench::targets
