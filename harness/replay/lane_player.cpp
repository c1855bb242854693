#include "harness/replay/lane_player.h"

#include "engine/base/bytes.h"

#include <thread>

namespace fernbench::replay {
namespace {

constexpr std::size_t repeatableBytes = mebibyte;
constexpr std::uint64_t retryLimit = 20;

} // namespace

Status LanePlayer::play(Cue cue) {
    if (cue.kind == Cue::Kind::Close || cue.effect == Effect::Begin) {
        earlier_.clear();
        earlierBytes_ = 0;
    }
    if (FB_TRY(session_.passOver(cue))) {
        return {};
    }
    LaneSession::Sent sent = FB_TRY(session_.send(cue));
    std::uint64_t retries = 0;
    while (targets::losesTransaction(sent.reply.errorNumber) && earlierBytes_ <= repeatableBytes &&
           retries < retryLimit) {
        // The winner gets time to finish, and two losers do not come back together.
        const std::uint64_t microseconds =
            checksum("", cue.index + retries) % (500 * (retries + 1));
        std::this_thread::sleep_for(std::chrono::microseconds(microseconds));
        ++retries;
        sent.reply = FB_TRY(tryAgain(cue));
    }
    if (cue.kind == Cue::Kind::Statement) {
        stage_.scoring().ended(cue, sent.start, sent.reply.errorNumber, retries);
    }
    session_.follow(cue);
    const bool isLost = targets::isConflict(sent.reply.errorNumber);
    FB_TRY(isLost ? session_.abandon(cue) : Status());
    if (isLost || !cue.after.isOpen()) {
        earlier_.clear();
        earlierBytes_ = 0;
    } else if (sent.reply.errorNumber == 0) {
        keep(std::move(cue));
    }
    return {};
}

Result<targets::SqlReply> LanePlayer::tryAgain(const Cue& cue) {
    FB_TRY(session_.rollBack());
    for (const Cue& before : earlier_) {
        if (targets::SqlReply reply = FB_TRY(session_.send(before)).reply;
            targets::isConflict(reply.errorNumber)) {
            return reply;
        }
    }
    return FB_TRY(session_.send(cue)).reply;
}

void LanePlayer::keep(Cue cue) {
    earlierBytes_ += cue.bytes();
    if (earlierBytes_ <= repeatableBytes) {
        earlier_.push_back(std::move(cue));
    }
}

} // namespace fernbench::replay
