#include "harness/trial/trial_notes.h"

#include "engine/base/text.h"
#include "harness/results/analysis/evidence.h"
#include "harness/settings/server_option.h"
#include "harness/settings/units.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace fernbench::run {
namespace {

/// Only two numbers, or two switches, can be told apart: a server has words for some numbers.
bool isOtherValue(const std::string& given, const std::string& taken) {
    const auto numberOf = [](const std::string& text) {
        if (const Result<bool> isOn = workload::parseSwitch(text)) {
            return *isOn ? 1.0 : 0.0;
        }
        const Result<std::uint64_t> bytes = workload::parseBytes(text);
        return numberIn<double>(text).value_or(bytes ? static_cast<double>(*bytes)
                                                     : results::absent);
    };
    return std::abs(numberOf(given) - numberOf(taken)) > 1e-6;
}

std::string describePeak(const results::OthersUse& peak) {
    std::vector<std::string> parts;
    if (peak.cores >= 0.1) {
        parts.push_back(fmt::format("others used up to {:.1f} cores", peak.cores));
    }
    if (peak.diskBytesPerSecond >= mebibyte) {
        parts.push_back("others' disk traffic reached " +
                        formatFigure(peak.diskBytesPerSecond, results::Unit::BytesPerSecond));
    }
    if (peak.stolenCores >= 0.1) {
        parts.push_back(fmt::format("the host stole up to {:.1f} cores", peak.stolenCores));
    }
    return join(parts, ", and ");
}

} // namespace

void addSettingNotes(results::TrialSummary& trial) {
    using workload::Settings;
    for (const auto& [name, given] : trial.settings) {
        if (Settings::groupOf(name) != Settings::serverGroup) {
            continue;
        }
        if (const auto found = trial.settingsInEffect.find(name);
            found == trial.settingsInEffect.end()) {
            trial.notes.push_back(
                fmt::format("It has no variable by which to read {} back.", name));
        } else if (const auto option =
                       workload::ServerOption::parse(name.substr(name.find('.') + 1));
                   !option.isNegated &&
                   isOtherValue(given, found->second.substr(found->second.find('=') + 1))) {
            trial.notes.push_back(
                fmt::format("It was given {}={}, and has {}.", name, given, found->second));
        }
    }
}

void addMachineNotes(results::TrialSummary& trial, bool usesDisk) {
    results::Interference all;
    std::vector<std::string> disturbed;
    double seconds = 0;
    for (const results::PhaseSummary& phase : trial.phases) {
        const results::Interference& one = phase.interference;
        seconds += phase.seconds;
        all.watchedSeconds += one.watchedSeconds;
        all.busySeconds += one.busySeconds;
        all.peak = {std::fmax(all.peak.cores, one.peak.cores),
                    std::fmax(all.peak.diskBytesPerSecond, one.peak.diskBytesPerSecond),
                    std::fmax(all.peak.stolenCores, one.peak.stolenCores)};
        if (one.disturbs()) {
            disturbed.push_back("“" + phase.name + "”");
        }
    }
    if (all.busySeconds > 0) {
        trial.notes.push_back(fmt::format(
            "The machine was busy for {} of {}: {}. {}",
            formatFigure(all.busySeconds, results::Unit::Seconds),
            formatFigure(all.watchedSeconds, results::Unit::Seconds), describePeak(all.peak),
            disturbed.empty() ? "That may show in its slowest transactions."
                              : "No finding is drawn from " + results::withAnd(disturbed) + "."));
    }
    const bool lacksProcessor = !results::isKnown(all.peak.cores);
    const bool lacksDisk = usesDisk && !results::isKnown(all.peak.diskBytesPerSecond);
    if (seconds >= 1 && (lacksProcessor || lacksDisk)) {
        trial.notes.push_back(fmt::format(
            "Others' use of the {}{}{} could not be measured.", lacksProcessor ? "processor" : "",
            lacksProcessor && lacksDisk ? " and the " : "", lacksDisk ? "disk" : ""));
    }
}

void addNotes(results::TrialSummary& trial, const workload::Profile& profile,
              const LogicalSize& size) {
    using Kind = results::Mark::Kind;
    const auto noteIf = [&](bool condition, std::string note) {
        if (condition) {
            trial.notes.push_back(std::move(note));
        }
    };
    const auto hasMark = [&](Kind kind) {
        return std::ranges::count(trial.marks, kind, &results::Mark::kind) > 0;
    };
    for (const results::Mark& mark : trial.marks) {
        noteIf(mark.kind == Kind::RefusedChange, "The change of " + mark.text + ".");
    }
    noteIf(hasMark(Kind::Change),
           "Settings were changed while it ran, so its figures mix the times before and after.");
    if (!trial.storesRows || trial.phases.size() <= profile.mainPhase) {
        return;
    }
    const results::PhaseSummary& main = trial.phases[profile.mainPhase];
    const workload::Phase& planned = profile.phases[profile.mainPhase];
    noteIf(!trial.contents.empty() &&
               std::ranges::none_of(trial.contents, &results::TableContents::rows),
           "Its tables ended with no rows.");
    noteIf(main.seconds < 1 && !main.isOneOff,
           "The main phase took under a second, too short to plot or to judge by.");
    noteIf(main.warmupSeconds == 0 && !main.isOneOff && profile.settings.warmup > Duration::zero(),
           "The main phase ended within the warm-up, so its figures include that.");
    noteIf(hasMark(Kind::Change)
               ? hasMark(Kind::Overload)
               : main.rowsPerSecond() < 0.95 * static_cast<double>(profile.settings.rate),
           "It fell behind the offered rate, so its latency is mostly time in the queue.");
    noteIf(!hasMark(Kind::Outgrown), "The data never outgrew the memory.");
    noteIf(main.checkpoints < 2 && writes(profile, planned) && !planned.isBulk && !main.isOneOff,
           "The main phase saw fewer than two checkpoints, too few to show their cost.");
    const double hitRate = size.upsertHitRate();
    noteIf(results::isKnown(hitRate),
           fmt::format("About {:.0f}% of the upserts met a row.", 100 * hitRate));
    noteIf(size.isEstimate(),
           "Its plotted compression ratio is an estimate, since rows were changed or deleted.");
}

} // namespace fernbench::run
