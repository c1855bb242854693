#include "app/commands.h"

#include "app/graphical.h"
#include "app/output.h"
#include "app/progress.h"
#include "app/requests.h"
#include "app/signals.h"
#include "app/store_commands.h"
#include "app/tables.h"
#include "engine/base/text.h"
#include "harness/results/analysis/findings.h"
#include "harness/results/data_export.h"
#include "harness/run/importing.h"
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

Result<ExitStatus> runExperiment(const Arguments& arguments) {
    run::Control& control = stopOnSignals();
    const run::Request request = FB_TRY(requestFrom(arguments, historyPath(arguments), control));
    results::History history = FB_TRY(results::History::open(historyPath(arguments)));
    if (arguments.command == Command::Load) {
        std::fputs(FB_TRY(loadSummary(request.experiment.profile)).c_str(), stderr);
    }
    ProgressLine progress;
    const results::Run run =
        FB_TRY(run::execute(request, ownProgram(), history, control,
                            [&](const results::Run& soFar, const results::RunUpdate& update) {
                                progress.show(soFar, update);
                            }));
    FB_TRY(print(arguments.json ? results::toJson(run) : runTable(run)));
    if (run.summary.state == results::State::Failed) {
        fmt::print(stderr, "fernbench: {}\n", results::whyFailed(run));
        return ExitStatus::Failed;
    }
    return control.stop ? ExitStatus::Interrupted : ExitStatus::Done;
}

/// The JSON has each stall, so for that the runs are loaded, one at a time.
Result<ExitStatus> printRuns(std::span<const results::Run> listed, results::History& history,
                             bool asJson) {
    if (!asJson) {
        return print(historyTable(listed));
    }
    std::vector<std::string> objects;
    for (const results::Run& run : listed) {
        objects.emplace_back(trimmed(results::toJson(FB_TRY(history.load(run.summary.id)))));
    }
    return print("[" + join(objects, ",\n") + "]\n");
}

Result<ExitStatus> listHistory(const Arguments& arguments) {
    results::History history = FB_TRY(results::History::open(historyPath(arguments)));
    return printRuns(FB_TRY(history.list()), history, arguments.json);
}

Result<ExitStatus> importRuns(const Arguments& arguments) {
    results::History history = FB_TRY(results::History::open(historyPath(arguments)));
    const std::vector<std::int64_t> ids = FB_TRY(run::importFile(arguments.dataFile, history));
    std::vector<results::Run> runs = FB_TRY(history.list());
    std::erase_if(runs, [&](const results::Run& run) {
        return std::ranges::count(ids, run.summary.id) == 0;
    });
    return printRuns(runs, history, arguments.json);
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
    case Command::Sweep:
    case Command::Repeat:
    case Command::Load:
        return runExperiment(arguments);
    case Command::History:
        return listHistory(arguments);
    case Command::Export:
        return exportRuns(arguments);
    case Command::Import:
        return importRuns(arguments);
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
