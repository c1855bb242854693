#include "harness/run/trial.h"

#include "harness/run/observer.h"
#include "harness/run/phase_recorder.h"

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
          update_{plannedTrial(info, workload.profile.settings)}, size_(workload),
          numbers_(workload.profile.tables.size()) {}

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
        FB_TRY(target_->createTables(workload_.profile.tables));
        observer_.emplace(*target_, control_);
        observer_->describe(summary());
        for (std::size_t phase = 0; phase < workload_.profile.phases.size(); ++phase) {
            FB_TRY(unlessStopped());
            FB_TRY(runPhase(phase));
        }
        return info_.storesRows ? readBack() : Status();
    }

    void sample(PhaseRecorder& recorder, TimePoint time, const Tally& tally) {
        Observer::Seen seen = observer_->take();
        recorder.addSample(time, tally, seen.observation,
                           info_.storesRows ? size_.bytes() : results::absent);
        const results::PhaseSummary& phase = summary().phases.back();
        mostDataBytes_ = std::fmax(mostDataBytes_, std::fmax(phase.logicalBytes, phase.diskBytes));
        update_.shapes = std::move(seen.shapes);
        publish();
    }

    Status runPhase(std::size_t index) {
        const workload::Phase& phase = workload_.profile.phases[index];
        const auto stream = FB_TRY(workload::PhaseStream::open(workload_, index, numbers_));
        std::vector<std::unique_ptr<targets::Client>> clients;
        while (clients.size() < *phase.threads) {
            clients.push_back(FB_TRY(
                phase.isBulk ? target_->connectForLoad(workload_.stepsOf(phase).front()->table)
                             : target_->connect()));
        }
        summary().message = phase.name;
        const TimePoint start = now();
        origin_ = index == 0 ? start : origin_;
        PhaseRecorder recorder(update_, phase.name, origin_, start);
        ClientGroup group(
            std::move(clients), *stream, size_,
            index == workload_.profile.mainPhase ? workload_.profile.settings.count("rate") : 0);

        const TimePoint deadline = phase.duration ? start + *phase.duration : TimePoint::max();
        for (bool ended = false, stopping = false; !ended;) {
            const TimePoint tick = nextTick(start);
            ended = group.waitUntil(now() < deadline ? std::min(tick, deadline) : tick);
            if (!ended && (control_.stop || now() >= deadline) && !std::exchange(stopping, true)) {
                // The transactions under way join this sample, or they would make a sliver of one.
                group.stop();
                ended = group.waitUntil(now() + samplePeriod);
            }
            const TimePoint time = now();
            const Tally tally = group.takeTally();
            summary().progress = stream->progress().value_or(
                std::min(1.0, toSeconds(time - start) / toSeconds(deadline - start)));
            if (ended) {
                observer_->refresh(false);
            }
            sample(recorder, time, tally);
        }
        FB_TRY(within("phase " + phase.name, group.outcome()));
        FB_TRY(unlessStopped());
        return workload_.writes(phase) ? drain(recorder) : Status();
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
        observer_->refresh(true);
        sample(recorder, time, {});
        return {};
    }

    Status readBack() {
        announce("reading the rows back");
        const auto client = FB_TRY(target_->connect());
        std::vector<results::TableContents> contents;
        std::uint64_t bytes = 0;
        for (const schema::TableSchema& table : workload_.profile.tables) {
            const RowSizer sizer(table);
            results::TableContents found{table.name};
            FB_TRY(client->scan(contents.size(), [&](const schema::Row& row) {
                ++found.rows;
                found.digest += hashOf(row);
                bytes += sizer.bytesOf(row);
                return !control_.stop;
            }));
            FB_TRY(unlessStopped());
            contents.push_back(std::move(found));
        }
        summary().contents = std::move(contents);
        // This exact size replaces the running count, back to the last phase that wrote.
        for (std::size_t phase = summary().phases.size(); phase-- > 0;) {
            summary().phases[phase].logicalBytes = static_cast<double>(bytes);
            if (workload_.writes(workload_.profile.phases[phase])) {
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
        noteIf(main.seconds < 1,
               "The main phase took under a second, too short to plot or to judge by.");
        noteIf(main.rowsPerSecond() < 0.95 * static_cast<double>(profile.settings.count("rate")),
               "It fell behind the offered rate, so its latency is mostly time in the queue.");
        noteIf(mostDataBytes_ < static_cast<double>(profile.settings.bytes("memory")),
               "The data never outgrew the memory.");
        noteIf(main.checkpoints < 2 && workload_.writes(profile.phases[profile.mainPhase]),
               "The main phase saw fewer than two checkpoints, too few to show their cost.");
        noteIf(size_.isEstimate(),
               "Its plotted compression ratio is an estimate, since rows were changed or deleted.");
    }

    const workload::Workload& workload_;
    const targets::TargetInfo& info_;
    Control& control_;
    const TrialListener& listener_;
    results::TrialUpdate update_;
    LogicalSize size_;
    std::vector<workload::RowNumbers> numbers_;
    TimePoint origin_;
    std::string drainNote_;
    double mostDataBytes_ = 0;
    std::unique_ptr<targets::Target> target_;
    std::optional<Observer> observer_;
};

} // namespace

results::TrialSummary plannedTrial(const targets::TargetInfo& target,
                                   const workload::Settings& settings) {
    return {.target = std::string(target.name),
            .title = std::string(target.title),
            .settings = settings.inGroups(target.settingGroups)};
}

void runTrial(const workload::Workload& workload, const targets::TargetInfo& target,
              const targets::TargetSetup& setup, Control& control, const TrialListener& listener) {
    TrialRunner(workload, target, control, listener).run(setup);
}

} // namespace fernbench::run
