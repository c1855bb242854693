#include "harness/replay/play_options.h"

#include "engine/base/text.h"
#include "harness/targets/api/sql_session.h"

#include <algorithm>
#include <array>

namespace fernbench::replay {
namespace {

struct IdleSetting {
    std::string_view name;
    std::string_view why;
};

constexpr std::array idleSettings{
    IdleSetting{"threads", "it has a client for each of the log's connections"},
    IdleSetting{"batch", "it has the log's transactions"},
    IdleSetting{"rate", "its speed sets the pace"},
    IdleSetting{"indexes", "it has the dump's indexes"},
    IdleSetting{"unique_checks", "its sessions have the log's settings"}};

Status checkIdleSettings(const workload::Settings& settings) {
    for (const IdleSetting& idle : idleSettings) {
        if (settings.text(idle.name) != workload::Settings().text(idle.name)) {
            return invalid("{} does not apply to a replay: {}", idle.name, idle.why);
        }
    }
    return {};
}

} // namespace

Result<Speed> Speed::parse(std::string_view text) {
    constexpr double leastFactor = 0.01;
    constexpr double mostFactor = 10'000;
    if (text == "serial" || text == "max") {
        return Speed{text == "max" ? Kind::Max : Kind::Serial};
    }
    const double factor =
        numberIn<double>(text.substr(0, text.size() - (text.ends_with('x') ? 1 : 0))).value_or(0);
    if (factor >= leastFactor && factor <= mostFactor) {
        return Speed{Kind::Paced, factor};
    }
    return invalid("the speed is serial, max, or a factor from {} to {}, and not '{}'", leastFactor,
                   mostFactor, excerpt(text));
}

Result<PlayOptions> PlayOptions::of(const workload::Profile& profile) {
    PlayOptions options;
    if (const auto given = profile.parameters.find(speedParameter);
        given != profile.parameters.end()) {
        options.speed = FB_TRY(Speed::parse(given->second));
    }
    if (const auto given = profile.parameters.find(connectionsParameter);
        given != profile.parameters.end()) {
        options.connections = numberIn<std::size_t>(given->second).value_or(0);
        if (options.connections == 0 || options.connections > targets::sessionLimit) {
            return invalid("connections: '{}' is not a number from 1 to {}", excerpt(given->second),
                           targets::sessionLimit);
        }
    }
    FB_TRY(checkIdleSettings(profile.settings));
    options.statementLimit = profile.phases[profile.mainPhase].rows.value_or(UINT64_MAX);
    return options;
}

Status checkChangesToReplay(const results::Choices& changes) {
    workload::Settings settings;
    for (const auto& [name, value] : changes) {
        FB_TRY(appliesToReplay(name) ? Status() : settings.set(name, value));
    }
    return checkIdleSettings(settings);
}

bool appliesToReplay(std::string_view setting) {
    // A session's upserts always read their rows.
    return setting != "ft.upsert" &&
           std::ranges::count(idleSettings, setting, &IdleSetting::name) == 0;
}

} // namespace fernbench::replay
