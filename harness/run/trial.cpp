#include "harness/run/trial.h"

#include "harness/run/observer.h"
#include "harness/run/phase_clients.h"
#include "harness/run/phase_recorder.h"
#include "harness/run/read_back.h"
#include "harness/run/table_plans.h"

#include <algorithm>

namespace fernbench::run {
namespace {

using results::State;

constexpr std::chrono::milliseconds samplePeriod{100};

TimePoint now() {
    return systemClock().now();
}

/// The next multiple of the period after `start`. Samples keep to the clock however late one was.
TimePoint nextTick(TimePoint start) {
    return start + ((now() - start) / samplePeriod + 1) * samplePeriod;
}

class TrialRunner {
public:
    TrialRunner(const workload::Workload& workload, const targets::TargetInfo& info,
                Control& control, const TrialListener& listener)
        : workload_(workload), info_(info), control_(control), listener_(listener),
          update_{plannedTrial(info, workload.profile.settings)}, shared_(workload) {}

    void run(const targets::TargetSetup& setup) {
        summary().state = State::Running;
        announce("starting");
        Status outcome = runPhases(setup);
        if (observer_) {
            observer_->describe(summary());
            observer_.reset();
            addNotes();
        }
        if (const Status closed = target_ ? target_->close() : Status(); !closed) {
            outcome = fail(ErrorCode::Io, "{}{}", outcome ? "" : outcome.error().message + "; ",
                           closed.error().message);
        }
        target_.reset();
        const ErrorCode code = outcome ? ErrorCode::Cancelled : outcome.error().code;
        if (code == ErrorCode::Cancelled) {
            summary().state = outcome ? State::Finished : State::Stopped;
        } else {
            summary().state = code == ErrorCode::Unavailable ? State::Skipped : State::Failed;
        }
        announce(code == ErrorCode::Cancelled ? "" : outcome.error().message);
    }

private:
    results::TrialSummary& summary() { return update_.summary; }

    void publish() {
        listener_(update_);
        update_ = {std::move(update_.summary)};
    }

    void announce(std::string message) {
        summary().message = std::move(message);
        summary().progress = results::absent;
        publish();
    }

    Status unlessStopped() const {
        return control_.stop ? Status(fail(ErrorCode::Cancelled, "stopped")) : Status();
    }

    Status runPhases(const targets::TargetSetup& setup) {
        target_ = FB_TRY(info_.start(setup));
        FB_TRY(target_->createTables(planTables(workload_)));
        observer_.emplace(*target_, control_);
        observer_->describe(summary());
        for (std::size_t phase = 0; phase < workload_.profile.phases.size(); ++phase) {
            FB_TRY(unlessStopped());
            FB_TRY(runPhase(phase));
        }
        return info_.storesRows ? compareRows() : Status();
    }

    void sample(PhaseRecorder& recorder, TimePoint time, const Tally& tally) {
        Observer::Seen seen = observer_->take();
        recorder.addSample(time, tally, seen.observation,
                           info_.storesRows ? shared_.size.bytes() : results::absent);
        const results::PhaseSummary& phase = summary().phases.back();
        mostDataBytes_ = std::fmax(mostDataBytes_, std::fmax(phase.logicalBytes, phase.diskBytes));
        update_.shapes = std::move(seen.shapes);
        publish();
    }

    Status runPhase(std::size_t index) {
        const workload::Phase& phase = workload_.profile.phases[index];
        if (std::string why = workload_.whySkipped(phase); !why.empty()) {
            summary().phases.push_back({.name = phase.name,
                                        .start = toSeconds(now() - std::min(origin_, now())),
                                        .rows = results::absent,
                                        .isOneOff = true,
                                        .whySkipped = std::move(why)});
            return {};
        }
        const std::string place = "phase " + phase.name;
        auto clients = FB_TRY(within(place, PhaseClients::connect(shared_, index, *target_)));
        summary().message = phase.name;
        const TimePoint start = now();
        origin_ = std::min(origin_, start);
        PhaseRecorder recorder(update_, phase.name, origin_, start, phase.isOneOff());
        clients->start(start);
        follow(*clients, recorder, start,
               phase.duration ? start + *phase.duration : TimePoint::max());
        while (!clients->waitForAll(now() + samplePeriod)) {
            if (control_.stop) {
                clients->cancel();
            }
        }
        auto groups = clients->outcome();
        clients.reset();
        FB_TRY(unlessStopped());
        results::PhaseSummary& done = summary().phases.back();
        done.groups = FB_TRY(within(place, std::move(groups)));
        if (phase.isOneOff()) {
            done.rows = done.groups.front().rows;
            done.seconds = std::ranges::max(done.groups, {}, &results::GroupSummary::end).end -
                           done.groups.front().start;
        }
        return writes(workload_.profile, phase) ? drain(recorder) : Status();
    }

