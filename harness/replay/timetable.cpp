#include "harness/replay/timetable.h"

#include <algorithm>
#include <cmath>

namespace fernbench::replay {

void LoggedSeconds::add(const workload::LogEntry& statement) {
    const std::uint64_t index = statements_++;
    if (!std::isfinite(statement.start)) {
        return;
    }
    const double time = std::floor(statement.start);
    if (seconds_.empty()) {
        seconds_.push_back({time, 0});
        return;
    }
    // A clock may be set back, and logs may be joined in any order.
    const bool wentBack = statement.start + std::fmax(statement.seconds, 0) <
                          seconds_.back().time - Timetable::longestPauseSeconds;
    if (time > seconds_.back().time || wentBack) {
        seconds_.push_back({time, index});
    }
}

Timetable::Timetable(const LoggedSeconds& logged, double factor)
    : logged_(logged), factor_(factor) {
    const std::vector<LoggedSeconds::Second>& seconds = logged.all();
    starts_.reserve(seconds.size());
    starts_.push_back(0);
    for (std::size_t i = 1; i < seconds.size(); ++i) {
        const double pause = std::max(seconds[i].time - seconds[i - 1].time - 1, 0.0) / factor;
        shortenedPauses_ += pause > longestPauseSeconds ? 1 : 0;
        starts_.push_back(starts_.back() + 1 / factor + std::min(pause, longestPauseSeconds));
    }
}

Duration Timetable::dueOf(std::uint64_t index, const workload::LogEntry& statement) const {
    const std::vector<LoggedSeconds::Second>& seconds = logged_.all();
    const auto next =
        std::ranges::upper_bound(seconds, index, {}, &LoggedSeconds::Second::firstIndex);
    const auto place = static_cast<std::size_t>(next - seconds.begin()) - 1;
    const LoggedSeconds::Second& second = seconds[place];
    double into = statement.start - second.time;
    if (!statement.isStartExact || !std::isfinite(into)) {
        const std::uint64_t end = next != seconds.end() ? next->firstIndex : logged_.statements();
        // One that began in an earlier second has its place in the log by its end.
        into = static_cast<double>(index - second.firstIndex) /
                   static_cast<double>(end - second.firstIndex) -
               (into < 0 ? std::fmax(statement.seconds, 0) : 0);
    }
    return fromSeconds(std::max(starts_[place] + std::min(into, 1.0) / factor_, 0.0));
}

std::uint64_t Timetable::surelyDueBy(Duration time) const {
    const auto passed = static_cast<std::size_t>(
        std::ranges::upper_bound(starts_, toSeconds(time) - 1 / factor_) - starts_.begin());
    return passed < starts_.size() ? logged_.all()[passed].firstIndex : logged_.statements();
}

} // namespace fernbench::replay
