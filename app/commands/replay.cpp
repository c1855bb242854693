// `fernbench replay`: a query log, played on each target from a dump's tables and rows.
#include "app/options/command_line.h"
#include "app/options/headless_run.h"
#include "app/options/profile_options.h"
#include "app/terminal/signals.h"

namespace fernbench::app {
namespace {

struct ReplayOptions {
    ProfileOptions log;
    bool printsProfile = false;
};

Result<ExitStatus> replayLog(const ReplayOptions& options, const Invocation& invocation) {
    run::Control& control = stopOnSignals();
    run::Request request = FB_TRY(options.log.replayRequest(control));
    if (options.printsProfile) {
        return print(request.experiment.profile.text);
    }
    FB_TRY(options.log.applyTo(request, control));
    return runHeadless(request, options.log.shared, invocation, control);
}

} // namespace

void addReplayCommand(CommandLine& line) {
    auto [command, options] =
        line.add("replay", "Play a query log on the targets, from a dump", replayLog);
    ProfileOptions& log = options.log;
    command
        .add_option("LOG", log.source, "A slow or general log, plain or packed with gzip or zstd")
        ->required();
    log.addReplayOptions(command, "Options");
    command.get_option("--schema")->required();
    command.add_flag("--print-profile", options.printsProfile,
                     "Print the profile that stands for this replay, and run nothing");
    log.shared.addTo(command, line);
    command.get_option("--rows")->description("Play only the first so many statements");
    command.get_option("--duration")->description("Or stop after this time");
    for (const char* name : {"--main-rows", "--main-duration", "--head-start", "--seed"}) {
        command.get_option(name)->group("");
    }
}

} // namespace fernbench::app
