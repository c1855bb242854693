// Trials side by side: the one calculation behind the window's table, the terminal's and the
// exports'.
#pragma once

#include "harness/results/record.h"

namespace fernbench::results {

/// Below this, a size says more about the steps in which a file grows than about its data.
constexpr double leastTellingBytes = 32 << 20;

/// One trial among those compared. It refers to its run, which must outlive it.
struct Entry {
    const Run* run = nullptr;
    const Trial* trial = nullptr;
    /// The target's title and, among several runs, the run and the settings that differ.
    std::string label;
    /// Counts the earlier entries with the same target.
    std::size_t variant = 0;

    /// The index of a phase by its name; the main phase if the name is empty.
    std::optional<std::size_t> findPhase(std::string_view name) const;
    /// Null if the trial has no such phase, or never reached it.
    const PhaseSummary* phase(std::string_view name) const;
};

/// Skipped trials are left out.
std::vector<Entry> entriesOf(std::span<const Run> runs);

/// A figure of a phase, as a column of the summary table.
struct Outcome {
    std::string_view title;
    std::string_view help;
    std::string (*text)(const PhaseSummary&);
};

/// Those that suit the phase: a statement or an index build has a time in place of a rate.
std::span<const Outcome> outcomes(std::span<const Run> runs, std::string_view name);
bool isOneOff(std::span<const Run> runs, std::string_view phase);

/// Sentences on how a run's first trial did against the others in a phase, losses included.
std::vector<std::string> findings(const Run& run, std::string_view phase);

/// The workload's notes, the trials' failures, and then a paragraph of fairness notes for each
/// target.
std::vector<std::string> notesOf(std::span<const Run> runs);

/// For a run that has failed, the first cause.
std::string whyFailed(const Run& run);

/// "skipped", or "failed" or the like for a statement that never ended; otherwise empty.
std::string_view whyNoTime(const Entry& entry, const PhaseSummary& phase);

} // namespace fernbench::results
