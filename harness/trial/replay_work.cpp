#include "harness/trial/replay_work.h"

#include "harness/replay/leading_words.h"
#include "harness/replay/playback.h"

namespace fernbench::run {
namespace {

class ReplayWork final : public PhaseWork {
public:
    ReplayWork(std::string name, Progress untimed)
        : name_(std::move(name)), untimed_(std::move(untimed)) {}

    Status open(const workload::Profile& profile, targets::Target& target) {
        const replay::PlayOptions options = FB_TRY(replay::PlayOptions::of(profile));
        isSerial_ = options.speed.isSerial();
        const replay::Scoring scoring{
            .ended = std::bind_front(&ReplayWork::count, this),
            .leftOut =
                [this](const replay::Cue& cue, const std::string& reason) {
                    counter_.leaveOut(cue.lane % slots, cue.operation, reason);
                },
            .idle = [this] { counter_.noteIdle(systemClock().now()); }};
        playback_ =
            FB_TRY(replay::Playback::open(*profile.log(), options, target, scoring, untimed_));
        return {};
    }

    std::vector<results::OperationFigures> operations() const override {
        return playback_->survey().classes;
    }

    void start(TimePoint time) override {
        start_ = time;
        playback_->start(time);
    }

    bool waitUntil(TimePoint time) override { return playback_->waitUntil(time); }
    void stop() override { playback_->stop(); }
    void cancel() override { playback_->cancel(); }

    Tally takeTally() override {
        Tally tally = counter_.take(playback_->isAskingTarget());
        rows_ += tally.rows;
        tally.backlog = playback_->sampleBacklog();
        tally.commits = commits_;
        tally.failures = failures_;
        tally.attempts = tally.commits + tally.failures;
        return tally;
    }

    std::optional<double> progress() const override { return playback_->progress(); }

    Result<std::vector<results::GroupSummary>> outcome() override {
        FB_TRY(playback_->outcome());
        return std::vector<results::GroupSummary>{
            {.name = name_,
             .end = std::max(toSeconds(counter_.lastCompletion() - start_), 0.0),
             .rows = static_cast<double>(rows_)}};
    }

    void addFindings(results::PhaseSummary& /*phase*/,
                     std::span<results::OperationFigures> operations) const override {
        playback_->addAnswers(operations);
    }

    std::vector<std::string> notes() const override { return playback_->notes(); }

    bool hasPlans() const override { return true; }
    Status addPlans(std::span<results::OperationFigures> operations) override {
        return playback_->addPlans(operations, untimed_);
    }

private:
    /// Lanes share so many of the counter's places.
    static constexpr std::size_t slots = 32;

    void count(const replay::Cue& cue, TimePoint start, int error, std::uint64_t retries) {
        using replay::Effect;
        counter_.count(
            cue.lane % slots,
            {.operation = cue.operation, .start = start, .error = error, .retries = retries});
        const bool endsTransaction =
            targets::isConflict(error) ||
            (!cue.after.isOpen() &&
             (cue.effect == Effect::Read || cue.effect == Effect::Write ||
              cue.effect == Effect::Definition || cue.effect == Effect::End));
        if (cue.effect == Effect::End && replay::LeadingWords(cue.text).word() == "rollback") {
            failures_ += cue.wasInTransaction ? 1U : 0U;
        } else if (endsTransaction) {
            ++(error == 0 ? commits_ : failures_);
        }
        if (retries > 0 && !isSerial_) { // There only the statement is sent again.
            failures_ += retries;
        }
    }

    const std::string name_;
    const Progress untimed_;
    TallyCounter counter_{slots};
    bool isSerial_ = false;
    TimePoint start_;
    std::uint64_t rows_ = 0;
    std::atomic<std::uint64_t> commits_ = 0;
    std::atomic<std::uint64_t> failures_ = 0;
    /// Last, since its threads use the rest.
    std::unique_ptr<replay::Playback> playback_;
};

} // namespace

Result<std::unique_ptr<PhaseWork>> replayWork(const workload::Profile& profile,
                                              targets::Target& target, Progress untimed) {
    auto work =
        std::make_unique<ReplayWork>(profile.phases[profile.mainPhase].name, std::move(untimed));
    FB_TRY(work->open(profile, target));
    return work;
}

} // namespace fernbench::run
