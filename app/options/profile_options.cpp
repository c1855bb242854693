#include "app/options/profile_options.h"

#include "app/options/past_runs.h"
#include "engine/base/text.h"
#include "harness/import/query_log/log_reader.h"
#include "harness/replay/play_options.h"
#include "harness/replay/replay_profile.h"
#include "harness/results/storage/bundle.h"

namespace fernbench::app {
namespace {

Result<results::RunSummary> pastRun(const ProfileOptions& options, const std::string& historyPath) {
    if (options.namesBundle()) {
        std::vector<results::Run> runs = FB_TRY(results::readBundle(options.source));
        if (runs.size() > 1) {
            return invalid("{} holds {} runs; import it, and repeat one by its number",
                           options.source, runs.size());
        }
        runs.front().summary.isImported = true;
        return runs.front().summary;
    }
    results::History history = FB_TRY(results::History::open(historyPath));
    return FB_TRY(history.summaryOf(FB_TRY(runNumber(options.source, history)))).summary;
}

/// For a profile or a past run that may be a replay.
Result<run::Request> withReplayOptions(const ProfileOptions& options, run::Request request) {
    if (!options.database.empty()) {
        return invalid("--database goes only with a query log; a profile names its own");
    }
    FB_TRY(replay::relocateFiles(request.experiment.profile, options.logFile, options.dumpFile));
    if (!options.speed.empty()) {
        request.experiment.changes.emplace_back(replay::speedParameter, options.speed);
    }
    return request;
}

} // namespace

void ProfileOptions::addTo(CLI::App& command, CommandLine& line, const char* sourceName,
                           const char* sourceHelp) {
    command.add_option(sourceName, source, sourceHelp)->required();
    command.add_option("--data", dataFile, "The file for a profile that loads one")
        ->type_name("FILE");
    shared.addTo(command, line);
    const std::string group = "For a replay";
    addReplayOptions(command, group);
    command.add_option("--log", logFile, "A copy of the log that the profile or the run names")
        ->type_name("FILE")
        ->group(group);
    addFileOptions(command, fileChoices);
}

void ProfileOptions::addReplayOptions(CLI::App& command, const std::string& group) {
    command
        .add_option("--schema", dumpFile, "A dump of the tables and rows, from when the log began")
        ->type_name("DUMP.sql")
        ->group(group);
    command
        .add_option("--speed", speed,
                    "One statement at a time, flat out, or this multiple of the log's pace")
        ->type_name("serial|max|FACTOR")
        ->default_str(replay::ReplayChoice().speed)
        ->group(group);
    command
        .add_option("--database", database, "The database to replay, in place of the log's busiest")
        ->type_name("NAME")
        ->group(group);
}

bool ProfileOptions::namesBundle() const {
    return lowered(source).ends_with(".fernrun");
}

Result<run::Request> ProfileOptions::replayRequest(const run::Control& control) const {
    if (dumpFile.empty() || !logFile.empty()) {
        return invalid("{} is a query log, which takes a dump in --schema, and no --log", source);
    }
    const replay::ReplayChoice choice{
        source, dumpFile, speed.empty() ? replay::ReplayChoice().speed : speed, database};
    // Small files are read before anyone would wonder.
    std::optional<TimePoint> tellsAt = systemClock().now() + std::chrono::seconds(1);
    const auto follow = [&](double /*share*/) {
        if (tellsAt && systemClock().now() >= *tellsAt) {
            tellsAt.reset();
            say("Reading the log and the dump through, to see what can be run.");
        }
        return !control.stop;
    };
    run::Request request{{.dataFile = dataFile}};
    request.experiment.profile = FB_TRY(replay::profileFor(choice, follow));
    request.origin = run::Request::Origin::Own;
    return request;
}

Result<run::Request> ProfileOptions::profileRequest(const run::Control& control) const {
    if (workload::isQueryLog(source)) {
        return replayRequest(control);
    }
    run::Request request{{.dataFile = dataFile}};
    request.experiment.profile = FB_TRY(workload::findProfile(source));
    return withReplayOptions(*this, std::move(request));
}

Result<run::Request> ProfileOptions::pastRequest(const std::string& historyPath) const {
    const results::RunSummary past = FB_TRY(pastRun(*this, historyPath));
    if (shared.places.server.empty() && past.namedServer && !past.isWatch) {
        say("That run used a server of its user's. Without --server, this one uses the private "
            "server.");
    }
    return withReplayOptions(*this, FB_TRY(run::Request::of(past, dataFile)));
}

Status ProfileOptions::applyTo(run::Request& request, const run::Control& control) const {
    std::ranges::copy(fileChoices, std::back_inserter(request.experiment.fileChoices));
    return shared.applyTo(request, control);
}

} // namespace fernbench::app
