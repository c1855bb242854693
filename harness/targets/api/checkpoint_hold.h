// Keeps a checkpoint from taking effect, so that a kill can come when recovery has most to do.
#pragma once

namespace fernbench::targets {

class CheckpointHold {
public:
    virtual ~CheckpointHold() = default;

    /// Holds the first checkpoint that follows one begun from now on, and so ends a whole cycle.
    virtual void arm() = 0;
    virtual void release() = 0;
    virtual bool isHolding() const = 0;
    /// Whether commits wait for a held checkpoint, so that the log can grow no further.
    virtual bool blocksCommits() const = 0;
};

} // namespace fernbench::targets
