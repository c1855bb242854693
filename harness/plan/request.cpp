#include "harness/plan/request.h"

#include "harness/plan/work_fields.h"
#include "harness/results/analysis/limits.h"
#include "harness/results/analysis/tuning_answer.h"
#include "harness/results/storage/cbor_guard.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace fernbench::run {

namespace {

template <typename Field>
void forEachField(Request& request, const Field& field) {
    forEachWorkField(request.experiment, request.steering, field);
    field("targets", request.targets);
}

nlohmann::json encodeTuning(const TuningRequest& asked) {
    return {{"goal", nameOf(asked.goal.figure)},
            {"maximizes", asked.goal.isMaximized},
            {"ranges", asked.ranges},
            {"budget", asked.budget ? toSeconds(*asked.budget) : 0},
            {"random", asked.isRandom},
            {"trials", asked.searchTrials}};
}

/// The ranges are left for the tuner to check, as if they had been typed.
Result<TuningRequest> decodeTuning(const nlohmann::json& json) {
    constexpr double longestSeconds = 1e9;
    TuningRequest asked{.goal = FB_TRY(results::parseGoal(json.at("goal").get<std::string>(),
                                                          json.at("maximizes").get<bool>())),
                        .ranges = json.value("ranges", results::Choices()),
                        .isRandom = json.value("random", false)};
    const double budget = json.value("budget", 0.0);
    const double trials = json.value("trials", 0.0);
    if (!results::isKnown(budget) || budget < 0 || budget > longestSeconds) {
        return invalid("it has a budget of {} s", budget);
    }
    if (!results::isKnown(trials) || trials < 0 || trials > results::trialLimit) {
        return invalid("it asks for {} trials", trials);
    }
    if (budget > 0) {
        asked.budget = std::chrono::round<std::chrono::milliseconds>(fromSeconds(budget));
    }
    asked.searchTrials = static_cast<std::size_t>(trials);
    return asked;
}

} // namespace

std::string Request::encode() const {
    Request copy = *this;
    nlohmann::json json;
    forEachField(copy, [&](const char* name, const auto& value) { json[name] = value; });
    if (tuning) {
        json["tuning"] = encodeTuning(*tuning);
    }
    std::string bytes;
    nlohmann::json::to_cbor(json, bytes);
    return bytes;
}

Result<Request> Request::decode(std::string_view bytes) {
    if (!results::isShallowCbor(bytes)) {
        return fail(ErrorCode::Damaged, "a run's request cannot be read");
    }
    try {
        const nlohmann::json json = nlohmann::json::from_cbor(bytes);
        Request request;
        forEachField(request,
                     [&](const char* name, auto& value) { value = json.value(name, value); });
        if (json.contains("tuning")) {
            request.tuning =
                FB_TRY(within("a run's request cannot be read", decodeTuning(json.at("tuning"))));
        }
        return request;
    } catch (const nlohmann::json::exception& error) {
        return fail(ErrorCode::Damaged, "a run's request cannot be read: {}", error.what());
    }
}

Result<Request> Request::of(const results::RunSummary& run, const std::string& dataFile) {
    if (run.isWatch) {
        return invalid("run {} watched a server under someone else's load, which Fernbench cannot "
                       "make again; watch that server anew",
                       run.id);
    }
    if (run.recipe.empty()) {
        return invalid("Fernbench did not measure run {}, so it cannot run it again", run.id);
    }
    Request request = FB_TRY(decode(run.recipe));
    request.origin = run.isImported ? Origin::Bundle : Origin::Own;
    request.limits = limitsOf(run);
    // A limit that was set after the run may need a recovery, unless that was declined.
    if (limitsRecovery(request.limits) && run.command.find(" --no-recovery") == std::string::npos) {
        request.steering.measuresRecovery = true;
    }
    workload::Sweep& sweep = request.experiment.sweep;
    FB_TRY(within("its repeats", workload::parseRepeats(std::to_string(sweep.repeats))));
    for (const auto varied = std::exchange(sweep.varied, {}); const auto& [name, values] : varied) {
        FB_TRY(sweep.add(name, values));
    }
    for (const TimedChange& change : request.steering.schedule) {
        FB_TRY(TimedChange::parse(
            fmt::format("{:.3f}s:{}={}", change.seconds, change.name, change.value)));
    }
    if (run.isImported && !request.experiment.dataFile.empty() &&
        dataFile.empty()) { // Another machine's run must not choose which file is read here.
        return invalid(
            "that run loaded {}; name its copy on this machine with 'fernbench repeat --data'",
            request.experiment.dataFile);
    }
    if (!dataFile.empty()) {
        std::ranges::replace(request.experiment.profile.command,
                             std::exchange(request.experiment.dataFile, dataFile), dataFile);
    }
    request.experiment.profile.notations.clear(); // The data file may have changed.
    return request;
}

} // namespace fernbench::run
