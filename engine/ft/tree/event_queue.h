// Holds the latest events for an observer, who can never slow the store by being late.
#pragma once

#include "engine/ft/observation.h"

#include <deque>
#include <mutex>

namespace fernbench::ft {

class EventQueue {
public:
    void push(const Event& event) {
        const std::lock_guard lock(mutex_);
        if (events_.size() == capacity) {
            events_.pop_front();
            ++dropped_;
        }
        events_.push_back(event);
    }

    std::vector<Event> take() {
        const std::lock_guard lock(mutex_);
        std::vector<Event> taken(events_.begin(), events_.end());
        events_.clear();
        return taken;
    }

    std::uint64_t dropped() const {
        const std::lock_guard lock(mutex_);
        return dropped_;
    }

private:
    static constexpr std::size_t capacity = 16384;

    mutable std::mutex mutex_;
    std::deque<Event> events_;
    std::uint64_t dropped_ = 0;
};

} // namespace fernbench::ft
