// Plain sentences computed from the figures, and the notes that a reader needs to judge them.
#pragma once

#include "harness/results/analysis/outcomes.h"

namespace fernbench::results {

/// How the first target did against the others in a phase, losses included; what each target's
/// settings changed; and the verdicts on the contents.
std::vector<std::string> findings(std::span<const Run> runs, std::string_view phase);

/// The workload's notes, the trials' failures, and then a paragraph of fairness notes for each
/// target.
std::vector<std::string> notesOf(std::span<const Run> runs);

/// What every chart of these runs must say: that some are called directly and others over a socket.
/// Empty if they are not.
std::string caveatOf(std::span<const Run> runs);

/// For a list of runs: "ft 332K/s, innodb 30.7K/s", or what a sweep varied.
std::string headlineOf(const Run& run);

/// For a run that has failed, the first cause.
std::string whyFailed(const Run& run);

/// "skipped", or "failed" or the like for a statement that never ended; otherwise empty.
std::string_view whyNoTime(const Entry& entry, const PhaseSummary& phase);

} // namespace fernbench::results
