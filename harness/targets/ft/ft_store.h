// A trial's store, with all that is read from it or asked of it beside its rows. It lives in the
// process that holds the engine, which is the worker for `ft` and the server for `ft-sql`.
#pragma once

#include "engine/table/database.h"
#include "harness/targets/api/target_info.h"
#include "harness/targets/ft/checkpoint_gate.h"

namespace fernbench::targets {

constexpr const char* noKeyWasChecked =
    "Its inserts checked no key for duplicates, not even the primary key; if there were any, its "
    "indexes are wrong.";

std::string storeFolderOf(const TargetSetup& setup);

/// The methods that `Target` has too keep its contracts.
class FtStore {
public:
    enum class Opening : char { Create, Reopen };

    static Result<std::unique_ptr<FtStore>>
    open(const std::string& folder, const workload::Settings& settings, Opening opening);
    static workload::SettingList liveSettings();

    table::Database& database() const { return *database_; }
    /// What was written so far is left out of the reading of bytes written.
    void countWritesFromNow();

    /// It adds to the notes.
    void describe(results::TrialSummary& summary) const;
    Result<bool> warmCache(TimePoint deadline) const;
    bool hasDirectIo() const;
    Observation observe();
    std::vector<results::IndexShape> shapes(std::size_t cellLimit);
    std::vector<results::PartSize> inspect();
    Status change(const workload::Settings& settings) const;
    CheckpointHold& checkpointHold();

private:
    explicit FtStore(const workload::Settings& settings);

    results::IndexShape shapeOf(std::string name, ft::TreeId tree, std::size_t cellLimit) const;

    ft::Options options_;
    const bool upsertsRead_;
    CheckpointGate gate_;
    std::unique_ptr<table::Database> database_;
    std::uint64_t writtenAtStart_ = 0;
};

} // namespace fernbench::targets
