#include "app/commands.h"

#include "app/graphical.h"
#include "app/output.h"
#include "app/progress.h"
#include "app/signals.h"
#include "app/store_commands.h"
#include "app/tables.h"
#include "engine/base/text.h"
#include "harness/results/comparison.h"
#include "harness/results/data_export.h"
#include "harness/run/runner.h"
#include "harness/workload/files/option_file.h"
#include "harness/workload/making/load_profile.h"

#include <charconv>
#include <filesystem>
#include <fstream>

namespace fernbench::app {
namespace {

std::string historyPath(const Arguments& arguments) {
    return arguments.history.empty() ? results::History::defaultPath() : arguments.history;
}

/// The executable, to be started again as a worker.
std::string ownProgram() {
    std::error_code error;
    const std::filesystem::path path = std::filesystem::read_symlink("/proc/self/exe", error);
    return error ? "/proc/self/exe" : path.string();
}

Result<ExitStatus> print(std::string_view text) {
    FB_TRY(writeOutput(text));
    return ExitStatus::Done;
}

Result<run::Request> requestFrom(const Arguments& arguments, const run::Control& control) {
    run::Request request{.targets = split(arguments.targets, ','),
                         .keptStore = arguments.keptStore};
    workload::Experiment& experiment = request.experiment;
    experiment.rows = arguments.rows;
    experiment.duration = arguments.duration;
    experiment.dataFile = arguments.dataFile;
    const char* seedEnd = arguments.seed.data() + arguments.seed.size();
    if (std::from_chars(arguments.seed.data(), seedEnd, experiment.seed) !=
        std::from_chars_result{seedEnd, std::errc()}) {
        return invalid("--seed: '{}' is not a whole number from 0 up", arguments.seed);
    }
    if (!arguments.optionFile.empty()) {
        const workload::TakenSettings taken =
            FB_TRY(workload::readOptionFile(arguments.optionFile, arguments.server.empty()));
        fmt::print(stderr, "{}\n", taken.describe());
        experiment.changes = taken.changes;
    }
    std::ranges::copy(FB_TRY(changesIn(arguments)), std::back_inserter(experiment.changes));
    if (arguments.command == Command::Run) {
        experiment.fileChoices = arguments.fileChoices;
    }
    if (!arguments.server.empty()) {
        request.server = FB_TRY(targets::ServerAddress::parse(arguments.server));
        if (const char* password = std::getenv("MYSQL_PWD");
            password != nullptr && request.server->password.empty()) {
            request.server->password = password;
        }
    }
    experiment.profile = FB_TRY(
        arguments.command == Command::Run
            ? workload::findProfile(arguments.profile)
            : workload::profileForLoad({arguments.dataFile, arguments.schemaFile, arguments.table,
                                        arguments.indexes, arguments.fileChoices, arguments.isBulk},
                                       control.stop));
    return request;
}

Result<ExitStatus> runExperiment(const Arguments& arguments) {
    run::Control& control = stopOnSignals();
    const run::Request request = FB_TRY(requestFrom(arguments, control));
    results::History history = FB_TRY(results::History::open(historyPath(arguments)));
    if (arguments.command == Command::Load) {
        std::fputs(FB_TRY(loadSummary(request.experiment.profile)).c_str(), stderr);
    }
    ProgressLine progress;
    const results::Run run = FB_TRY(run::execute(
        request, ownProgram(), history, control,
        [&](const results::Run&, const results::RunUpdate& update) { progress.show(update); }));
    FB_TRY(print(arguments.json ? results::toJson(run) : runTable(run)));
    if (run.summary.state == results::State::Failed) {
        fmt::print(stderr, "fernbench: {}\n", results::whyFailed(run));
        return ExitStatus::Failed;
    }
    return control.stop ? ExitStatus::Interrupted : ExitStatus::Done;
}

Result<ExitStatus> listHistory(const Arguments& arguments) {
    const auto runs = FB_TRY(FB_TRY(results::History::open(historyPath(arguments))).list());
    return print(arguments.json ? results::toJson(runs) : historyTable(runs));
}

Result<std::int64_t> runNumber(const std::string& word, results::History& history) {
    if (word == "last") {
        const auto runs = FB_TRY(history.list());
        return runs.empty() ? Result<std::int64_t>(invalid("the history has no runs yet"))
                            : runs.back().summary.id;
    }
    std::int64_t number = 0;
    const char* end = word.data() + word.size();
    if (std::from_chars(word.data(), end, number) != std::from_chars_result{end, std::errc()}) {
        return invalid("'{}' is not a run's number; 'fernbench history' lists them", word);
    }
    return number;
}

/// A CSV file that is not an earlier export is likely to be the user's data.
Status refuseToReplaceData(const std::string& path) {
    std::string firstLine;
    if (lowered(path).ends_with(".csv") && std::getline(std::ifstream(path), firstLine) &&
        !firstLine.starts_with("run,trial,")) {
        return invalid("{} exists and is not an export; remove it, or choose another name", path);
    }
    return {};
}

Result<ExitStatus> exportRuns(const Arguments& arguments) {
    FB_TRY(refuseToReplaceData(arguments.outputFile));
    results::History history = FB_TRY(results::History::open(historyPath(arguments)));
    std::vector<results::Run> runs;
    for (const std::string& word : arguments.runs) {
        results::Run run = FB_TRY(history.load(FB_TRY(runNumber(word, history))));
        runs.push_back(std::move(run));
    }
    FB_TRY(exportWithoutDisplay(runs, arguments));
    return ExitStatus::Done;
}

Result<ExitStatus> dispatch(const Arguments& arguments) {
    if (arguments.start && arguments.command != Command::Window) {
        return invalid("--start is for the window, and goes with no command");
    }
    switch (arguments.command) {
    case Command::Profiles:
        return print(arguments.profile.empty()
                         ? FB_TRY(profileTable())
                         : FB_TRY(workload::findProfile(arguments.profile)).text);
    case Command::Settings:
        return print(settingsTable());
    case Command::Targets:
        return print(targetTable());
    case Command::Run:
    case Command::Load:
        return runExperiment(arguments);
    case Command::History:
        return listHistory(arguments);
    case Command::Export:
        return exportRuns(arguments);
    case Command::Sql:
        return runSql(arguments);
    case Command::Check:
        return checkStore(arguments);
    case Command::Optimize:
        return optimizeStore(arguments);
    case Command::Window:
        break;
    }
    return showWindow(arguments, historyPath(arguments), ownProgram());
}

} // namespace

ExitStatus carryOut(const Arguments& arguments) {
    const Result<ExitStatus> outcome = dispatch(arguments);
    if (outcome) {
        return *outcome;
    }
    fmt::print(stderr, "fernbench: {}\n", outcome.error().message);
    switch (outcome.error().code) {
    case ErrorCode::Cancelled:
        return ExitStatus::Interrupted;
    case ErrorCode::InvalidInput:
    case ErrorCode::DuplicateKey:
    case ErrorCode::Unsupported:
        return ExitStatus::BadInput;
    default:
        return ExitStatus::Failed;
    }
}

} // namespace fernbench::app
