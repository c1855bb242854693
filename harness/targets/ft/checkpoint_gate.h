// The hold on the checkpoints of a store in this process.
#pragma once

#include "engine/base/clock.h"
#include "harness/targets/api/checkpoint_hold.h"

#include <atomic>
#include <thread>

namespace fernbench::targets {

class CheckpointGate final : public CheckpointHold {
public:
    void arm() override { armedAt_ = systemClock().now(); }
    void release() override { armedAt_ = TimePoint::max(); }
    bool isHolding() const override { return isHolding_; }
    bool blocksCommits() const override { return blocksCommits_; }
    void setBlocksCommits(bool blocks) { blocksCommits_ = blocks; }

    /// The engine calls this at the last moment of each checkpoint.
    void pass(TimePoint checkpointStart) {
        while (lastStart_ >= armedAt_.load()) {
            isHolding_ = true;
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        }
        isHolding_ = false;
        lastStart_ = checkpointStart;
    }

private:
    std::atomic<TimePoint> armedAt_ = TimePoint::max();
    std::atomic<bool> isHolding_ = false;
    bool blocksCommits_ = false;
    TimePoint lastStart_ = TimePoint::min();
};

} // namespace fernbench::targets
