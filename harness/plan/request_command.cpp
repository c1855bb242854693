// A request as the shell command that repeats it.
#include "engine/base/text.h"
#include "harness/plan/request.h"
#include "harness/plan/shell_word.h"
#include "harness/results/analysis/limits.h"
#include "harness/settings/units.h"

#include <algorithm>

namespace fernbench::run {

namespace {

std::vector<std::string> tuningOptions(const TuningRequest& asked) {
    std::vector<std::string> words;
    if (asked.goal != results::Goal()) {
        words = {asked.goal.isMaximized ? "--maximize" : "--minimize",
                 std::string(nameOf(asked.goal.figure))};
    }
    for (const auto& [name, range] : asked.ranges) {
        words.insert(words.end(),
                     {"--vary", range.empty() ? name : fmt::format("{}={}", name, range)});
    }
    if (asked.budget) {
        words.insert(words.end(), {"--budget", workload::spellDuration(*asked.budget)});
    }
    if (asked.isRandom) {
        words.insert(words.end(), {"--search", "random"});
    }
    if (asked.searchTrials > 0) {
        words.insert(words.end(), {"--trials", std::to_string(asked.searchTrials)});
    }
    return words;
}

} // namespace

std::string Request::command() const {
    std::vector<std::string> words = experiment.profile.command;
    const bool namesItsFile = !words.empty() && words.front() == "load";
    const bool isTunable = !words.empty() && (words.front() == "run" || words.front() == "replay");
    if ((tuning && !isTunable) || (!words.empty() && words.front() == "profiles")) {
        return {};
    }
    const auto add = [&](const char* option, const std::string& value) {
        if (!value.empty()) {
            words.insert(words.end(), {option, value});
        }
    };
    const std::string chosen = join(targets, ",");
    const bool isUsual =
        tuning ? chosen == TuningRequest::usualTarget : targets == Request().targets;
    add("--target", isUsual ? "" : chosen);
    add("--rows", experiment.rows);
    add("--duration", experiment.duration);
    add("--main-rows", experiment.mainRows);
    add("--main-duration", experiment.mainDuration);
    add("--head-start", experiment.headStart);
    add("--seed", experiment.seed == 1 ? "" : std::to_string(experiment.seed));
    add("--data", namesItsFile ? "" : experiment.dataFile);
    if (!namesItsFile) {
        std::ranges::copy(workload::flagsFor(experiment.fileChoices), std::back_inserter(words));
    }
    for (const auto& [name, value] : experiment.changes) {
        add("--set", fmt::format("{}={}", name, value));
    }
    const workload::Sweep& sweep = experiment.sweep;
    for (const auto& [name, values] : sweep.varied) {
        const bool hasCommas = join(values, "").find(',') != std::string::npos;
        add("--vary", name + "=" + join(values, hasCommas ? ", " : ","));
    }
    const bool isSweep = !sweep.varied.empty() && !words.empty() && words.front() == "run";
    add("--repeat", sweep.repeats > 1 || isSweep ? std::to_string(sweep.repeats) : "");
    if (isSweep) {
        words.front() = "sweep";
    }
    if (tuning) {
        words.front() = "tune";
        std::ranges::copy(tuningOptions(*tuning), std::back_inserter(words));
    }
    // The default depends on the limits, and in a sweep on the profile.
    if (steering.measuresRecovery || isSweep || limitsRecovery(limits)) {
        words.emplace_back(steering.measuresRecovery ? "--recovery" : "--no-recovery");
    }
    for (const TimedChange& change : steering.schedule) {
        add("--at",
            fmt::format("{}:{}={}",
                        workload::spellDuration(std::chrono::round<std::chrono::milliseconds>(
                            fromSeconds(change.seconds))),
                        change.name, change.value));
    }
    add("--server", server ? server->url() : "");
    std::ranges::transform(words, words.begin(), shellWord);
    return "fernbench " + join(words, " ") + requireOptions(limits);
}

} // namespace fernbench::run
