// The engine's only source of time, so that a test can move it by hand.
#pragma once

#include <chrono>

namespace fernbench {

using TimePoint = std::chrono::steady_clock::time_point;
using Duration = std::chrono::steady_clock::duration;

inline double toSeconds(Duration duration) {
    return std::chrono::duration<double>(duration).count();
}

inline Duration fromSeconds(double seconds) {
    return std::chrono::duration_cast<Duration>(std::chrono::duration<double>(seconds));
}

/// The base class tells the system's steady time.
class Clock {
public:
    virtual ~Clock() = default;
    virtual TimePoint now() const { return std::chrono::steady_clock::now(); }
};

inline const Clock& systemClock() {
    static const Clock clock;
    return clock;
}

} // namespace fernbench
