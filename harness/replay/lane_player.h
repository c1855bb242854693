// One client of a concurrent replay. It plays a lane's cues in order.
#pragma once

#include "harness/replay/stage.h"

namespace fernbench::replay {

/// The replay meets deadlocks that the log's server never had. So a transaction that loses one is
/// sent again from its start, as its application would do. One whose lock wait runs out is given
/// up.
class LanePlayer {
public:
    explicit LanePlayer(Stage& stage) : stage_(stage), session_(stage) {}

    Status play(Cue cue);

private:
    /// Sends the transaction's earlier statements, and then this one. The reply is that of the
    /// first to meet a conflict, or else this one's.
    Result<targets::SqlReply> tryAgain(const Cue& cue);
    void keep(Cue cue);

    Stage& stage_;
    LaneSession session_;
    /// The open transaction's statements that succeeded, unless they are too many.
    std::vector<Cue> earlier_;
    std::size_t earlierBytes_ = 0;
};

} // namespace fernbench::replay
