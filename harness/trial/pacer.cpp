#include "harness/trial/pacer.h"

#include "harness/results/format.h"

#include <algorithm>

namespace fernbench::run {

void Pacer::setRate(std::uint64_t rate) {
    const std::lock_guard lock(mutex_);
    rate_ = rate;
    start_ = systemClock().now();
    taken_ = 0;
    doneBefore_ = done_;
    ++schedule_;
}

Pacer::Turn Pacer::take(std::uint64_t operations) {
    std::unique_lock lock(mutex_, std::defer_lock);
    if (rate_ > 0) {
        lock.lock();
    }
    if (!lock || rate_ == 0) {
        return {systemClock().now(), schedule_};
    }
    taken_ += operations;
    return {start_ + fromSeconds(static_cast<double>(taken_) / static_cast<double>(rate_)),
            schedule_};
}

double Pacer::backlog(std::uint64_t limit) const {
    const std::lock_guard lock(mutex_);
    const double due =
        static_cast<double>(doneBefore_) +
        std::floor(static_cast<double>(rate_) * toSeconds(systemClock().now() - start_));
    return rate_ == 0 ? results::absent
                      : std::max(0.0, std::min(due, static_cast<double>(limit)) -
                                          static_cast<double>(done_));
}

} // namespace fernbench::run
