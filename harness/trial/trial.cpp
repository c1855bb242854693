#include "harness/trial/trial.h"

#include "engine/base/text.h"
#include "harness/plan/trial_plan.h"
#include "harness/results/storage/packing.h"
#include "harness/trial/conditions.h"
#include "harness/trial/interference_meter.h"
#include "harness/trial/mark_keeper.h"
#include "harness/trial/observer.h"
#include "harness/trial/phase_clients.h"
#include "harness/trial/phase_recorder.h"
#include "harness/trial/read_back.h"
#include "harness/trial/recovery_step.h"
#include "harness/trial/replay_work.h"
#include "harness/trial/restore_work.h"
#include "harness/trial/staged_phases.h"
#include "harness/trial/trial_notes.h"
#include "harness/trial/trial_target.h"
#include "harness/trial/unwritten_data.h"

#include <algorithm>

namespace fernbench::run {
namespace {

using results::State;

TimePoint now() {
    return systemClock().now();
}

/// The next multiple of the period after `start`. Samples keep to the clock however late one was.
TimePoint nextTick(TimePoint start) {
    return start + ((now() - start) / samplePeriod + 1) * samplePeriod;
}

bool isServerLost(const Status& status) {
    return !status && status.error().kind == ErrorKind::ServerLost;
}

class TrialRunner {
public:
    TrialRunner(const workload::Workload& workload, const Steering& steering,
                const Staging& staging, const targets::TargetInfo& info,
                const targets::TargetSetup& setup, Control& control, const TrialListener& listener)
        : workload_(workload), steering_(steering), staging_(staging), info_(info),
          control_(control), listener_(listener),
          update_{summaryOf(info, workload.profile.settings, workload.profile.log() != nullptr)},
          shared_(workload), marks_(workload.profile, steering.schedule, control),
          target_(shared_, info, setup, staging, control) {}

    void run() {
        summary().state = State::Running;
        announce("starting");
        Status outcome = runPhases();
        if (observer_) {
            describe();
            update_.shapes = observer_->shapesInFull();
            observer_.reset();
            summary().notes.insert(summary().notes.end(), phaseNotes_.begin(), phaseNotes_.end());
            addNotes(summary(), workload_.profile, shared_.size);
            addSettingNotes(summary());
            addMachineNotes(summary(), machine_->usesDisk());
            marks_.addNotes(summary());
            summary().liveSettings.clear();
        }
        if (outcome && !staging_.to.empty()) {
            announce("keeping its files");
            outcome = within("keeping its files", target_.leaveState(summary()));
        }
        if (outcome && steering_.measuresRecovery && staging_.end != Staging::End::BeforeMain) {
            outcome = within("measuring recovery", recover());
        }
        summary().lostServer = isServerLost(outcome);
        if (const Status closed = target_.close(); !closed) {
            summary().lostServer = summary().lostServer || isServerLost(closed);
            outcome = fail(ErrorCode::Io, "{}{}", outcome ? "" : outcome.error().message + "; ",
                           closed.error().message);
        }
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
        summary().isInPhase = false;
        summary().progress = results::absent;
        publish();
    }

    void describe() {
        observer_ ? observer_->describe(summary()) : target_->describe(summary());
        summary().twin = info_.twin; // It means something only beside `isEmbedded`.
    }

    /// Pictures for the replay are all kept at first, and then grow sparser, so that a long trial
    /// has a few hundred.
    void keepShapes(std::vector<results::IndexShape> shapes, double seconds) {
        constexpr double denseSeconds = 40;
        if (!shapes.empty() && seconds >= nextFrameSeconds_) {
            update_.replay.push_back({seconds, packShapes(shapes)});
            nextFrameSeconds_ = seconds + (seconds < denseSeconds ? 0.2 : seconds / 60);
        }
        update_.shapes = std::move(shapes);
    }

    Status unlessStopped() const {
        return control_.stop ? Status(fail(ErrorCode::Cancelled, "stopped")) : Status();
    }

    Status recover() {
        FB_TRY(target_.reopenIfLeft());
        return measureRecovery({shared_, target_.setup(), *target_, control_, summary(),
                                [this](std::string message) { announce(std::move(message)); },
                                !staging_.isWhole()});
    }

