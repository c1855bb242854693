// `fernbench tune`: a search for the settings that best meet a goal within limits.
#include "app/options/command_line.h"
#include "app/options/headless_run.h"
#include "app/options/past_runs.h"
#include "app/options/tuning_options.h"
#include "app/terminal/signals.h"
#include "harness/tuning/tuner.h"

namespace fernbench::app {
namespace {

struct TuneOptions {
    ProfileOptions profile;
    TuningOptions tuning;
    std::optional<std::string> resumed;
    const CLI::App* parser = nullptr;
};

Result<run::Request> resumedRequest(const TuneOptions& options, const Invocation& invocation) {
    constexpr std::array allowed{"--resume", "--budget",  "--out",
                                 "--json",   "--scratch", "--history"};
    for (const CLI::Option* option : options.parser->get_options()) {
        if (option->count() > 0 && std::ranges::count(allowed, option->get_name()) == 0) {
            return invalid("--resume goes on with what the run was asked, so it takes no {}",
                           option->get_name());
        }
    }
    const std::optional<Duration> budget = FB_TRY(options.tuning.budgetTime());
    results::History history = FB_TRY(results::History::open(invocation.historyPath));
    const results::Run past =
        FB_TRY(history.summaryOf(FB_TRY(runNumber(*options.resumed, history))));
    run::Request request = FB_TRY(tuning::resumption(past, budget));
    request.scratchRoot = FB_TRY(options.profile.shared.places.scratchRoot());
    return request;
}

Result<run::Request> newTuningRequest(const TuneOptions& options, const Invocation& invocation,
                                      const run::Control& control) {
    const ProfileOptions& profile = options.profile;
    if (profile.source.empty()) {
        return invalid("name a profile to tune, as in 'fernbench tune iibench', or a run to go on "
                       "with, as in --resume last");
    }
    run::Request request =
        FB_TRY(profile.namesBundle() ? profile.pastRequest(invocation.historyPath)
                                     : profile.profileRequest(control));
    if (!profile.namesBundle()) {
        request.targets = {std::string(run::TuningRequest::usualTarget)};
    }
    if (!request.tuning) {
        request.tuning.emplace();
        request.experiment.sweep = {};
    }
    FB_TRY(options.tuning.applyTo(request));
    FB_TRY(profile.applyTo(request, control));
    return request;
}

Result<ExitStatus> tuneProfile(const TuneOptions& options, const Invocation& invocation) {
    run::Control& control = stopOnSignals();
    const run::Request request =
        FB_TRY(options.resumed ? resumedRequest(options, invocation)
                               : newTuningRequest(options, invocation, control));
    FB_TRY(options.tuning.checkAnswerFile(request, options.profile));
    return runHeadless(request, options.profile.shared, invocation, control,
                       options.tuning.answerFile);
}

/// Some run options mean another thing here. Those that mean nothing are still parsed, so that
/// their refusal can give the reason.
void adaptRunOptions(CLI::App& command) {
    command.get_option("PROFILE")->required(false);
    command.get_option("--target")
        ->description("Targets between commas; each gets an equal share of the budget")
        ->default_str(std::string(run::TuningRequest::usualTarget));
    command.get_option("--vary")
        ->description("Search this setting in place of the safe set; also KEY=V1,V2, or KEY for "
                      "its usual range")
        ->type_name("KEY=LEAST..MOST");
    command.get_option("--set")->description(
        "A setting of the baseline, a parameter of the profile, or mix.OPERATION");
    command.get_option("--my-cnf")->description("Take the baseline from this option file");
    command.get_option("--require")
        ->description("What the answer must meet, as in p99<20ms or recovery<3s");
    command.get_option("--recovery")
        ->description("Time each trial's recovery, as a goal or a limit on it does");
    for (const char* name : {"--server", "--keep", "--repeat", "--at"}) {
        command.get_option(name)->group("");
    }
}

} // namespace

void addTuneCommand(CommandLine& line) {
    auto [command, options] = line.add(
        "tune", "Search for the settings that best meet a goal within limits", tuneProfile);
    options.parser = &command;
    options.tuning.addTo(command, "Options");
    command
        .add_option("--resume", options.resumed,
                    "Go on with this tuning run; --budget is then the further time")
        ->type_name("RUN");
    options.profile.addTo(command, line);
    adaptRunOptions(command);
}

} // namespace fernbench::app