    /// Samples the clients until they have ended.
    void follow(PhaseClients& clients, PhaseRecorder& recorder, TimePoint start,
                TimePoint deadline) {
        for (bool ended = false, stopping = false; !ended;) {
            const TimePoint tick = nextTick(start);
            ended = clients.waitUntil(now() < deadline ? std::min(tick, deadline) : tick);
            if (control_.stop) {
                clients.cancel();
            }
            if (!ended && (control_.stop || now() >= deadline) && !std::exchange(stopping, true)) {
                // The transactions under way join this sample, or they would make a sliver of one.
                clients.stop();
                ended = clients.waitUntil(now() + samplePeriod);
            }
            const TimePoint time = now();
            const Tally tally = clients.takeTally();
            summary().progress = clients.progress().value_or(
                std::min(1.0, toSeconds(time - start) / toSeconds(deadline - start)));
            if (ended) {
                observer_->refresh();
            }
            sample(recorder, time, tally);
        }
    }

    Status drain(PhaseRecorder& recorder) {
        announce("drain");
        recorder.beginDrain();
        const TimePoint start = now();
        TimePoint end;
        auto work = std::async(std::launch::async, [&] {
            Status status = target_->drain();
            end = now();
            return status;
        });
        while (work.wait_until(nextTick(start)) != std::future_status::ready) {
            sample(recorder, now(), {});
        }
        if (const Status drained = work.get(); drained) {
            summary().phases.back().drainSeconds = toSeconds(end - start);
        } else if (drained.error().code == ErrorCode::Unsupported) {
            drainNote_ =
                fmt::format("Its deferred work could not be drained: {}.", drained.error().message);
        } else {
            return within("the drain", drained);
        }
        const TimePoint time = now();
        summary().phases.back().sizes = observer_->inspect();
        observer_->refresh();
        sample(recorder, time, {});
        return {};
    }

    Status compareRows() {
        announce("reading the rows back");
        ReadBack found =
            FB_TRY(readBack(*FB_TRY(target_->connect()), workload_.profile.tables, control_));
        summary().contents = std::move(found.tables);
        // This exact size replaces the running count, back to the last phase that wrote.
        for (std::size_t phase = summary().phases.size(); phase-- > 0;) {
            summary().phases[phase].logicalBytes = static_cast<double>(found.logicalBytes);
            if (writes(workload_.profile, workload_.profile.phases[phase])) {
                break;
            }
        }
        return {};
    }

    void addNotes() {
        const workload::Profile& profile = workload_.profile;
        const auto noteIf = [&](bool condition, std::string note) {
            if (condition) {
                summary().notes.push_back(std::move(note));
            }
        };
        noteIf(!drainNote_.empty(), drainNote_);
        if (!info_.storesRows || summary().phases.size() <= profile.mainPhase) {
            return;
        }
        const results::PhaseSummary& main = summary().phases[profile.mainPhase];
        const auto& tables = summary().contents;
        noteIf(!tables.empty() && std::ranges::none_of(tables, &results::TableContents::rows),
               "Its tables ended with no rows.");
        noteIf(main.seconds < 1 && !main.isOneOff,
               "The main phase took under a second, too short to plot or to judge by.");
        noteIf(main.rowsPerSecond() < 0.95 * static_cast<double>(profile.settings.count("rate")),
               "It fell behind the offered rate, so its latency is mostly time in the queue.");
        noteIf(mostDataBytes_ < static_cast<double>(profile.settings.bytes("memory")),
               "The data never outgrew the memory.");
        noteIf(main.checkpoints < 2 && writes(profile, profile.phases[profile.mainPhase]) &&
                   !profile.phases[profile.mainPhase].isBulk && !main.isOneOff,
               "The main phase saw fewer than two checkpoints, too few to show their cost.");
        const double hitRate = shared_.size.upsertHitRate();
        noteIf(results::isKnown(hitRate),
               fmt::format("About {:.0f}% of the upserts met a row.", 100 * hitRate));
        noteIf(shared_.size.isEstimate(),
               "Its plotted compression ratio is an estimate, since rows were changed or deleted.");
    }

    const workload::Workload& workload_;
    const targets::TargetInfo& info_;
    Control& control_;
    const TrialListener& listener_;
    results::TrialUpdate update_;
    PhaseClients::Shared shared_;
    TimePoint origin_ = TimePoint::max();
    std::string drainNote_;
    double mostDataBytes_ = 0;
    std::unique_ptr<targets::Target> target_;
    std::optional<Observer> observer_;
};

} // namespace

results::TrialSummary plannedTrial(const targets::TargetInfo& target,
                                   const workload::Settings& settings) {
    return {.target = target.name,
            .title = target.title,
            .settings = settings.inGroups(target.settingGroups),
            .storesRows = target.storesRows};
}

void runTrial(const workload::Workload& workload, const targets::TargetInfo& target,
              const targets::TargetSetup& setup, Control& control, const TrialListener& listener) {
    TrialRunner(workload, target, control, listener).run(setup);
}

} // namespace fernbench::run
