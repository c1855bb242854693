// What a user should see before a run begins, while nothing has been written.
#pragma once

#include "harness/plan/control.h"
#include "harness/plan/plan.h"
#include "harness/plan/sweep_length.h"
#include "harness/results/storage/history.h"

#include <string>
#include <vector>

namespace fernbench::run {

struct Briefing {
    /// Which schema will be made on the user's server; empty if none will.
    std::string schemaNotice;
    /// Of that server: what makes the comparison unfair, and the figures that will be missing.
    std::vector<std::string> serverNotes;
    /// Of this machine, such as a disk that may not hold the run.
    std::vector<std::string> warnings;
    /// What a later reader must know too, such as that another run shared the machine.
    std::vector<std::string> notes;
    /// The SQL and the server settings that someone else may have written, a line each.
    std::vector<std::string> foreignLines;
    /// Those lines are from a bundle, set a server's variables, or go to the user's server.
    bool needsConsent = false;
    std::optional<ShortSweep> shortSweep;
    /// Of a replay: the share of the log that each target can run, and what else to know of its
    /// files.
    std::vector<std::string> coverage;
};

/// Fails if the user's server cannot be used, the disk is full already, or the batches cannot fit
/// in memory.
Result<Briefing> brief(const Plan& plan, results::History& history, const Control& control);

} // namespace fernbench::run