    Status runPhases() {
        machine_.emplace(target_.setup(), info_.storesRows);
        interference_.pass(machine_->read());
        FB_TRY(target_.start());
        describe();
        publish(); // The parent reads the settings back.
        workload::SettingList live = target_->liveSettings();
        if (workload_.profile.log() == nullptr) {
            live.push_back(&settingOf(&workload::Settings::rate));
        }
        summary().liveSettings = namesOf(staging_.isWhole() ? live : workload::SettingList());
        observer_.emplace(*target_, control_, target_.setup().settings, std::move(live));
        for (std::size_t phase = 0; phase < phaseCount(workload_.profile, staging_); ++phase) {
            FB_TRY(unlessStopped());
            FB_TRY(runPhase(phase));
            if (summary().phases.back().whySkipped.empty()) {
                interference_.measure(machine_->read(), summary());
            }
        }
        summary().liveSettings.clear();
        if (!info_.storesRows || !staging_.isWhole()) {
            return {};
        }
        FB_TRY(compareRows());
        if (workload_.profile.conditions.empty()) {
            return {};
        }
        announce("checking the conditions");
        return checkConditions(workload_, *target_, control_, summary());
    }

    void sample(PhaseRecorder& recorder, TimePoint time, const Tally& tally) {
        Observer::Seen seen = observer_->take();
        seen.observation.readings[results::Metric::WrittenBytes] -= target_.writtenInOpening();
        const double logicalBytes = info_.storesRows ? shared_.size.bytes() : results::absent;
        if (const results::Readings& readings = seen.observation.readings;
            results::isKnown(readings[results::Metric::DiskBytes])) {
            summary().phases.back().awaitsWriting = awaitsWriting(
                summary(), workload_.profile, readings, logicalBytes,
                static_cast<double>(marks_.settings().memoryBytes), target_.earlier().logicalBytes);
        }
        recorder.addSample(time, tally, seen.observation, logicalBytes);
        // The logical bytes include the prepared ones, so what it took to write those counts too.
        update_.samples.back().readings[results::Metric::WriteAmplification] +=
            target_.earlier().writtenBytes / logicalBytes;
        if (interference_.isDue(time)) {
            interference_.measure(machine_->read(), summary());
        }
        marks_.follow(summary(), update_.samples.back(), seen.changes, origin_);
        keepShapes(std::move(seen.shapes),
                   toSeconds(std::max(seen.observation.time, origin_) - origin_));
        publish();
    }

    /// For work that is not sampled. It tells of its progress as often as a phase does.
    Progress progressOfUntimedWork() {
        return [this, next = now()](double share) mutable {
            if (now() >= next) {
                next = now() + samplePeriod;
                summary().progress = share;
                publish();
            }
            return !control_.stop;
        };
    }

    Result<std::unique_ptr<PhaseWork>> prepareWork(std::size_t index) {
        const workload::Phase& phase = workload_.profile.phases[index];
        if (!phase.readsSqlFile()) {
            return FB_TRY(PhaseClients::connect(shared_, index, *target_));
        }
        shared_.size.loseTrack();
        if (phase.restores) {
            return restoreWork(phase, *target_);
        }
        announce("reading the log");
        return replayWork(workload_.profile, *target_, progressOfUntimedWork());
    }

    Status runPhase(std::size_t index) {
        const workload::Phase& phase = workload_.profile.phases[index];
        if (std::string why = whyPhaseIsSkipped(workload_, info_, staging_, index); !why.empty()) {
            summary().phases.push_back({.name = phase.name,
                                        .start = toSeconds(now() - std::min(origin_, now())),
                                        .rows = results::absent,
                                        .isOneOff = true,
                                        .whySkipped = std::move(why)});
            return {};
        }
        const std::string place = "phase " + phase.name;
        auto clients = FB_TRY(within(place, prepareWork(index)));
        std::vector<results::OperationFigures> operations = clients->operations();
        summary().message = phase.name;
        summary().isInPhase = true;
        machine_->findOwnProcesses();
        interference_.pass(machine_->read());
        const TimePoint start = now();
        origin_ = std::min(origin_, start);
        PhaseRecorder recorder(
            update_, phase.name, origin_, start, phase.isOneOff(),
            index == workload_.profile.mainPhase ? workload_.profile.settings.warmup : Duration());
        recorder.listOperations(std::move(operations));
        shared_.rate = marks_.settings().rate;
        clients->start(start);
        follow(*clients, recorder, start, endOfPhase(workload_.profile, staging_, index, start));
        while (!clients->waitForAll(now() + samplePeriod)) {
            if (control_.stop) {
                clients->cancel();
            }
        }
        const Tally rest = clients->takeTally();
        auto groups = clients->outcome();
        clients->addFindings(summary().phases.back(), recorder.operations());
        std::ranges::copy(clients->notes(), std::back_inserter(phaseNotes_));
        recorder.endOperations(rest);
        if (!clients->hasPlans() || !staging_.isWhole()) {
            clients.reset();
        }
        FB_TRY(unlessStopped());
        results::PhaseSummary& done = summary().phases.back();
        done.groups = FB_TRY(within(place, std::move(groups)));
        if (phase.isOneOff()) {
            done.rows = done.groups.front().rows;
            done.seconds = std::ranges::max(done.groups, {}, &results::GroupSummary::end).end -
                           done.groups.front().start;
        }
        FB_TRY(writes(workload_.profile, phase) ? drain(recorder) : Status());
        if (clients) {
            announce("taking the plans");
            FB_TRY(within("taking the plans", clients->addPlans(recorder.operations())));
            recorder.endOperations();
        }
        return {};
    }

