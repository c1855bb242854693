#include "harness/replay/playback.h"

#include "harness/replay/file_mark.h"
#include "harness/replay/lane_player.h"

#include <algorithm>

namespace fernbench::replay {

Playback::Playback(LogSurvey survey, const PlayOptions& options, targets::Target& target,
                   Scoring scoring)
    : survey_(std::move(survey)), options_(options),
      stage_(target, {options.speed.isSerial() ? std::chrono::seconds(0) : lockWait},
             std::move(scoring)),
      readAhead_(options.speed.isSerial() ? 1 : options.connections) {}

Result<std::unique_ptr<Playback>> Playback::open(const workload::NamedFile& log,
                                                 const PlayOptions& options,
                                                 targets::Target& target, Scoring scoring,
                                                 const Progress& progress) {
    FB_TRY(checkMarkedSize(log));
    LogSurvey survey = FB_TRY(surveyLog(log, options.statementLimit, progress));
    FB_TRY(checkSpeed(options.speed, survey));
    std::unique_ptr<Playback> made(
        new Playback(std::move(survey), options, target, std::move(scoring)));
    const Timetable* timetable =
        options.speed.isPaced()
            ? &made->timetable_.emplace(made->survey_.seconds, options.speed.factor)
            : nullptr;
    made->script_ = FB_TRY(Script::open(log, made->survey_, options, timetable));
    made->work_ = std::async(std::launch::async, &Playback::readAndPlay, made.get()).share();
    made->readAhead_.awaitFilled();
    return made;
}

Playback::~Playback() {
    cancel();
}

void Playback::start(TimePoint time) {
    start_ = time;
    readAhead_.open(time);
}

bool Playback::waitUntil(TimePoint time) const {
    return work_.wait_until(time) == std::future_status::ready;
}

void Playback::cancel() {
    stop();
    stage_.cancel();
}

Status Playback::readAndPlay() {
    std::vector<std::future<Status>> clients;
    Status outcome = read(clients);
    outcome ? readAhead_.finish() : cancel();
    // The others are cancelled by the one that has failed.
    for (std::future<Status>& client : clients) {
        if (Status ended = client.get();
            !ended && (outcome || outcome.error().code == ErrorCode::Cancelled)) {
            outcome = std::move(ended);
        }
    }
    return outcome;
}

Status Playback::read(std::vector<std::future<Status>>& clients) {
    constexpr std::size_t batchBytes = 64 * kibibyte;
    std::vector<Cue> cues;
    for (bool hasMore = true; hasMore;) {
        for (std::size_t bytes = 0; hasMore && bytes < batchBytes;) {
            const std::size_t known = cues.size();
            hasMore = FB_TRY(script_->next(cues));
            for (const Cue& cue : std::span(cues).subspan(known)) {
                bytes += cue.bytes();
                while (clients.size() <= (options_.speed.isSerial() ? 0 : cue.lane)) {
                    clients.push_back(
                        std::async(std::launch::async, &Playback::playLane, this, clients.size()));
                }
            }
        }
        hasMore = readAhead_.push(cues) && hasMore;
    }
    return {};
}

Status Playback::feed(std::size_t lane, const std::function<Status(Cue)>& play) {
    while (std::optional<Cue> cue = readAhead_.take(lane)) {
        const bool isLogged = cue->isLogged();
        if (asking_++ == 0) {
            stage_.scoring().idle();
        }
        const Status played = play(std::move(*cue));
        --asking_;
        FB_TRY(played);
        done_ += isLogged ? 1 : 0;
    }
    return {};
}

Status Playback::playSerially() {
    SerialPlayer player(stage_, survey_.classes.size(), options_.connections);
    FB_TRY(feed(0, [&](Cue cue) { return player.play(std::move(cue)); }));
    if (done_ == survey_.statements()) {
        FB_TRY(player.finish());
        digests_ = player.digests();
    }
    delayed_ = player.delayed();
    slowRefusals_ = player.slowRefusals();
    return {};
}

Status Playback::playConcurrently(std::size_t lane) {
    LanePlayer player(stage_);
    return feed(lane, [&](Cue cue) { return player.play(std::move(cue)); });
}

Status Playback::playLane(std::size_t lane) {
    Status outcome = options_.speed.isSerial() ? playSerially() : playConcurrently(lane);
    if (!outcome) {
        cancel();
    }
    return outcome;
}

double Playback::progress() const {
    return static_cast<double>(done_) /
           static_cast<double>(std::max<std::uint64_t>(survey_.statements(), 1));
}

// What is due may be more than has been read.
double Playback::sampleBacklog() {
    ++looks_;
    starvedLooks_ += readAhead_.isStarved() ? 1 : 0;
    if (!timetable_) {
        return results::absent;
    }
    const Duration time = systemClock().now() - start_;
    const double unread =
        static_cast<double>(timetable_->surelyDueBy(time)) - static_cast<double>(done_);
    const ReadAhead::Overdue overdue = readAhead_.overdueAt(time);
    longestLag_ = std::max(longestLag_, overdue.longest);
    return std::max(static_cast<double>(overdue.statements + asking_), unread);
}

Status Playback::outcome() {
    return work_.get();
}

std::vector<std::string> Playback::notes() const {
    std::vector<std::string> all = stage_.notes();
    if (looks_ >= 10 && 4 * starvedLooks_ >= looks_) {
        all.emplace_back("It ran the statements as fast as the log could be read, so its own rate "
                         "may be higher.");
    }
    if (longestLag_ > std::chrono::seconds(1)) {
        all.push_back(fmt::format(
            "It fell up to {} behind the log's pace. Its latencies leave that wait out.",
            formatFigure(toSeconds(longestLag_), results::Unit::Seconds)));
    }
    if (delayed_ > 0) {
        all.push_back(fmt::format("{} met another connection's lock, and went when that was free.",
                                  results::counted(delayed_, "statement")));
    }
    if (slowRefusals_ > Duration::zero()) {
        all.push_back(fmt::format(
            "It waits a second at least for a lock, so putting those aside took {}. That counts in "
            "its rate and its stalls, but is a cost of the serial replay, and not of the workload.",
            formatFigure(toSeconds(slowRefusals_), results::Unit::Seconds)));
    }
    if (script_->evictions() > 0) {
        all.push_back(fmt::format(
            "The log has more than {} at once, so an idle one lost its session {}. Its settings "
            "were sent again; its temporary tables were lost. The parameter '{}' raises the limit.",
            results::counted(options_.connections, "connection"),
            results::counted(script_->evictions(), "time"), connectionsParameter));
    }
    if (timetable_ && timetable_->shortenedPauses() > 0) {
        all.push_back(fmt::format("It waited only a minute for {} of the log.",
                                  results::counted(timetable_->shortenedPauses(), "longer pause")));
    }
    return all;
}

void Playback::addAnswers(std::span<results::OperationFigures> classes) const {
    for (std::size_t place = 0; place < digests_.size(); ++place) {
        const std::string& fingerprint = survey_.classes[place].name;
        classes[place].answerDigest = digests_[place];
        if (fingerprint == results::otherClasses) {
            classes[place].whyAnswersMayDiffer = "it stands for many classes";
        } else if (survey_.seconds.all().empty() && readsClock(fingerprint)) {
            classes[place].whyAnswersMayDiffer = "it reads the clock";
        } else {
            classes[place].whyAnswersMayDiffer = whyAnswersMayDiffer(fingerprint);
        }
    }
}

Status Playback::addPlans(std::span<results::OperationFigures> classes, const Progress& progress) {
    const std::shared_ptr<targets::SqlSession> session = FB_TRY(stage_.openSession());
    for (std::size_t place = 0; place < classes.size(); ++place) {
        FB_TRY(report(progress, static_cast<double>(place), static_cast<double>(classes.size())));
        if (const std::string& sample = script_->samples()[place];
            !sample.empty() && survey_.classes[place].name != results::otherClasses) {
            classes[place].plan = FB_TRY(session->plan(sample));
        }
    }
    return {};
}

} // namespace fernbench::replay
