#include "harness/plan/request.h"

#include "engine/base/text.h"
#include "harness/results/storage/cbor_guard.h"
#include "harness/settings/units.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace fernbench::run {
// NOLINTNEXTLINE(readability-identifier-naming): the library finds these by name.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TimedChange, seconds, name, value)

namespace {

/// Calls `field` for each part of a request, so that writing and reading cannot disagree.
template <typename Field>
void forEachField(Request& request, const Field& field) {
    workload::Experiment& experiment = request.experiment;
    field("name", experiment.profile.name);
    field("command", experiment.profile.command);
    field("text", experiment.profile.text);
    field("changes", experiment.changes);
    field("rows", experiment.rows);
    field("duration", experiment.duration);
    field("seed", experiment.seed);
    field("data", experiment.dataFile);
    field("choices", experiment.fileChoices);
    field("notations", experiment.profile.notations);
    field("vary", experiment.sweep.varied);
    field("repeats", experiment.sweep.repeats);
    field("targets", request.targets);
    field("schedule", request.steering.schedule);
    field("recovery", request.steering.measuresRecovery);
}

} // namespace

std::string Request::encode() const {
    Request copy = *this;
    nlohmann::json json;
    forEachField(copy, [&](const char* name, const auto& value) { json[name] = value; });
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
        return request;
    } catch (const nlohmann::json::exception& error) {
        return fail(ErrorCode::Damaged, "a run's request cannot be read: {}", error.what());
    }
}

Result<Request> Request::of(const results::RunSummary& run, const std::string& dataFile) {
    if (run.recipe.empty()) {
        return invalid("Fernbench did not measure run {}, so it cannot run it again", run.id);
    }
    Request request = FB_TRY(decode(run.recipe));
    request.origin = run.isImported ? Origin::Bundle : Origin::Own;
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

Result<TimedChange> TimedChange::parse(std::string_view text) {
    const std::size_t colon = text.find(':');
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos || colon > equals) {
        return invalid("'{}' is not TIME:KEY=VALUE, as in 20s:memory=1GiB", excerpt(text));
    }
    TimedChange change{toSeconds(FB_TRY(workload::parseDuration(text.substr(0, colon)))),
                       std::string(trimmed(text.substr(colon + 1, equals - colon - 1)))};
    std::vector<std::string> live;
    for (const workload::SettingInfo& info : workload::settingTable()) {
        if (info.isLive && live.emplace_back(info.name) == change.name) {
            change.value = FB_TRY(within(change.name, info.normalise(text.substr(equals + 1))));
            return change;
        }
    }
    return invalid("'{}' is not a setting that can change during a run; {}", excerpt(change.name),
                   suggestion(change.name, live));
}

} // namespace fernbench::run
