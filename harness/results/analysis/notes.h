// What a reader needs beside the figures: how a run went, and what makes its comparison unfair.
#pragma once

#include "harness/results/analysis/entries.h"
#include "harness/results/analysis/wording.h"

namespace fernbench::results {

/// The workload's notes, the trials' failures, and then a paragraph of fairness notes for each
/// target.
std::vector<std::string> notesOf(std::span<const Run> runs, Reader reader = Reader::Report);

/// What every chart of these runs must say: that some are called directly and others over a socket.
/// It names the target that would compare like with like. Empty if all are reached alike.
std::string caveatOf(std::span<const Run> runs);

/// For a list of runs: "ft 332K/s, innodb 30.7K/s", or what a sweep varied.
std::string headlineOf(const Run& run);

/// For a run that has failed, the first cause.
std::string whyFailed(const Run& run, Reader reader = Reader::Report);

/// "skipped", or "failed" or the like for a statement that never ended; otherwise empty.
std::string_view whyNoTime(const Entry& entry, const PhaseSummary& phase);

} // namespace fernbench::results
