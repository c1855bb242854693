// The trials that are compared, labelled by what sets them apart, and grouped with their repeats.
#pragma once

#include "harness/results/record.h"

namespace fernbench::results {

/// One trial among those compared. It refers to its run, which must outlive it.
struct Entry {
    const Run* run = nullptr;
    const Trial* trial = nullptr;
    /// The target's title, the run if there are several, the settings that differ, and the repeat.
    std::string label;
    /// Counts the earlier variants of the same target.
    std::size_t variant = 0;
    std::string variantLabel; ///< The label without the repeat.
    Choices values;           ///< The settings that differ.
    /// In a tuning run, what stands for those in its label: "before", "after" or "trial 7".
    std::string part;

    /// The index of a phase by its name; the main phase if the name is empty.
    std::optional<std::size_t> findPhase(std::string_view name) const;
    /// Null if the trial has no such phase, or never reached it.
    const PhaseSummary* phase(std::string_view name) const;
};

/// A target with one set of settings in one run, and its repeats.
struct Variant {
    std::vector<Entry> entries; ///< At least one.

    const std::string& label() const { return entries.front().variantLabel; }
    const TrialSummary& first() const { return entries.front().trial->summary; }
};

/// In the order of the trials. Skipped ones are left out. Of a tuning run, only its
/// `tuningEntriesOf`.
std::vector<Entry> entriesOf(std::span<const Run> runs);
std::vector<Variant> variantsOf(std::span<const Run> runs);

/// Its settings, with its workload's parameters and size.
std::map<std::string, std::string> setupOf(const Entry& entry);

/// Whether a trial that has no record of the setting ran with this value all the same, as one from
/// before the setting was added did.
bool goesWithoutSaying(const std::string& setting, const std::string& value);

/// "interval 2s, paced"
std::string describe(const Choices& values);
/// The first three, and how many more there are.
std::string describeBriefly(const Choices& values);
/// "interval" for `ft.checkpoint_interval`.
std::string shortName(const std::string& setting);
/// "Fractal tree, interval 2s, repeat 2"
std::string labelOf(const TrialSummary& trial);

bool isOneOff(std::span<const Run> runs, std::string_view phase);

bool shareOneProfile(std::span<const Run> runs);
/// Whether there are some, and each recorded a server under someone else's load.
bool areWatches(std::span<const Run> runs);

} // namespace fernbench::results
