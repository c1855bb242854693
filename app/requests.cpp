#include "app/requests.h"

#include "app/output.h"
#include "app/server_commands.h"
#include "engine/base/text.h"
#include "harness/import/option_file.h"
#include "harness/results/storage/bundle.h"
#include "harness/workload/making/load_profile.h"

#include <algorithm>

namespace fernbench::app {

namespace {

bool namesBundle(const Arguments& arguments) {
    return lowered(arguments.profile).ends_with(".fernrun");
}

Result<results::RunSummary> pastRun(const Arguments& arguments, const std::string& historyPath) {
    if (namesBundle(arguments)) {
        std::vector<results::Run> runs = FB_TRY(results::readBundle(arguments.profile));
        if (runs.size() > 1) {
            return invalid("{} holds {} runs; import it, and repeat one by its number",
                           arguments.profile, runs.size());
        }
        runs.front().summary.isImported = true;
        return runs.front().summary;
    }
    results::History history = FB_TRY(results::History::open(historyPath));
    return FB_TRY(history.summaryOf(FB_TRY(runNumber(arguments.profile, history)))).summary;
}

/// Before the options are laid over it.
Result<run::Request> baseRequest(const Arguments& arguments, const std::string& historyPath,
                                 const run::Control& control) {
    if (arguments.command == Command::Repeat || namesBundle(arguments)) {
        const results::RunSummary past = FB_TRY(pastRun(arguments, historyPath));
        if (arguments.server.empty() && past.command.find(" --server ") != std::string::npos) {
            say("That run used a server of its user's. Without --server, this one uses the private "
                "server.");
        }
        return run::Request::of(past, arguments.dataFile);
    }
    run::Request request{{.dataFile = arguments.dataFile}};
    workload::ProfileSource& source = request.experiment.profile;
    source = FB_TRY(
        arguments.command != Command::Load
            ? workload::findProfile(arguments.profile)
            : workload::profileForLoad({arguments.dataFile, arguments.schemaFile, arguments.table,
                                        arguments.indexes, arguments.fileChoices, arguments.isBulk},
                                       control.stop));
    if (arguments.command == Command::Sweep) {
        request.experiment.sweep =
            FB_TRY(workload::readProfile(source.text, source.origin())).sweep;
        request.steering.measuresRecovery = true;
    }
    return request;
}

Status takeSweep(const Arguments& arguments, run::Request& request) {
    workload::Sweep& sweep = request.experiment.sweep;
    // What is varied or set here takes the place of what the profile varies.
    const results::Choices set = FB_TRY(changesIn(arguments));
    std::erase_if(sweep.varied, [&](const workload::Sweep::Varied& one) {
        return !arguments.varied.empty() ||
               std::ranges::count(set, one.first, &results::Choices::value_type::first) > 0;
    });
    for (const std::string_view varied : arguments.varied) {
        const std::size_t equals = varied.find('=');
        if (equals == std::string_view::npos) {
            return invalid("--vary takes KEY=V1,V2, and '{}' has no '='", varied);
        }
        const std::string name(trimmed(varied.substr(0, equals)));
        if (std::ranges::count(set, name, &results::Choices::value_type::first) > 0) {
            return invalid("{} is both set and varied", name);
        }
        FB_TRY(sweep.add(name, workload::splitValues(varied.substr(equals + 1))));
    }
    if (arguments.repeats) {
        sweep.repeats = FB_TRY(within("--repeat", workload::parseRepeats(*arguments.repeats)));
    }
    if (arguments.command == Command::Sweep && sweep.varied.empty() && sweep.repeats == 1) {
        return invalid(
            "a sweep needs something to vary, as in --vary ft.checkpoint_interval=5s,20s,60s");
    }
    request.steering.measuresRecovery =
        arguments.recovery.value_or(request.steering.measuresRecovery);
    for (const std::string& change : arguments.schedule) {
        request.steering.schedule.push_back(
            FB_TRY(within("--at", run::TimedChange::parse(change))));
    }
    return {};
}

} // namespace

Result<run::Request> requestFrom(const Arguments& arguments, const std::string& historyPath,
                                 const run::Control& control) {
    run::Request request = FB_TRY(baseRequest(arguments, historyPath, control));
    workload::Experiment& experiment = request.experiment;
    request.keptStore = arguments.keptStore;
    if (arguments.targets) {
        request.targets = split(*arguments.targets, ',');
    }
    if (!arguments.rows.empty() || !arguments.duration.empty()) {
        experiment.rows = arguments.rows;
        experiment.duration = arguments.duration;
    }
    if (arguments.seed) {
        const auto seed = numberIn<std::uint64_t>(*arguments.seed);
        if (!seed) {
            return invalid("--seed: '{}' is not a whole number from 0 up", *arguments.seed);
        }
        experiment.seed = *seed;
    }
    if (!arguments.optionFile.empty()) {
        const workload::TakenSettings taken =
            FB_TRY(workload::readOptionFile(arguments.optionFile, arguments.server.empty()));
        fmt::print(stderr, "{}\n", taken.describe());
        std::ranges::copy(taken.changes, std::back_inserter(experiment.changes));
    }
    std::ranges::copy(FB_TRY(changesIn(arguments)), std::back_inserter(experiment.changes));
    if (arguments.command != Command::Load) {
        std::ranges::copy(arguments.fileChoices, std::back_inserter(experiment.fileChoices));
    }
    if (!arguments.server.empty()) {
        request.server = FB_TRY(serverFrom(arguments.server, control));
    }
    request.runName = arguments.name;
    request.scratchRoot = FB_TRY(scratchRootFrom(arguments));
    FB_TRY(takeSweep(arguments, request));
    return request;
}

Result<std::int64_t> runNumber(const std::string& word, results::History& history) {
    if (word == "last") {
        const auto runs = FB_TRY(history.list());
        return runs.empty() ? Result<std::int64_t>(invalid("the history has no runs yet"))
                            : runs.back().summary.id;
    }
    const auto number = numberIn<std::int64_t>(word);
    if (!number) {
        return invalid("'{}' is not a run's number; 'fernbench history' lists them", word);
    }
    return *number;
}

} // namespace fernbench::app
