#include "app/options/run_options.h"

#include "app/options/changes.h"
#include "app/options/review_options.h"
#include "app/terminal/output.h"
#include "engine/base/text.h"
#include "harness/import/option_file.h"
#include "harness/results/analysis/limits.h"

namespace fernbench::app {
namespace {

Status takeSweep(const RunOptions& options, run::Request& request) {
    workload::Sweep& sweep = request.experiment.sweep;
    // What is varied or set here takes the place of what the profile varies.
    const results::Choices set = FB_TRY(changesIn(options.changes));
    const auto isSet = [&](const std::string& name) {
        return std::ranges::any_of(set, [&](const auto& change) {
            return workload::Settings::isSame(change.first, name);
        });
    };
    std::erase_if(sweep.varied, [&](const workload::Sweep::Varied& one) {
        return !options.varied.empty() || isSet(one.first);
    });
    for (const std::string_view varied : options.varied) {
        const std::size_t equals = varied.find('=');
        if (equals == std::string_view::npos) {
            return invalid("--vary takes KEY=V1,V2, and '{}' has no '='", varied);
        }
        const std::string name(trimmed(varied.substr(0, equals)));
        if (isSet(name)) {
            return invalid("{} is both set and varied", name);
        }
        FB_TRY(sweep.add(name, workload::splitValues(varied.substr(equals + 1))));
    }
    if (options.repeats) {
        sweep.repeats = FB_TRY(within("--repeat", workload::parseRepeats(*options.repeats)));
    }
    for (const std::string& change : options.schedule) {
        request.steering.schedule.push_back(
            FB_TRY(within("--at", run::TimedChange::parse(change))));
    }
    return {};
}

Status takeSearch(const RunOptions& options, run::TuningRequest& asked) {
    if (!options.places.server.empty()) {
        return invalid("--server: tuning changes no setting of your own server, so it uses a "
                       "private one; give yours as the baseline with --my-cnf");
    }
    if (!options.keptStore.empty()) {
        return invalid("--keep: tuning makes many stores, and keeps none");
    }
    if (options.repeats) {
        return invalid("--repeat: tuning chooses its own rounds; a larger --budget gives it more");
    }
    if (!options.schedule.empty()) {
        return invalid("--at: a trial of a search keeps its settings to its end");
    }
    if (!options.varied.empty()) {
        asked.ranges.clear();
    }
    for (const std::string_view varied : options.varied) {
        const std::size_t equals = std::min(varied.find('='), varied.size());
        const std::string_view name = trimmed(varied.substr(0, equals));
        const std::string_view range = trimmed(varied.substr(std::min(equals + 1, varied.size())));
        if (name.empty() || (range.empty() && equals < varied.size())) {
            return invalid("--vary takes KEY=LEAST..MOST, KEY=V1,V2 or KEY, and not '{}'", varied);
        }
        asked.ranges.emplace_back(name, range);
    }
    return {};
}

Status takeLimits(const RunOptions& options, run::Request& request) {
    bool asksForRecovery = limitsRecovery(FB_TRY(limitsIn(options.limits, {})));
    request.limits = FB_TRY(limitsIn(options.limits, request.limits));
    if (request.tuning && (limitsRecovery(request.limits) ||
                           request.tuning->goal.figure == results::Limit::Figure::Recovery)) {
        if (options.recovery == false) {
            return invalid("--no-recovery: the goal or a limit needs the recovery to be timed");
        }
        asksForRecovery = true;
    }
    request.steering.measuresRecovery =
        options.recovery.value_or(request.steering.measuresRecovery || asksForRecovery);
    return {};
}

} // namespace

void RunOptions::addTo(CLI::App& command, CommandLine& line) {
    command
        .add_option("--target", targets, "Targets between commas; 'fernbench targets' lists them")
        ->type_name("A,B")
        ->default_str(join(run::Request().targets, ","));
    command.add_option("--rows", rows, "Size of the main phase, such as 2M")->type_name("N");
    command.add_option("--duration", duration, "Or its length, such as 90s")->type_name("TIME");
    command
        .add_option("--main-rows", mainRows, "Size of the main phase alone, which scales no other")
        ->type_name("N");
    command.add_option("--main-duration", mainDuration, "Or the length of that phase alone")
        ->type_name("TIME");
    command
        .add_option("--head-start", headStart,
                    "Rows of the main phase's work to do first, as a phase of their own")
        ->type_name("N");
    command.add_option("--seed", seed, "Seed of the generated rows")
        ->type_name("N")
        ->default_str("1");
    addSetOption(
        command, changes,
        "A setting (see 'fernbench settings'), a parameter of the profile, or mix.OPERATION");
    places.addTo(command, line);
    command.add_option("--name", name, "A name for the run")->type_name("TEXT");
    command.add_flag("--trust", trusts,
                     "Agree to the SQL and server settings of a profile or bundle");
    command
        .add_option("--keep", keptStore,
                    "Make the ft or ft-sql store in this new folder, and leave it there")
        ->type_name("STORE");
    command.add_option("--my-cnf", optionFile, "Take settings from this option file")
        ->type_name("FILE");
    command
        .add_option("--vary", varied,
                    "Make a trial for each of these values of a setting or parameter")
        ->type_name("KEY=V1,V2")
        ->allow_extra_args(false);
    command.add_option("--repeat", repeats, "Rounds of all trials, in alternating order")
        ->type_name("N");
    command.add_flag_callback(
        "--recovery", [this] { recovery = true; },
        "End each trial with a kill, and time its recovery; a sweep does by default");
    command.add_flag_callback(
               "--no-recovery", [this] { recovery = false; }, "Leave that out")
        ->excludes("--recovery");
    command.add_option("--at", schedule, "Change a setting at this time of the main phase")
        ->type_name("TIME:KEY=VALUE")
        ->allow_extra_args(false);
    addRequireOption(command, limits);
    command.add_flag("--json", json, "Print the result as JSON");
}

Status RunOptions::applyTo(run::Request& request, const run::Control& control) const {
    workload::Experiment& experiment = request.experiment;
    request.keptStore = keptStore;
    if (targets) {
        request.targets = split(*targets, ',');
    }
    if (!rows.empty() || !duration.empty()) {
        experiment.rows = rows;
        experiment.duration = duration;
    }
    if (!(rows + duration + mainRows + mainDuration).empty()) {
        experiment.mainRows = mainRows;
        experiment.mainDuration = mainDuration;
    }
    experiment.headStart = headStart.value_or(experiment.headStart);
    if (seed) {
        const auto number = numberIn<std::uint64_t>(*seed);
        if (!number) {
            return invalid("--seed: '{}' is not a whole number from 0 up", *seed);
        }
        experiment.seed = *number;
    }
    FB_TRY(request.tuning ? takeSearch(*this, *request.tuning) : takeSweep(*this, request));
    FB_TRY(takeLimits(*this, request));
    const results::Choices set = FB_TRY(changesIn(changes));
    if (!optionFile.empty()) {
        workload::TakenSettings taken =
            FB_TRY(workload::readOptionFile(optionFile, places.server.empty()));
        std::vector<std::string> overridden;
        std::ranges::transform(set, std::back_inserter(overridden),
                               [](const auto& one) { return one.first; });
        std::ranges::transform(experiment.sweep.varied, std::back_inserter(overridden),
                               &workload::Sweep::Varied::first);
        taken.giveWayTo(overridden);
        if (request.tuning) {
            for (const auto& [searched, range] : request.tuning->ranges) {
                taken.giveWayTo({searched});
            }
        }
        say(taken.describe(overridden));
        std::ranges::copy(taken.changes, std::back_inserter(experiment.changes));
    }
    std::ranges::copy(set, std::back_inserter(experiment.changes));
    if (!places.server.empty()) {
        request.server = FB_TRY(serverFrom(places.server, control));
    }
    request.runName = name;
    request.scratchRoot = FB_TRY(places.scratchRoot());
    return {};
}

void addFileOptions(CLI::App& command, workload::CsvChoices& choices) {
    const std::string group =
        "How the data file is written (what is not given is found from the file)";
    const auto choose = [&choices](std::string_view name) {
        return [&choices, name](const std::string& value) { choices.emplace_back(name, value); };
    };
    for (const workload::CsvOptionInfo& info : workload::csvOptionTable()) {
        if (info.name != "header") {
            command
                .add_option_function<std::string>(info.flag(), choose(info.name),
                                                  std::string(info.help))
                ->type_name(info.choices.empty() || info.takesOtherText
                                ? "TEXT"
                                : join(split(info.choices, ','), "|"))
                ->group(group);
        }
    }
    command
        .add_flag_callback(
            "--header", [=] { choose("header")("yes"); }, "The first row names the columns")
        ->group(group);
    command
        .add_flag_callback(
            "--no-header", [=] { choose("header")("no"); }, "The first row is data")
        ->excludes("--header")
        ->group(group);
}

} // namespace fernbench::app
