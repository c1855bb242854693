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

/// The target's first trial that has read its settings back; null if there is none.
const results::TrialSummary* firstReadBack(std::span<const results::Trial> all,
                                           const std::string& target) {
    const auto found = std::ranges::find_if(all, [&](const results::Trial& one) {
        return one.summary.target == target && !one.summary.settingsInEffect.empty();
    });
    return found != all.end() ? &found->summary : nullptr;
}

/// Whether it is varied for a target that is not known to ignore it.
bool mayMatter(std::span<const results::Trial> all, const std::string& name) {
    return std::ranges::any_of(all, [&](const results::Trial& one) {
        const results::TrialSummary& trial = one.summary;
        const results::TrialSummary* first = firstReadBack(all, trial.target);
        return trial.state != results::State::Skipped &&
               std::ranges::count(trial.variation, name, &results::Choices::value_type::first) >
                   0 &&
               (first == nullptr || valueInEffect(*first, name) != "");
    });
}

} // namespace

std::string whyNeedless(const results::TrialSummary& trial, std::span<const results::Trial> all) {
    const results::TrialSummary* first = firstReadBack(all, trial.target);
    if (first == nullptr) {
        return {};
    }
    for (const auto& choice : trial.variation) {
        if (std::ranges::count(first->variation, choice) == 0 &&
            valueInEffect(*first, choice.first) == "" && mayMatter(all, choice.first)) {
            return fmt::format("{} ignores {}, so it ran with only one value", trial.title,
                               choice.first);
        }
    }
    return {};
}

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
