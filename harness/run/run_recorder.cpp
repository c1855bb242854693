#include "harness/run/run_recorder.h"

#include "harness/results/thinning.h"

namespace fernbench::run {

void RunRecorder::adopt(const results::Run& stored) {
    tell({.summary = stored.summary});
    for (std::size_t i = 0; const results::Trial& trial : stored.trials) {
        tell({.trial = i++, .news = trial.asUpdate()});
    }
}

results::Run RunRecorder::finish(results::RunSummary summary) {
    if (const Status saved = save(); !saved) {
        summary.state = results::State::Failed;
        summary.contentsNote +=
            fmt::format(" The run was not wholly saved: {}.", saved.error().message);
    }
    record(summary);
    if (isThinned(run_) && save()) {
        return history_.load(summary.id).value_or(run_);
    }
    return std::move(run_);
}

void RunRecorder::record(const results::RunSummary& summary) {
    results::RunSummary told = summary;
    if (const Status saved = history_.save(summary); !saved) {
        told.state =
            summary.state == results::State::Running ? summary.state : results::State::Failed;
        told.contentsNote +=
            fmt::format(" The run's end was not saved: {}.", saved.error().message);
    }
    tell({.summary = told});
}

void RunRecorder::record(std::size_t trial, const results::TrialUpdate& news) {
    unsaved_[trial].add(news);
    if (news.samples.empty() || systemClock().now() - lastSave_ >= std::chrono::seconds(1)) {
        // This thread also passes on Stop, so it must not wait for another process.
        history_.setPatient(false);
        static_cast<void>(save());
        history_.setPatient(true);
    }
    tell({.trial = trial, .news = news});
}

Status RunRecorder::save() {
    Status saved;
    while (saved && !unsaved_.empty()) {
        auto& [trial, update] = *unsaved_.begin();
        saved = history_.save(run_.summary.id, trial, update);
        if (saved) {
            unsaved_.erase(unsaved_.begin());
        }
    }
    for (auto& [trial, update] : unsaved_) {
        if (update.samples.size() > results::liveRecordLimit) {
            update = {.summary = update.summary, .operations = update.operations};
            lost_ = saved;
        }
    }
    lastSave_ = systemClock().now();
    return saved ? lost_ : saved;
}

void RunRecorder::tell(const results::RunUpdate& update) {
    run_.apply(update);
    thinIfLong(run_);
    listener_(run_, update);
}

} // namespace fernbench::run
