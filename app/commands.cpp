#include "app/commands.h"

#include "app/graphical.h"
#include "app/history_commands.h"
#include "app/output.h"
#include "app/progress.h"
#include "app/prompts.h"
#include "app/requests.h"
#include "app/server_commands.h"
#include "app/signals.h"
#include "app/store_commands.h"
#include "app/tables.h"
#include "engine/base/text.h"
#include "harness/import/option_file.h"
#include "harness/results/analysis/notes.h"
#include "harness/results/data_export.h"
#include "harness/results/format.h"
#include "harness/run/runner.h"
#include "harness/workload/making/load_profile.h"
#include "harness/workspace/leftovers.h"

#include <charconv>
#include <filesystem>

namespace fernbench::app {
namespace {

/// The executable, to be started again as a worker.
std::string ownProgram() {
    std::error_code error;
    const std::filesystem::path path = std::filesystem::read_symlink("/proc/self/exe", error);
    return error ? "/proc/self/exe" : path.string();
}

Status approve(const run::Briefing& briefing, const Arguments& arguments,
               const run::Control& control) {
    if (!briefing.schemaNotice.empty()) {
        say(briefing.schemaNotice);
    }
    for (const auto* lines : {&briefing.serverNotes, &briefing.warnings}) {
        for (const std::string& line : *lines) {
            say("Warning: " + line);
        }
    }
    if (briefing.foreignLines.empty()) {
        return {};
    }
    say("This run has SQL or server settings that did not come with Fernbench:\n  " +
        join(briefing.foreignLines, "\n  "));
    if (!briefing.needsConsent || arguments.isConfirmed) {
        return {};
    }
    if (!canAsk()) {
        return invalid("nothing was run; if you agree to those lines, add --trust");
    }
    return FB_TRY(confirm("Run them?", control)) ? Status()
                                                 : fail(ErrorCode::Cancelled, "nothing was run");
}

Result<ExitStatus> runExperiment(const Arguments& arguments) {
    run::Control& control = stopOnSignals();
    const run::Request request = FB_TRY(requestFrom(arguments, historyPath(arguments), control));
    results::History history = FB_TRY(results::History::open(historyPath(arguments)));
    if (arguments.command == Command::Load) {
        std::fputs(FB_TRY(loadSummary(request.experiment.profile)).c_str(), stderr);
    }
    if (const std::size_t left = run::leftoversIn(request.scratchRoot).size(); left > 0) {
        say(fmt::format(
            "Runs that were cut off have left {} in {}; 'fernbench clean' removes them.",
            results::counted(left, "folder"), request.scratchRoot));
    }
    ProgressLine progress;
    const results::Run run = FB_TRY(run::execute(
        request, ownProgram(), history, control,
        [&](const results::Run& soFar, const results::RunUpdate& update) {
            progress.show(soFar, update);
        },
        [&](const run::Briefing& briefing) { return approve(briefing, arguments, control); }));
    FB_TRY(print(arguments.json ? results::toJson(run) : runTable(run)));
    if (run.wentWrong()) {
        fmt::print(stderr, "fernbench: {}\n", results::whyFailed(run));
        return ExitStatus::Failed;
    }
    return control.stop ? ExitStatus::Interrupted : ExitStatus::Done;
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
    case Command::Rename:
        return renameRun(arguments);
    case Command::Delete:
        return deleteRuns(arguments);
    case Command::Servers:
        return manageServers(arguments);
    case Command::Clean:
        return cleanUp(arguments);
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
