#include "harness/replay/stage.h"

namespace fernbench::replay {

Result<std::shared_ptr<targets::SqlSession>> Stage::openSession() {
    const TimePoint start = systemClock().now();
    std::shared_ptr<targets::SqlSession> session = FB_TRY(target_.openSession(options_));
    const std::lock_guard lock(mutex_);
    if (isCancelled_) {
        return fail(ErrorCode::Cancelled, "stopped");
    }
    ++opened_;
    openingTime_ += systemClock().now() - start;
    std::erase_if(sessions_, [](const auto& one) { return one.expired(); });
    sessions_.push_back(session);
    return session;
}

void Stage::cancel() {
    std::unique_lock lock(mutex_);
    isCancelled_ = true;
    const auto sessions = std::exchange(sessions_, {});
    lock.unlock();
    for (const auto& one : sessions) {
        if (const auto session = one.lock()) {
            session->cancel();
        }
    }
}

void Stage::note(std::string sentence) {
    const std::lock_guard lock(mutex_);
    notes_.insert(std::move(sentence));
}

std::vector<std::string> Stage::notes() const {
    const std::lock_guard lock(mutex_);
    std::vector<std::string> all(notes_.begin(), notes_.end());
    if (opened_ >= 100) {
        all.push_back(
            fmt::format("Opening {} took {} in all. That counts in its rate, and in no latency.",
                        results::counted(opened_, "session"),
                        formatFigure(toSeconds(openingTime_), results::Unit::Seconds)));
    }
    return all;
}

Result<bool> LaneSession::passOver(const Cue& cue) {
    if (cue.kind == Cue::Kind::Close) {
        FB_TRY(close());
        return true;
    }
    if (cue.kind == Cue::Kind::LeftOut) {
        stage_.scoring().leftOut(cue, cue.text);
        return true;
    }
    const bool isItsPart = isAbandoned_ && (cue.effect == Effect::End ||
                                            (cue.after.isOpen() && cue.effect != Effect::Begin));
    isAbandoned_ = isItsPart && cue.after.isOpen();
    if (!isItsPart || cue.effect == Effect::Setting || cue.effect == Effect::AutocommitOff) {
        return false;
    }
    follow(cue);
    if (cue.kind == Cue::Kind::Statement) {
        stage_.scoring().leftOut(cue, "its transaction was rolled back");
    }
    return true;
}

Status LaneSession::setCircumstance(std::string_view name, const std::string& value) {
    const targets::SqlReply reply = FB_TRY(session_->send(fmt::format("SET {}={}", name, value)));
    if (reply.errorNumber != 0) {
        stage_.note(fmt::format("It did not take the log's {}, so its rows may differ: error {}.",
                                name, reply.errorNumber));
    }
    return {};
}

Result<LaneSession::Sent> LaneSession::send(const Cue& cue) {
    if (!session_) {
        session_ = FB_TRY(stage_.openSession());
    }
    if (cue.timestamp >= 1 && std::exchange(timestamp_, cue.timestamp) != cue.timestamp) {
        FB_TRY(setCircumstance("timestamp", fmt::format("{:.6f}", cue.timestamp)));
    }
    if (cue.lastInsertId) {
        FB_TRY(setCircumstance("last_insert_id", std::to_string(*cue.lastInsertId)));
    }
    if (cue.insertId) {
        FB_TRY(setCircumstance("insert_id", std::to_string(*cue.insertId)));
    }
    const TimePoint start = systemClock().now();
    targets::SqlReply reply = FB_TRY(session_->send(cue.text));
    return Sent{std::move(reply), start};
}

Status LaneSession::rollBack() {
    FB_TRY(session_->send("ROLLBACK"));
    return {};
}

Status LaneSession::abandon(const Cue& cue) {
    isAbandoned_ = cue.after.isOpen();
    return isAbandoned_ ? rollBack() : Status();
}

Status LaneSession::close() {
    // A server would free the locks a moment after the connection has gone.
    if (session_ && mayHoldLocks_) {
        FB_TRY(rollBack());
        FB_TRY(session_->send("UNLOCK TABLES"));
    }
    session_.reset();
    timestamp_ = results::absent;
    mayHoldLocks_ = false;
    isAbandoned_ = false;
    return {};
}

} // namespace fernbench::replay
