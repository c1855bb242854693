// What the clients of one replay share: the target's sessions, and where their work is counted.
#pragma once

#include "harness/replay/cue.h"
#include "harness/targets/api/target.h"

#include <atomic>
#include <mutex>
#include <set>

namespace fernbench::replay {

/// Each is called on a client's thread. The first two are called once for each logged statement.
struct Scoring {
    /// As soon as it has ended. `error` is MySQL's number, or zero.
    std::function<void(const Cue&, TimePoint start, int error, std::uint64_t retries)> ended;
    std::function<void(const Cue&, const std::string& reason)> leftOut;
    /// Nothing was asked of the target until now.
    std::function<void()> idle;
};

/// Any thread may use it.
class Stage {
public:
    Stage(targets::Target& target, const targets::SessionOptions& options, Scoring scoring)
        : target_(target), options_(options), scoring_(std::move(scoring)) {}

    Result<std::shared_ptr<targets::SqlSession>> openSession();
    /// Makes the statements under way, and all later ones, fail as `Cancelled`.
    void cancel();

    const Scoring& scoring() const { return scoring_; }
    /// Keeps a sentence for the trial's notes, once.
    void note(std::string sentence);
    std::vector<std::string> notes() const;

private:
    targets::Target& target_;
    const targets::SessionOptions options_;
    const Scoring scoring_;

    mutable std::mutex mutex_;
    std::vector<std::weak_ptr<targets::SqlSession>> sessions_;
    std::set<std::string> notes_;
    std::uint64_t opened_ = 0;
    Duration openingTime_{};
    bool isCancelled_ = false;
};

/// The session of the connection that a lane is playing. It is opened by its first statement.
class LaneSession {
public:
    struct Sent {
        targets::SqlReply reply;
        TimePoint start; ///< After its clock and its ids were set.
    };

    explicit LaneSession(Stage& stage) : stage_(stage) {}

    /// Deals with a cue that has nothing to send, and says whether this was one.
    Result<bool> passOver(const Cue& cue);
    Result<Sent> send(const Cue& cue);
    /// The cue is done with, for better or worse.
    void follow(const Cue& cue) { mayHoldLocks_ = cue.after.mayHoldLocks(); }
    Status rollBack();
    /// Rolls back the transaction in which this cue has failed, and leaves out the rest of it.
    Status abandon(const Cue& cue);
    /// Its locks are free when this returns.
    Status close();

    bool mayHoldLocks() const { return mayHoldLocks_ && !isAbandoned_; }

private:
    Status setCircumstance(std::string_view name, const std::string& value);

    Stage& stage_;
    std::shared_ptr<targets::SqlSession> session_;
    double timestamp_ = results::absent;
    bool mayHoldLocks_ = false;
    bool isAbandoned_ = false;
};

} // namespace fernbench::replay
