// What is measured: an engine behind typed operations. Every target gets the same transactions.
#pragma once

#include "harness/results/record.h"
#include "harness/targets/mysql/server_address.h"
#include "harness/workload/phase_stream.h"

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
    /// Ends a phase's work, within its time.
    virtual Status finish() { return {}; }

protected:
    /// After a transaction's `attempts`th deadlock, waits for a random and growing time, so that
    /// the winner can finish. False if it is time to give up.
    static bool pauseToRetry(int attempts);
};

struct CheckpointMark {
    TimePoint start;
    std::optional<TimePoint> end; ///< A checkpoint is reported as it begins, and again as it ends.
};

struct Observation {
    results::Readings readings;
    /// Since the last observation.
    std::vector<CheckpointMark> checkpoints;
};

/// `observe`, `shapes` and `requestCheckpoint` come from one thread at a time, beside the clients'
/// work and `drain`.
class Target {
public:
    virtual ~Target() = default;

    /// Fills in the version, the notes and the peak memory, as they are now.
    virtual void describe(results::TrialSummary& summary) = 0;
    /// Steps refer to tables by their position here.
    virtual Status createTables(const std::vector<schema::TableSchema>& tables) = 0;
    virtual Result<std::unique_ptr<Client>> connect() = 0;
    /// For a phase that only inserts into this table, which is empty.
    virtual Result<std::unique_ptr<Client>> connectForLoad(std::size_t /*table*/) {
        return connect();
    }

    /// What cannot be read stays absent.
    virtual Observation observe() { return {}; }
    virtual std::vector<results::IndexShape> shapes() { return {}; }
    virtual void requestCheckpoint() {}

    /// Finishes the work that writes have deferred. This is timed.
    virtual Status drain() { return {}; }
    /// Takes the measurements that would disturb a phase. This is not timed.
    virtual void inspect() {}
    /// Removes what the target made outside the scratch folder, or makes a kept store whole.
    virtual Status close() { return {}; }
};

/// `fernbench_` and sixteen random hexadecimal digits.
std::string newSchemaName();

struct TargetSetup {
    workload::Settings settings;
    std::string scratch; ///< An empty folder that is removed afterwards.
    std::optional<ServerAddress> server;
    std::string keptStore; ///< Where `ft` makes its store, if not in the scratch folder.
    std::string schemaName = newSchemaName(); ///< The schema to make on a server.
};

struct TargetInfo {
    std::string_view name;
    std::string_view title;
    /// The groups of settings that apply to it: see `Settings::inGroups`.
    std::vector<std::string_view> settingGroups;
    bool storesRows = true;
    /// Finds what would make `start` fail, without starting anything. `Unavailable` means that the
    /// target is to be skipped.
    Status (*check)(const TargetSetup&) = nullptr;
    Result<std::unique_ptr<Target>> (*start)(const TargetSetup&) = nullptr;
    /// Removes what a killed trial may have left outside its scratch folder; null if it can leave
    /// nothing.
    Status (*cleanUp)(const TargetSetup&) = nullptr;
};

std::span<const TargetInfo> allTargets();
Result<const TargetInfo*> findTarget(std::string_view name);

} // namespace fernbench::targets
