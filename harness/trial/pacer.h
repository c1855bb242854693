// When each transaction is due, at a fixed offered rate. The times do not depend on how the target
// keeps up, so a stall delays no later due time.
#pragma once

#include "engine/base/clock.h"

#include <atomic>
#include <cstdint>
#include <mutex>

namespace fernbench::run {

/// Any thread may call any method.
class Pacer {
public:
    struct Turn {
        TimePoint due;
        std::uint64_t schedule = 0;
    };

    /// Operations a second; with zero, each is due at once.
    explicit Pacer(std::uint64_t rate) : rate_(rate) {}

    /// Starts a new schedule now, with no backlog.
    void setRate(std::uint64_t rate);
    /// A transaction is due when its last operation is.
    Turn take(std::uint64_t operations);
    /// False if the rate has changed since it was taken.
    bool holds(const Turn& turn) const { return turn.schedule == schedule_; }
    void noteDone(std::uint64_t operations) { done_ += operations; }
    /// The operations that are due and not done, of `limit` in all; absent without a rate.
    double backlog(std::uint64_t limit) const;

private:
    std::atomic<std::uint64_t> rate_;
    std::atomic<std::uint64_t> schedule_ = 0;
    std::atomic<std::uint64_t> done_ = 0;

    mutable std::mutex mutex_;
    TimePoint start_ = systemClock().now();
    std::uint64_t taken_ = 0;
    std::uint64_t doneBefore_ = 0;
};

} // namespace fernbench::run
