// `fernbench watch`: records the user's server under someone else's load.
#include "harness/watch/watch.h"

#include "app/options/command_line.h"
#include "app/options/places.h"
#include "app/options/review_options.h"
#include "app/terminal/progress.h"
#include "app/terminal/run_tables.h"
#include "app/terminal/signals.h"
#include "engine/base/text.h"
#include "harness/results/analysis/notes.h"
#include "harness/results/data_export.h"

namespace fernbench::app {
namespace {

struct WatchOptions {
    std::string server;
    std::optional<std::string> duration;
    std::string name;
    std::vector<std::string> limits;
    bool json = false;
};

/// What is missing is told at once, so that the user need not learn it after days.
void announceWatch(const watch::WatchRequest& request, const results::TrialSummary& trial) {
    say(fmt::format("Watching {} at {}{}. {}", trial.version, request.server.url(),
                    request.duration ? "" : " until Ctrl-C", join(trial.notes, " ")));
}

Result<ExitStatus> watchServer(const WatchOptions& options, const Invocation& invocation) {
    const run::Control& control = stopOnSignals();
    watch::WatchRequest request{.runName = options.name};
    if (options.duration) {
        request.duration = FB_TRY(within("--duration", watch::parseWatchTime(*options.duration)));
    }
    request.limits = FB_TRY(limitsIn(options.limits, {}));
    request.server = FB_TRY(serverFrom(options.server, control));
    results::History history = FB_TRY(results::History::open(invocation.historyPath));
    ProgressLine progress;
    const run::RunListener show = [&](const results::Run& soFar, const results::RunUpdate& update) {
        if (update.news && update.news->summary.wallSeconds == 0) {
            announceWatch(request, update.news->summary);
        }
        progress.show(soFar, update);
    };
    const results::Run run = FB_TRY(watch::execute(request, history, control, show));
    progress.clear();
    FB_TRY(print(options.json ? results::toJson(run) : runTable(run)));
    if (run.wentWrong()) {
        say("fernbench: " + results::whyFailed(run, results::Reader::Terminal));
        return ExitStatus::Failed;
    }
    return run.summary.state == results::State::Stopped ? ExitStatus::Interrupted
                                                        : ExitStatus::Done;
}

} // namespace

void addWatchCommand(CommandLine& line) {
    auto [command, options] =
        line.add("watch", "Record your own server under its real load, read-only", watchServer);
    command.add_option("--server", options.server, serverHelp)->type_name("SERVER")->required();
    line.hidePasswordIn(options.server);
    command.add_option("--duration", options.duration, "Such as 12h; without it, until Ctrl-C")
        ->type_name("TIME");
    command.add_option("--name", options.name, "A name for the run")->type_name("TEXT");
    addRequireOption(command, options.limits);
    command.add_flag("--json", options.json, "Print the result as JSON");
}

} // namespace fernbench::app
