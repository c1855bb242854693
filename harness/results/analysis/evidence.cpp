#include "harness/results/analysis/evidence.h"

#include "engine/base/bytes.h"
#include "engine/base/text.h"
#include "harness/results/analysis/offered_rate.h"
#include "harness/settings/setting_table.h"
#include "harness/settings/units.h"

#include <fmt/format.h>

#include <algorithm>

namespace fernbench::results {

namespace {

using workload::Settings;

/// Zero if the trial has no such setting.
Duration durationSetFor(const Entry& entry, Duration Settings::* field) {
    const auto& settings = entry.trial->summary.settings;
    const auto found = settings.find(std::string(settingOf(field).name));
    return found != settings.end() ? workload::parseDuration(found->second).value_or(Duration())
                                   : Duration();
}

Duration lengthNeededBy(const Entry& entry, bool hasWarmup) {
    return leastLengthFor(durationSetFor(entry, &Settings::ftCheckpointInterval),
                          hasWarmup ? durationSetFor(entry, &Settings::warmup) : Duration());
}

/// The best of a search's trials is partly luck.
bool isUnconfirmed(const Entry& entry) {
    const Role role = entry.trial->summary.role;
    return role == Role::Search || role == Role::Pruning;
}

/// "A, B or C". Labels that have commas of their own are counted, and then listed.
std::string anyOfTrials(std::vector<std::string> labels) {
    if (labels.size() == 1) {
        return labels.front();
    }
    if (labels.size() > 4 || join(labels, "").find(',') != std::string::npos) {
        return fmt::format("{} trials ({})", labels.size(), someOf(labels));
    }
    const std::string last = labels.back();
    labels.pop_back();
    return join(labels, ", ") + " or " + last;
}

} // namespace

std::string someOf(std::vector<std::string> labels) {
    constexpr std::size_t limit = 3;
    const std::size_t more = labels.size() > limit + 1 ? labels.size() - limit : 0;
    labels.resize(labels.size() - more);
    return join(labels, "; ") + (more > 0 ? fmt::format("; and {} more", more) : "");
}

std::string withAnd(std::vector<std::string> parts) {
    if (parts.size() < 2) {
        return join(parts, "");
    }
    const std::string last = parts.back();
    parts.pop_back();
    return join(parts, ", ") + " and " + last;
}

bool isSubject(const Variant& variant) {
    return !variant.first().subjects.empty();
}

double offeredRate(const Variant& variant, std::string_view phase) {
    const auto isUnchanged = [&](const Entry& entry) {
        return offeredRates(entry, phase).size() == 1;
    };
    return std::ranges::all_of(variant.entries, isUnchanged)
               ? offeredRates(variant.entries.front(), phase).front().perSecond
               : 0;
}

bool wasKilledEarly(double shareOfPeak) {
    return shareOfPeak < 0.7;
}

bool wasDisturbed(const Entry& entry, std::string_view phase) {
    return entry.phase(phase) != nullptr && entry.phase(phase)->interference.disturbs();
}

Duration leastLengthFor(Duration interval, Duration warmup) {
    return interval + std::max(interval, warmup);
}

bool needsCheckpoints(std::string_view setting) {
    return setting == settingOf(&Settings::ftCheckpointInterval).name ||
           setting == settingOf(&Settings::ftPacing).name;
}

std::optional<Duration> unseenInterval(const Entry& entry, std::string_view phase) {
    constexpr double rounding = 1e-3;
    const Duration interval = durationSetFor(entry, &Settings::ftCheckpointInterval);
    const bool isTooShort =
        interval > Duration::zero() && entry.phase(phase) != nullptr &&
        std::ranges::any_of(entry.values, needsCheckpoints, &Choices::value_type::first) &&
        entry.phase(phase)->seconds + rounding <
            toSeconds(lengthNeededBy(entry, entry.phase(phase)->warmupSeconds > 0));
    return isTooShort ? std::optional(interval) : std::nullopt;
}

std::string unconfirmedSetting(const Entry& entry) {
    const TrialSummary& trial = entry.trial->summary;
    if (trial.settingsInEffect.empty()) { // It was not asked.
        return {};
    }
    for (const auto& choice : trial.variation) {
        const auto isIt = [&](const auto& read) {
            return Settings::isSame(read.first, choice.first);
        };
        if (Settings::groupOf(choice.first) == Settings::serverGroup &&
            std::ranges::none_of(trial.settingsInEffect, isIt)) {
            return choice.first;
        }
    }
    return {};
}

std::vector<Variant> calmVariants(std::span<const Run> runs, std::string_view phase) {
    std::vector<Variant> variants = variantsOf(runs);
    for (Variant& variant : variants) {
        std::erase_if(variant.entries, [&](const Entry& entry) {
            return entry.trial->summary.state != State::Finished || wasDisturbed(entry, phase) ||
                   isUnconfirmed(entry);
        });
    }
    std::erase_if(variants, [](const Variant& variant) { return variant.entries.empty(); });
    return variants;
}

std::string whyInDoubt(const Variant& variant, std::string_view phase) {
    std::string why(nameOf(variant.first().state));
    for (const Entry& entry : variant.entries) {
        if (entry.trial->summary.state != State::Finished) {
            continue;
        }
        if (isUnconfirmed(entry)) {
            return "not confirmed";
        }
        if (!unconfirmedSetting(entry).empty()) {
            return "not read back";
        }
        if (!wasDisturbed(entry, phase) && !unseenInterval(entry, phase)) {
            return {};
        }
        why = wasDisturbed(entry, phase) ? "busy machine" : "too short";
    }
    return why;
}

std::vector<std::string> whatIsPassedOver(std::span<const Run> runs, std::string_view phase) {
    std::vector<std::string> busy;
    std::vector<std::string> intervals;
    std::vector<std::string> unconfirmed;
    Duration needed{};
    for (const Entry& entry : entriesOf(runs)) {
        if (entry.trial->summary.state != State::Finished) {
            continue;
        }
        if (wasDisturbed(entry, phase)) {
            busy.push_back(entry.label);
        }
        if (const std::string setting = unconfirmedSetting(entry); !setting.empty()) {
            addOnce(unconfirmed, setting);
        }
        if (const std::optional<Duration> interval = unseenInterval(entry, phase)) {
            addOnce(intervals, workload::spellDuration(*interval));
            needed = std::max(needed, lengthNeededBy(entry, entry.phase(phase) == entry.phase("")));
        }
    }
    std::vector<std::string> sentences;
    if (!busy.empty()) {
        sentences.push_back(
            fmt::format("The machine was busy with other work, so no finding is drawn from {}.",
                        anyOfTrials(std::move(busy))));
    }
    if (!intervals.empty()) {
        sentences.push_back(fmt::format(
            "The trials were too short for a finding about checkpoints every {}: that takes at "
            "least {}.",
            join(intervals, " or "), workload::spellDuration(needed)));
    }
    if (!unconfirmed.empty()) {
        sentences.push_back(
            fmt::format("No finding is drawn about {}, which could not be read back.",
                        join(unconfirmed, " or ")));
    }
    return sentences;
}

bool isTooSmallToCompare(double leastLogicalBytes, double mostDiskBytes) {
    return leastLogicalBytes < 32 * mebibyte || mostDiskBytes < 64 * mebibyte;
}

} // namespace fernbench::results