    /// Samples the clients until they have ended.
    void follow(PhaseWork& clients, PhaseRecorder& recorder, TimePoint start, TimePoint deadline) {
        for (bool ended = false, stopping = false; !ended;) {
            const TimePoint tick = nextTick(start);
            ended = clients.waitUntil(now() < deadline ? std::min(tick, deadline) : tick);
            if (control_.stop) {
                clients.cancel();
            }
            if (!ended && (control_.stop || now() >= deadline) && !std::exchange(stopping, true)) {
                // The transactions under way join this sample, or they would make a sliver of one.
                staging_.to.empty() ? clients.stop() : clients.finish();
                ended = clients.waitUntil(now() + samplePeriod);
            }
            const TimePoint time = now();
            const Tally tally = clients.takeTally();
            const double elapsed =
                std::min(1.0, toSeconds(time - start) / toSeconds(deadline - start));
            summary().progress = std::max(clients.progress().value_or(0), elapsed);
            if (ended) {
                observer_->refresh();
            }
            sample(recorder, time, tally);
            if (const std::uint64_t rate = marks_.settings().rate;
                std::exchange(shared_.rate, rate) != rate) {
                clients.followRate();
            }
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
            addOnce(phaseNotes_, fmt::format("Its deferred work could not be drained: {}.",
                                             drained.error().message));
        } else {
            return within("the drain", drained);
        }
        const TimePoint time = now();
        if (isWorthInspecting(workload_.profile, staging_, summary().phases.size() - 1)) {
            summary().phases.back().sizes = observer_->inspect();
        }
        observer_->refresh();
        sample(recorder, time, {});
        return {};
    }

    Result<targets::ReadBack> readRows() {
        if (workload_.profile.dump() != nullptr) {
            return readBackSchema(*target_, control_);
        }
        return readBack(*FB_TRY(target_->connect()), workload_.profile.tables, control_);
    }

    Status compareRows() {
        announce("reading the rows back");
        targets::ReadBack found = FB_TRY(readRows());
        summary().contents = std::move(found.tables);
        // This exact size replaces the running count, back to the last phase that wrote.
        for (std::size_t phase = summary().phases.size(); phase-- > 0;) {
            summary().phases[phase].logicalBytes = found.logicalBytes;
            if (writes(workload_.profile, workload_.profile.phases[phase])) {
                break;
            }
        }
        return {};
    }

    const workload::Workload& workload_;
    const Steering& steering_;
    const Staging& staging_;
    const targets::TargetInfo& info_;
    Control& control_;
    const TrialListener& listener_;
    results::TrialUpdate update_;
    PhaseClients::Shared shared_;
    MarkKeeper marks_;
    TimePoint origin_ = TimePoint::max();
    /// Apart from the summary's, which the target writes anew.
    std::vector<std::string> phaseNotes_;
    double nextFrameSeconds_ = 0;
    std::optional<CounterReader> machine_;
    InterferenceMeter interference_;
    TrialTarget target_;
    std::optional<Observer> observer_;
};

} // namespace

void runTrial(const workload::Workload& workload, const Steering& steering, const Staging& staging,
              const targets::TargetInfo& target, const targets::TargetSetup& setup,
              Control& control, const TrialListener& listener) {
    TrialRunner(workload, steering, staging, target, setup, control, listener).run();
}

} // namespace fernbench::run
