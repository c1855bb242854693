// Turns a log into cues: it guards and classes each statement, and gives each connection a lane.
#pragma once

#include "harness/replay/cue.h"
#include "harness/replay/log_survey.h"
#include "harness/replay/play_options.h"

#include <deque>
#include <unordered_map>

namespace fernbench::replay {

/// The cues depend on the log and the options alone, so every target gets the same.
class Script {
public:
    /// The survey is of that log. It must outlive the script, as must the timetable, which is null
    /// unless the speed is a factor.
    static Result<std::unique_ptr<Script>> open(const workload::NamedFile& log,
                                                const LogSurvey& survey, const PlayOptions& options,
                                                const Timetable* timetable);

    /// Appends those of the next statement; false at the end.
    Result<bool> next(std::vector<Cue>& cues);

    /// By class: a statement to take its plan of, or nothing. They have their literals.
    const std::vector<std::string>& samples() const { return samples_; }
    /// How often an idle connection lost its session to another, at the limit of sessions.
    std::uint64_t evictions() const { return evictions_; }

private:
    struct Connection {
        std::optional<std::size_t> lane;
        TransactionState state;
        /// The latest SET of each class, for a new session.
        std::vector<std::pair<std::size_t, std::string>> settings;
    };
    struct Lane {
        Connection* holder = nullptr;
        std::uint64_t lastIndex = 0;
        Duration lastDue{};
    };

    Script(workload::LogReader reader, const workload::NamedFile& log, const LogSurvey& survey,
           const PlayOptions& options, const Timetable* timetable);

    Status addStatement(const workload::LogEntry& entry, std::vector<Cue>& cues);
    Result<std::size_t> classOf(const workload::LogEntry& entry);
    Duration dueOf(const workload::LogEntry& entry);
    Status giveLane(Connection& connection, std::vector<Cue>& cues);
    void freeLane(std::size_t lane, std::vector<Cue>& cues);
    Cue& addCue(Cue::Kind kind, std::size_t lane, std::vector<Cue>& cues);
    void addCircumstances(const workload::LogEntry& entry, Cue& cue) const;
    void remember(const Cue& cue, Connection& connection);

    workload::LogReader reader_;
    const std::string path_;
    workload::StatementGuard guard_;
    const LogSurvey& survey_;
    const PlayOptions options_;
    const Timetable* timetable_;

    std::unordered_map<std::string_view, std::size_t> classes_;
    std::vector<bool> readsClock_;
    std::string fingerprint_;
    std::vector<std::string> samples_;
    std::size_t sampleBytes_ = 0;

    std::uint64_t index_ = 0;
    std::optional<Duration> firstDue_;
    std::unordered_map<std::uint64_t, Connection> connections_;
    /// The first is there from the start, for statements that are left out.
    std::vector<Lane> lanes_ = std::vector<Lane>(1);
    std::size_t lanesUsed_ = 0;
    std::deque<std::size_t> freeLanes_;
    std::uint64_t evictions_ = 0;
};

} // namespace fernbench::replay
