// One playing of a log on a target: the thread that reads, and the clients.
#pragma once

#include "harness/replay/read_ahead.h"
#include "harness/replay/script.h"
#include "harness/replay/serial_player.h"

#include <future>

namespace fernbench::replay {

/// All its methods are for one thread.
class Playback {
public:
    /// A client that waits so long for a lock gives up its transaction.
    static constexpr std::chrono::seconds lockWait{10};

    /// Does all that is not to be timed: it surveys the log, and reads ahead. The target must
    /// outlive it.
    static Result<std::unique_ptr<Playback>> open(const workload::NamedFile& log,
                                                  const PlayOptions& options,
                                                  targets::Target& target, Scoring scoring,
                                                  const Progress& progress);
    ~Playback();

    void start(TimePoint time);
    /// Whether it has ended, and closed its sessions, after waiting until this time at most.
    bool waitUntil(TimePoint time) const;
    /// Makes each client end after its current statement.
    void stop() { readAhead_.close(); }
    /// Also interrupts those.
    void cancel();

    const LogSurvey& survey() const { return survey_; }
    bool isAskingTarget() const { return asking_ > 0; }
    double progress() const;
    /// To be called at each sample. It gives the statements that are due and not done, or absent
    /// unless it is paced.
    double sampleBacklog();

    // These are for when it has ended.

    /// The first error of any of its threads.
    Status outcome();
    std::vector<std::string> notes() const;
    /// Gives the survey's classes their answers' digests, if it is serial.
    void addAnswers(std::span<results::OperationFigures> classes) const;
    /// Asks the target for the plans of the busiest classes.
    Status addPlans(std::span<results::OperationFigures> classes, const Progress& progress);

private:
    Playback(LogSurvey survey, const PlayOptions& options, targets::Target& target,
             Scoring scoring);

    Status readAndPlay();
    Status read(std::vector<std::future<Status>>& clients);
    Status playLane(std::size_t lane);
    Status playSerially();
    Status playConcurrently(std::size_t lane);
    /// Hands a lane's cues to `play`, until there are no more.
    Status feed(std::size_t lane, const std::function<Status(Cue)>& play);

    const LogSurvey survey_;
    const PlayOptions options_;
    std::optional<Timetable> timetable_;
    std::unique_ptr<Script> script_;
    Stage stage_;
    ReadAhead readAhead_;
    TimePoint start_;

    std::atomic<std::size_t> asking_ = 0;
    std::atomic<std::uint64_t> done_ = 0;
    std::uint64_t looks_ = 0;
    std::uint64_t starvedLooks_ = 0;
    Duration longestLag_{};
    std::vector<std::uint64_t> digests_;
    std::uint64_t delayed_ = 0;
    Duration slowRefusals_{};
    /// Last, so that it is waited for before the rest is destroyed.
    std::shared_future<Status> work_;
};

} // namespace fernbench::replay
