#include "harness/run/varied_settings.h"

#include "harness/settings/settings.h"

#include <fmt/format.h>

#include <algorithm>

namespace fernbench::run {
namespace {

/// Under any spelling of the name. Empty if the target cannot say.
std::optional<std::string> valueInEffect(const results::TrialSummary& trial,
                                         std::string_view name) {
    const auto found = std::ranges::find_if(trial.settingsInEffect, [&](const auto& setting) {
        return workload::Settings::isSame(setting.first, name);
    });
    return found != trial.settingsInEffect.end() ? std::optional(found->second) : std::nullopt;
}

} // namespace

Status checkThatItDiffers(const results::TrialSummary& trial,
                          std::span<const results::Trial> earlier) {
    for (const results::Trial& one : earlier) {
        const results::TrialSummary& other = one.summary;
        if (other.target != trial.target || other.variation.size() != trial.variation.size()) {
            continue;
        }
        for (std::size_t i = 0; i < trial.variation.size(); ++i) {
            const auto& [name, value] = trial.variation[i];
            results::Choices withOurs = other.variation;
            const std::string theirs = std::exchange(withOurs[i].second, value);
            const std::optional<std::string> inEffect = valueInEffect(trial, name);
            if (theirs == value || withOurs != trial.variation || !inEffect ||
                inEffect != valueInEffect(other, name)) {
                continue;
            }
            return invalid("{}={} and {}={} would measure the same, since {}; the sweep ends here",
                           name, theirs, name, value,
                           inEffect->empty() ? fmt::format("{} ignores that setting", trial.title)
                                             : "both read back as " + *inEffect);
        }
    }
    return {};
}

} // namespace fernbench::run
