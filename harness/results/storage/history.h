// Past runs, in an SQLite file. docs/format.md has its tables.
#pragma once

#include "harness/results/record.h"
#include "harness/results/storage/sqlite.h"

namespace fernbench::results {

/// One thread at a time may use an instance; any number of instances may share a file. What is
/// saved as running reads as interrupted once its owner has gone.
class History {
public:
    /// A history of version 2 is read as it is, and becomes one of 3 when operations are saved.
    static constexpr int formatVersion = 3;

    /// `$XDG_DATA_HOME/fernbench/history.sqlite`
    static std::string defaultPath();
    /// Makes the file if need be. One that is damaged, newer or not a history is left untouched.
    static Result<History> open(const std::string& path);

    /// Whether to wait for another process that is writing, as it does at first, or to fail soon.
    void setPatient(bool isPatient);

    /// Returns the new run's id.
    Result<std::int64_t> add(const RunSummary& summary);
    /// The name and the review stay as they are stored, since another process may have changed
    /// them.
    Status save(const RunSummary& summary);
    Status save(std::int64_t run, std::size_t trial, const TrialUpdate& update);
    /// Replaces the user's notes on a trial.
    Status savePins(std::int64_t run, std::size_t trial, const std::vector<Mark>& pins);
    Status rename(std::int64_t run, std::string_view name);
    /// Edits the stored review in one transaction.
    Status changeReview(std::int64_t run, const std::function<void(Review&)>& edit);
    /// All or none. One that is under way is refused.
    Status remove(std::span<const std::int64_t> runs);
    /// Adds runs from elsewhere, all or none, and returns their new ids.
    Result<std::vector<std::int64_t>> adopt(std::span<const Run> runs);

    /// Oldest first, with their trials' summaries but no samples.
    Result<std::vector<Run>> list();
    /// One of those.
    Result<Run> summaryOf(std::int64_t run);
    Result<Run> load(std::int64_t run);
    /// Of one trial, without its samples.
    Result<OperationLists> operationsOf(std::int64_t run, std::size_t trial);

private:
    History(Sqlite database, const std::string& path)
        : database_(std::move(database)), place_("the history " + path) {}

    Status prepare();
    /// Reads the whole file, once, so that nothing is written into a damaged one.
    Status checkSound();
    Status change(std::int64_t run, const std::function<void(RunSummary&)>& edit);
    Status write(std::int64_t run, std::int64_t trial, const TrialUpdate& update);
    Result<bool> hasOperationTables();
    Status addOperationTables();
    Status writeOperations(std::int64_t run, std::int64_t trial, const TrialUpdate& update);
    Status loadCourses(Run& run);
    Status loadOperations(Run& run);
    Result<std::vector<Run>> summaries(std::int64_t first, std::int64_t last);

    Sqlite database_;
    std::string place_;
    bool isSound_ = false;
};

} // namespace fernbench::results
