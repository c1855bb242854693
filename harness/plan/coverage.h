// How much of a query log each target can run, found before any trial.
#pragma once

#include "engine/base/progress.h"
#include "harness/results/operation_figures.h"
#include "harness/workload/profile.h"

namespace fernbench::run {

/// Its texts hold no literal.
struct Coverage {
    /// Statements, by why they will not run.
    using Reasons = std::map<std::string, std::uint64_t, std::less<>>;

    struct OfTarget {
        std::string name;
        std::string title;
        std::uint64_t runnable = 0;
        Reasons lacking; ///< Beyond those that no target runs.
    };

    std::uint64_t statements = 0;
    std::uint64_t unreadEntries = 0; ///< Not among the statements.
    Reasons leftOut;                 ///< On every target.
    std::vector<OfTarget> targets;
    /// Of the log and the dump, such as that the log is a biased sample.
    std::vector<std::string> notes;

    /// Sentences for the user: one for each target, and what is left out.
    std::vector<std::string> lines() const;
    results::ReplayFacts facts() const;
};

/// For a profile that restores a dump. It reads the dump and the log through, and fails if one has
/// changed since the profile was made. Without a log, there are only notes.
///
/// Our engine plans the statements on the dump's empty tables; of a large class it plans a sample.
/// A server is taken to run all that is sent to it.
Result<Coverage> coverageOf(const workload::Profile& profile,
                            const std::vector<std::string>& targetNames,
                            const std::string& scratchRoot, const Progress& progress = {});

} // namespace fernbench::run
