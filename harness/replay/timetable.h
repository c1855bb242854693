// When each of a log's statements is due, at some multiple of the log's own pace.
#pragma once

#include "engine/base/clock.h"
#include "harness/import/query_log/log_entry.h"

#include <vector>

namespace fernbench::replay {

/// The seconds in which the log has statements. A statement's index counts from 0 in the log.
class LoggedSeconds {
public:
    struct Second {
        double time = 0;
        std::uint64_t firstIndex = 0;
    };

    /// Each statement in turn.
    void add(const workload::LogEntry& statement);

    /// Empty if the log has no times.
    const std::vector<Second>& all() const { return seconds_; }
    std::uint64_t statements() const { return statements_; }

private:
    std::vector<Second> seconds_;
    std::uint64_t statements_ = 0;
};

class Timetable {
public:
    /// A longer pause is cut to this.
    static constexpr double longestPauseSeconds = 60;

    /// `logged` has a second at least, and must outlive it.
    Timetable(const LoggedSeconds& logged, double factor);

    /// Since the log's first second. Statements that the log times only to the second are spread
    /// evenly over it, since they did not come in bursts.
    Duration dueOf(std::uint64_t index, const workload::LogEntry& statement) const;
    /// The statements of the seconds that have wholly passed by then.
    std::uint64_t surelyDueBy(Duration time) const;
    std::uint64_t shortenedPauses() const { return shortenedPauses_; }

private:
    const LoggedSeconds& logged_;
    double factor_;
    std::vector<double> starts_; ///< Of each logged second, in the replay's time.
    std::uint64_t shortenedPauses_ = 0;
};

} // namespace fernbench::replay
