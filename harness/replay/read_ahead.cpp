#include "harness/replay/read_ahead.h"

#include <algorithm>

namespace fernbench::replay {

// While the reader waits, the oldest cue is more than half the bound behind it. So some lane can
// always go on.
bool ReadAhead::isReady(const Queue& queue) const {
    return start_ && !queue.cues.empty() &&
           (queue.endings > 0 || queue.mayHoldLocks || isFinished_ || queues_.size() == 1 ||
            pushedBytes_ - queue.cues.front().offset >= bytes_ / 2);
}

bool ReadAhead::hasRoom() const {
    const auto lacksEnding = [](const Queue& queue) {
        return queue.mayHoldLocks && queue.endings == 0;
    };
    return !isFull_ || (queues_.size() > 1 && queuedBytes_ < utmostFactor * bytes_ &&
                        std::ranges::any_of(queues_, lacksEnding));
}

bool ReadAhead::push(std::vector<Cue>& cues) {
    std::unique_lock lock(mutex_);
    for (Cue& cue : cues) {
        Queue& queue = queues_[queues_.size() > 1 ? cue.lane : 0];
        const std::size_t bytes = cue.bytes();
        queue.endings += cue.after.mayHoldLocks() ? 0 : 1;
        queue.cues.push_back({std::move(cue), pushedBytes_});
        pushedBytes_ += bytes;
        queuedBytes_ += bytes;
    }
    cues.clear();
    for (Queue& queue : queues_) {
        if (isReady(queue)) {
            queue.changed.notify_one();
        }
    }
    if (queuedBytes_ >= bytes_ && !std::exchange(isFull_, true)) {
        readerChanged_.notify_all();
    }
    readerChanged_.wait(lock, [&] { return isClosed_ || hasRoom(); });
    return !isClosed_;
}

std::optional<Cue> ReadAhead::take(std::size_t lane) {
    Queue& queue = queues_[lane];
    std::unique_lock lock(mutex_);
    queue.changed.wait(
        lock, [&] { return isClosed_ || isReady(queue) || (isFinished_ && queue.cues.empty()); });
    if (!isClosed_ && !queue.cues.empty() && queue.cues.front().cue.due > Duration::zero()) {
        if (const TimePoint due = *start_ + queue.cues.front().cue.due; systemClock().now() < due) {
            queue.changed.wait_until(lock, due, [&] { return isClosed_; });
        }
    }
    if (isClosed_ || queue.cues.empty()) {
        return std::nullopt;
    }
    Cue cue = std::move(queue.cues.front().cue);
    queue.cues.pop_front();
    queue.mayHoldLocks = cue.after.mayHoldLocks();
    queue.endings -= queue.mayHoldLocks ? 0 : 1;
    queuedBytes_ -= cue.bytes();
    if (isFull_) {
        // The reader is woken for many cues at a time.
        isFull_ = queuedBytes_ > bytes_ / 4 * 3;
        if (!isFull_ || (queue.mayHoldLocks && queue.endings == 0 && queues_.size() > 1) ||
            queuedBytes_ + cue.bytes() >= utmostFactor * bytes_) {
            readerChanged_.notify_all();
        }
    }
    return cue;
}

void ReadAhead::wakeAll() {
    readerChanged_.notify_all();
    for (Queue& queue : queues_) {
        queue.changed.notify_one();
    }
}

void ReadAhead::finish() {
    const std::lock_guard lock(mutex_);
    isFinished_ = true;
    wakeAll();
}

void ReadAhead::awaitFilled() {
    std::unique_lock lock(mutex_);
    readerChanged_.wait(lock, [&] { return isFull_ || isFinished_ || isClosed_; });
}

void ReadAhead::open(TimePoint start) {
    const std::lock_guard lock(mutex_);
    start_ = start;
    wakeAll();
}

void ReadAhead::close() {
    const std::lock_guard lock(mutex_);
    isClosed_ = true;
    wakeAll();
}

ReadAhead::Overdue ReadAhead::overdueAt(Duration time) const {
    const std::lock_guard lock(mutex_);
    Overdue overdue;
    for (const Queue& queue : queues_) {
        for (auto one = queue.cues.begin(); one != queue.cues.end() && one->cue.due <= time;
             ++one) {
            if (one->cue.kind == Cue::Kind::Statement) {
                ++overdue.statements;
                overdue.longest = std::max(overdue.longest, time - one->cue.due);
            }
        }
    }
    return overdue;
}

bool ReadAhead::isStarved() const {
    const std::lock_guard lock(mutex_);
    return !isFinished_ && queuedBytes_ < bytes_ / 64;
}

} // namespace fernbench::replay
