// Plays all lanes from one thread, one statement at a time, in the log's order.
//
// Its sessions never wait for a lock. A statement that meets one is put aside, with all that
// follows on its connection, and is sent again whenever a transaction has ended. So overlapping
// transactions cost no time, and the outcome does not depend on timing.
#pragma once

#include "harness/replay/stage.h"

#include <deque>

namespace fernbench::replay {

class SerialPlayer {
public:
    /// The cues' lanes are below `sessionLimit`.
    SerialPlayer(Stage& stage, std::size_t classes, std::size_t sessionLimit)
        : stage_(stage), places_(sessionLimit), digests_(classes) {}

    /// Returns when nothing more can be sent without further cues.
    Status play(Cue cue);
    /// At the log's end: plays what was put aside.
    Status finish();

    /// By class: a digest of each statement's answer or error.
    const std::vector<std::uint64_t>& digests() const { return digests_; }
    /// The statements that had to be put aside.
    std::uint64_t delayed() const { return delayed_; }
    /// The time lost to a target that cannot refuse those at once.
    Duration slowRefusals() const { return slowRefusals_; }

private:
    struct Lane {
        explicit Lane(Stage& stage) : session(stage) {}

        LaneSession session;
        std::deque<Cue> cues;
        bool isTaken = false; ///< By a connection that has more cues to come.
        bool isBlocked = false;
        bool wasBlocked = false; ///< Its first cue, at any time.
    };

    Lane& takeLane();
    Status playPending(bool isAtEnd);
    bool mustWait(const Lane& lane, bool isAtEnd) const;
    Status tryFirst(Lane& lane);
    /// Moves on from the lane's first cue.
    void advance(Lane& lane, bool freesLocks);
    /// Of the lane's first cue. If that was put aside, it counts as one retry.
    void score(const Lane& lane, const LaneSession::Sent& sent);
    /// Null unless the blocked lanes cannot go on without one of them giving up.
    Lane* victim(bool isAtEnd) const;
    bool isAnotherInTransaction(const Lane& lane) const;

    Stage& stage_;
    std::deque<Lane> lanes_;
    /// By a cue's lane: where its connection is played, or null between connections. An earlier
    /// one may have ended with a statement that is still put aside.
    std::vector<Lane*> places_;
    std::vector<Lane*> pending_; ///< Those that have cues.
    std::size_t pendingBytes_ = 0;
    std::vector<std::uint64_t> digests_;
    std::uint64_t delayed_ = 0;
    /// MySQL waits a second at least.
    bool isSlowToRefuse_ = false;
    Duration slowRefusals_{};
};

} // namespace fernbench::replay
