// The cues that have been read and not yet played, in a queue for each lane. It is bounded.
//
// A client that waits for a lock takes no cues, so its queue may fill all the room, and the
// holder's COMMIT would never be read. Two rules prevent that. A lane begins a transaction only
// when its end has been read, or the reader is far past its start. And the reader goes on beyond
// the usual bound while a lane is in a transaction whose end it lacks.
#pragma once

#include "engine/base/bytes.h"
#include "harness/replay/cue.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <vector>

namespace fernbench::replay {

/// One thread reads, and one takes from each queue. Any may ask for figures, and close it.
class ReadAhead {
public:
    static constexpr std::size_t usualBytes = 8 * mebibyte;
    /// Times the usual bound. Past it, only the end of a lock wait helps.
    static constexpr std::size_t utmostFactor = 8;

    /// With one lane, all cues go into its queue, in order.
    explicit ReadAhead(std::size_t lanes, std::size_t bytes = usualBytes)
        : bytes_(bytes), queues_(lanes) {}

    /// Takes them all, and then waits for room. False once it is closed.
    bool push(std::vector<Cue>& cues);
    /// No more will be pushed.
    void finish();
    /// Waits until the reader has to wait, or has finished.
    void awaitFilled();
    /// Cues can be taken from now on, each when it is due.
    void open(TimePoint start);
    /// Makes all calls return at once.
    void close();

    /// Waits for the lane's next cue. Empty at the end.
    std::optional<Cue> take(std::size_t lane);

    struct Overdue {
        std::uint64_t statements = 0;
        Duration longest{};
    };
    /// What it holds that is due by then.
    Overdue overdueAt(Duration time) const;
    /// Whether the clients have used up nearly all that was read.
    bool isStarved() const;

private:
    struct Queued {
        Cue cue;
        std::uint64_t offset = 0; ///< The bytes that were pushed before it.
    };
    struct Queue {
        std::deque<Queued> cues;
        std::size_t endings = 0; ///< Cues after which it holds no lock.
        bool mayHoldLocks = false;
        std::condition_variable changed;
    };

    bool isReady(const Queue& queue) const;
    bool hasRoom() const;
    void wakeAll();

    const std::size_t bytes_;
    mutable std::mutex mutex_;
    std::vector<Queue> queues_;
    std::condition_variable readerChanged_;
    std::uint64_t pushedBytes_ = 0;
    std::size_t queuedBytes_ = 0;
    bool isFull_ = false;
    bool isFinished_ = false;
    bool isClosed_ = false;
    std::optional<TimePoint> start_;
};

} // namespace fernbench::replay
