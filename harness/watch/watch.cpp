#include "harness/watch/watch.h"

#include "engine/base/text.h"
#include "harness/plan/shell_word.h"
#include "harness/plan/stoppable.h"
#include "harness/results/analysis/limits.h"
#include "harness/results/storage/run_owner.h"
#include "harness/run/run_recorder.h"
#include "harness/settings/units.h"
#include "harness/watch/inquirer.h"
#include "harness/watch/watch_recorder.h"

#include <algorithm>
#include <ctime>

namespace fernbench::watch {
namespace {

using results::State;

/// Three queries in this time cost a server well under 1% of a core.
constexpr Duration readingPeriod = std::chrono::seconds(1);

results::RunSummary watchHeading(const WatchRequest& request) {
    return {
        .profile = "watch",
        .startedAt = std::time(nullptr),
        .phases = {{watchPhase, results::absent,
                    request.duration ? toSeconds(*request.duration) : results::absent}},
        .notes = {"The load was not Fernbench's, so there are no latencies. The server was read "
                  "once a second, so a shorter stall shows only as a dip."},
        .command = request.command(),
        .owner = results::thisOwner(),
        .version = FERNBENCH_VERSION,
        .description = fmt::format("{}, under its own load", request.server.url()),
        .namedServer = true,
        .review = {.limits = request.limits},
        .isWatch = true};
}

/// Returns whether the reading that is then due is the last. Readings keep to whole periods from
/// `origin`. None follows another by less than half a period, whose rate would be mostly noise.
bool awaitReading(TimePoint origin, TimePoint end, const run::Control& control) {
    constexpr std::chrono::milliseconds stopDelay{50};
    const TimePoint earliest = systemClock().now() + readingPeriod / 2;
    TimePoint due = origin + readingPeriod * ((earliest - origin) / readingPeriod + 1);
    const bool reachesEnd = due + readingPeriod / 2 > end;
    due = reachesEnd ? std::max(end, earliest) : due;
    while (systemClock().now() < (control.stop ? earliest : due)) {
        std::this_thread::sleep_until(std::min(due, systemClock().now() + stopDelay));
    }
    return reachesEnd || control.stop;
}

} // namespace

std::string WatchRequest::command() const {
    return "fernbench watch --server " + run::shellWord(server.url()) +
           (duration ? " --duration " + workload::spellDuration(*duration) : "") +
           results::requireOptions(limits);
}

Result<Duration> parseWatchTime(std::string_view text) {
    const Duration time = FB_TRY(workload::parseDuration(text));
    if (time < readingPeriod || time > std::chrono::days(366)) {
        return invalid("a watch takes from a second to a year, and not '{}'", excerpt(text));
    }
    return time;
}

Result<results::Run> execute(const WatchRequest& request, results::History& history,
                             const run::Control& control, const run::RunListener& listener) {
    results::RunSummary summary = watchHeading(request);
    summary.name = FB_TRY(results::checkedRunName(request.runName));
    const auto reader = std::make_shared<ServerReader>(request.server);
    const Reading first = FB_TRY(run::unlessStopped(control, [reader] { return reader->read(); }));
    summary.id = FB_TRY(history.add(summary));
    run::RunRecorder recorder(history, listener);
    recorder.record(summary);

    const TimePoint origin = first.seen.time;
    const TimePoint end = request.duration ? origin + *request.duration : TimePoint::max();
    WatchRecorder trial(first);
    Inquirer inquirer(reader);
    for (bool isLast = false; !isLast;) {
        results::TrialUpdate news = trial.takeUpdate();
        if (request.duration) {
            news.summary.progress =
                std::min(1.0, news.summary.wallSeconds / toSeconds(*request.duration));
        }
        recorder.record(0, news);
        isLast = awaitReading(origin, end, control);
        if (Result<Reading> reading = inquirer.next()) {
            trial.add(*std::move(reading));
        } else {
            trial.addSilence(systemClock().now(), reading.error().message);
        }
    }

    results::TrialUpdate last = trial.takeUpdate();
    summary.state = last.summary.state =
        request.duration && systemClock().now() < end ? State::Stopped : State::Finished;
    last.summary.message.clear();
    last.summary.isInPhase = false;
    last.summary.phases.front().drainSeconds = 0; // A limit on the throughput counts the drain.
    recorder.record(0, last);
    return recorder.finish(std::move(summary));
}

} // namespace fernbench::watch
