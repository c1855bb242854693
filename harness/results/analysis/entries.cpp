#include "harness/results/analysis/entries.h"

#include "engine/base/text.h"
#include "harness/results/analysis/tuning_entries.h"
#include "harness/settings/setting_table.h"

#include <fmt/format.h>

#include <algorithm>

namespace fernbench::results {

namespace {

/// Its sweep's values, and then the settings in which it differs from its target's other trials.
Choices differingValues(const Entry& entry, const std::vector<Entry>& all) {
    const TrialSummary& own = entry.trial->summary;
    Choices values = own.variation;
    for (const auto& setting : setupOf(entry)) {
        const auto differs = [&](const Entry& other) {
            if (other.run == entry.run || other.trial->summary.target != own.target ||
                other.run->summary.profile != entry.run->summary.profile) {
                return false;
            }
            const auto valueIn = [&](const std::map<std::string, std::string>& map) {
                return map.contains(setting.first) && map.at(setting.first) == setting.second;
            };
            const auto& settings = other.trial->summary.settings;
            return !valueIn(settings) && !valueIn(other.run->summary.workload) &&
                   (settings.contains(setting.first) ||
                    !goesWithoutSaying(setting.first, setting.second));
        };
        if (std::ranges::count(values, setting.first, &Choices::value_type::first) == 0 &&
            std::ranges::any_of(all, differs)) {
            values.emplace_back(setting);
        }
    }
    return values;
}

bool shareSettings(const Entry& a, const Entry& b) {
    const TrialSummary& first = a.trial->summary;
    const TrialSummary& second = b.trial->summary;
    return a.run == b.run && first.target == second.target && first.title == second.title &&
           first.variation == second.variation;
}

bool areRepeats(const Entry& a, const Entry& b) {
    return shareSettings(a, b) && a.part == b.part;
}

/// The user's name for the entry's variant; empty if it has none.
std::string chosenNameOf(const Entry& entry) {
    const std::vector<Trial>& trials = entry.run->trials;
    for (const ChartEdits::Series& series : entry.run->summary.review.chart.series) {
        if (series.trial < trials.size() &&
            shareSettings(entry, {entry.run, &trials[series.trial]})) {
            return series.name;
        }
    }
    return {};
}

/// Labels tell variants apart, so a name that another has too gets its run's number.
void takeChosenNames(std::vector<Entry>& entries) {
    std::vector<std::string> names(entries.size());
    std::ranges::transform(entries, names.begin(), chosenNameOf);
    for (std::size_t i = 0; i < entries.size(); ++i) {
        if (names[i].empty()) {
            continue;
        }
        Entry& entry = entries[i];
        bool isShared = false;
        for (std::size_t other = 0; other < entries.size() && !isShared; ++other) {
            isShared =
                names[i] == (names[other].empty() ? entries[other].variantLabel : names[other]) &&
                !areRepeats(entry, entries[other]);
        }
        const std::string name =
            isShared ? fmt::format("{} #{}", names[i], entry.run->summary.id) : names[i];
        entry.label.replace(0, entry.variantLabel.size(), name);
        entry.variantLabel = name;
    }
}

} // namespace

bool goesWithoutSaying(const std::string& setting, const std::string& value) {
    const workload::SettingInfo* info = workload::findSetting(setting);
    return info != nullptr && info->spell(workload::Settings()) == value;
}

std::string shortName(const std::string& setting) {
    constexpr std::string_view usual = "checkpoint_";
    std::string name = setting.substr(setting.find('.') + 1);
    name.erase(0, name.starts_with(usual) ? usual.size() : 0);
    std::ranges::replace(name, '_', ' ');
    return name;
}

std::string describe(const Choices& values) {
    std::vector<std::string> parts;
    for (const auto& [name, value] : values) {
        const workload::SettingInfo* info = workload::findSetting(name);
        parts.push_back(
            info != nullptr && info->traits.valueSuffices ? value : shortName(name) + " " + value);
    }
    return join(parts, ", ");
}

std::string describeBriefly(const Choices& values) {
    constexpr std::size_t limit = 3;
    return values.size() <= limit
               ? describe(values)
               : fmt::format("{} and {} more",
                             describe(Choices(values.begin(), values.begin() + limit)),
                             values.size() - limit);
}

std::string labelOf(const TrialSummary& trial) {
    if (trial.role == Role::Confirming) {
        return fmt::format("{}, {}, round {}", trial.title,
                           trial.variation.empty() ? "baseline" : "finalist", trial.repeat);
    }
    if (trial.role != Role::None) {
        return trial.title + ", " +
               (trial.variation.empty() ? "baseline" : describeBriefly(trial.variation));
    }
    return trial.title + (trial.variation.empty() ? "" : ", " + describe(trial.variation)) +
           (trial.repeat > 1 ? fmt::format(", repeat {}", trial.repeat) : "");
}

std::optional<std::size_t> Entry::findPhase(std::string_view name) const {
    const std::vector<PhasePlan>& plans = run->summary.phases;
    const auto found = std::ranges::find(plans, name, &PhasePlan::name);
    const std::size_t index = name.empty() ? run->summary.mainPhase : found - plans.begin();
    return index < plans.size() ? std::optional(index) : std::nullopt;
}

const PhaseSummary* Entry::phase(std::string_view name) const {
    const auto index = findPhase(name);
    return index ? trial->phase(*index) : nullptr;
}

std::vector<Entry> entriesOf(std::span<const Run> runs) {
    std::vector<Entry> entries;
    for (const Run& run : runs) {
        std::ranges::move(tuningEntriesOf(run), std::back_inserter(entries));
        for (const Trial& trial : run.trials) {
            if (!run.summary.tuning && trial.summary.state != State::Skipped) {
                entries.push_back({&run, &trial});
            }
        }
    }
    const bool oneProfile = shareOneProfile(runs);
    std::map<std::string, std::size_t> variants;
    for (Entry& entry : entries) {
        const TrialSummary& trial = entry.trial->summary;
        const auto isRepeat = [&](const Entry& other) { return areRepeats(entry, other); };
        const Entry& first = *std::ranges::find_if(entries, isRepeat);
        entry.variant = &first == &entry ? variants[trial.target]++ : first.variant;
        entry.values = runs.size() > 1 ? differingValues(entry, entries) : trial.variation;
        const std::string& name = entry.run->summary.name;
        const std::string own = entry.part.empty() ? describe(entry.values) : entry.part;
        entry.variantLabel = fmt::format(
            "{}{}{}{}", trial.title,
            runs.size() > 1
                ? fmt::format(" #{}{}{}", entry.run->summary.id, name.empty() ? "" : " ", name)
                : "",
            oneProfile ? "" : ", " + entry.run->summary.profile, own.empty() ? "" : ", " + own);
        entry.label =
            entry.variantLabel +
            (std::ranges::count_if(entries, isRepeat) > 1
                 ? fmt::format(", {} {}", entry.part.empty() ? "repeat" : "round", trial.repeat)
                 : "");
    }
    takeChosenNames(entries);
    return entries;
}

std::vector<Variant> variantsOf(std::span<const Run> runs) {
    std::vector<Variant> variants;
    for (const Entry& entry : entriesOf(runs)) {
        const auto known = std::ranges::find_if(variants, [&](const Variant& variant) {
            return areRepeats(variant.entries.front(), entry);
        });
        (known != variants.end() ? *known : variants.emplace_back()).entries.push_back(entry);
    }
    return variants;
}

bool isOneOff(std::span<const Run> runs, std::string_view phase) {
    const auto index = runs.empty() ? std::nullopt : Entry{&runs.front()}.findPhase(phase);
    return index && runs.front().summary.phases[*index].isOneOff;
}

std::map<std::string, std::string> setupOf(const Entry& entry) {
    std::map<std::string, std::string> all = entry.trial->summary.settings;
    all.insert(entry.trial->summary.variation.begin(), entry.trial->summary.variation.end());
    all.insert(entry.run->summary.workload.begin(), entry.run->summary.workload.end());
    return all;
}

bool areWatches(std::span<const Run> runs) {
    return !runs.empty() &&
           std::ranges::all_of(runs, [](const Run& run) { return run.summary.isWatch; });
}

bool shareOneProfile(std::span<const Run> runs) {
    return std::ranges::all_of(
        runs, [&](const Run& run) { return run.summary.profile == runs.front().summary.profile; });
}

} // namespace fernbench::results
