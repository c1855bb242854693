#include "harness/replay/serial_player.h"

#include "engine/base/bytes.h"

#include <algorithm>
#include <thread>

namespace fernbench::replay {
namespace {

/// Of cues that are put aside.
constexpr std::size_t pendingLimitBytes = 32 * mebibyte;
/// For a lock that none of the log's connections holds, but the server's own background work.
constexpr std::chrono::seconds foreignLockWait{2};

} // namespace

Status SerialPlayer::play(Cue cue) {
    // Its lane may be another connection's, which would then seem to have gone on.
    if (cue.kind == Cue::Kind::LeftOut) {
        stage_.scoring().leftOut(cue, cue.text);
        return {};
    }
    Lane& lane = places_[cue.lane] != nullptr ? *places_[cue.lane] : takeLane();
    lane.isTaken = cue.kind != Cue::Kind::Close;
    places_[cue.lane] = lane.isTaken ? &lane : nullptr;
    if (lane.cues.empty()) {
        pending_.push_back(&lane);
    }
    pendingBytes_ += cue.bytes();
    lane.cues.push_back(std::move(cue));
    return playPending(false);
}

// Only at the limit of sessions does a connection wait behind one that has ended.
SerialPlayer::Lane& SerialPlayer::takeLane() {
    const auto freest = std::ranges::min_element(
        lanes_, {}, [](const Lane& lane) { return std::pair(lane.isTaken, lane.cues.size()); });
    const bool isFree = freest != lanes_.end() && !freest->isTaken && freest->cues.empty();
    return isFree || lanes_.size() == places_.size() ? *freest : lanes_.emplace_back(stage_);
}

Status SerialPlayer::finish() {
    return playPending(true);
}

// Where a vain attempt is dear, the next comes only when the log shows that the connection went on.
bool SerialPlayer::mustWait(const Lane& lane, bool isAtEnd) const {
    return lane.isBlocked ||
           (isSlowToRefuse_ && lane.wasBlocked && lane.cues.size() == 1 && !isAtEnd);
}

Status SerialPlayer::playPending(bool isAtEnd) {
    while (!pending_.empty()) {
        Lane& first = *std::ranges::min(pending_, {}, [&](const Lane* lane) {
            return std::pair(mustWait(*lane, isAtEnd), lane->cues.front().index);
        });
        if (!mustWait(first, isAtEnd)) {
            FB_TRY(tryFirst(first));
            continue;
        }
        Lane* loser = victim(isAtEnd);
        if (loser == nullptr) {
            break;
        }
        const int error =
            pendingBytes_ > pendingLimitBytes ? targets::lockWaitError : targets::deadlockError;
        score(*loser, {{.errorNumber = error}, systemClock().now()});
        loser->session.follow(loser->cues.front());
        FB_TRY(loser->session.abandon(loser->cues.front()));
        advance(*loser, true);
    }
    return {};
}

bool SerialPlayer::isAnotherInTransaction(const Lane& lane) const {
    return std::ranges::any_of(
        lanes_, [&](const Lane& other) { return &other != &lane && other.session.mayHoldLocks(); });
}

Status SerialPlayer::tryFirst(Lane& lane) {
    const Cue& cue = lane.cues.front();
    const bool heldLocks = lane.session.mayHoldLocks();
    if (!FB_TRY(lane.session.passOver(cue))) {
        LaneSession::Sent sent = FB_TRY(lane.session.send(cue));
        if (sent.reply.errorNumber == targets::lockWaitError && isAnotherInTransaction(lane)) {
            lane.isBlocked = true;
            const Duration taken = systemClock().now() - sent.start;
            isSlowToRefuse_ = taken > std::chrono::milliseconds(900);
            slowRefusals_ += isSlowToRefuse_ ? taken : Duration();
            delayed_ += std::exchange(lane.wasBlocked, true) ? 0 : 1;
            return {};
        }
        for (const TimePoint deadline = sent.start + foreignLockWait;
             sent.reply.errorNumber == targets::lockWaitError && sent.start < deadline;) {
            std::this_thread::sleep_for(std::chrono::milliseconds(2));
            sent = FB_TRY(lane.session.send(cue));
        }
        score(lane, sent);
        lane.session.follow(cue);
        FB_TRY(targets::losesTransaction(sent.reply.errorNumber) ? lane.session.abandon(cue)
                                                                 : Status());
    }
    const bool endsSome = cue.effect == Effect::Begin || cue.effect == Effect::End ||
                          cue.effect == Effect::Savepoint || cue.effect == Effect::Lock;
    advance(lane, heldLocks && (endsSome || !lane.session.mayHoldLocks()));
    return {};
}

void SerialPlayer::advance(Lane& lane, bool freesLocks) {
    pendingBytes_ -= lane.cues.front().bytes();
    lane.cues.pop_front();
    lane.wasBlocked = false;
    for (Lane* other : pending_) {
        other->isBlocked = other->isBlocked && !freesLocks;
    }
    if (lane.cues.empty()) {
        std::erase(pending_, &lane);
    }
}

// The sum does not depend on the order, which a target's own locks may change.
void SerialPlayer::score(const Lane& lane, const LaneSession::Sent& sent) {
    const Cue& cue = lane.cues.front();
    if (cue.kind != Cue::Kind::Statement) {
        return;
    }
    const targets::SqlReply& reply = sent.reply;
    stage_.scoring().ended(cue, sent.start, reply.errorNumber, lane.wasBlocked ? 1 : 0);
    const bool hasAnswer =
        reply.errorNumber == 0 && (cue.effect == Effect::Read || cue.effect == Effect::Write);
    std::string outcome;
    appendFixed(outcome, hasAnswer ? reply.digest : std::uint64_t{reply.errorNumber != 0});
    digests_[cue.operation] += checksum(outcome, cue.index);
}

// If the log's own server had this deadlock, its victim is the connection that went on first.
SerialPlayer::Lane* SerialPlayer::victim(bool isAtEnd) const {
    const bool mustDecide = isAtEnd || pendingBytes_ > pendingLimitBytes;
    const bool mayBeFreed = std::ranges::any_of(
        lanes_, [](const Lane& lane) { return lane.session.mayHoldLocks() && !lane.isBlocked; });
    if (mayBeFreed && !mustDecide) {
        return nullptr;
    }
    Lane* first = std::ranges::min(pending_, {}, [](const Lane* lane) {
        return std::pair(!lane->session.mayHoldLocks(),
                         lane->cues.size() > 1 ? lane->cues[1].index : UINT64_MAX);
    });
    return mustDecide || first->cues.size() > 1 ? first : nullptr;
}

} // namespace fernbench::replay
