// Takes a target back to where its main phase began, with nothing recorded.
#pragma once

#include "harness/plan/control.h"
#include "harness/trial/phase_clients.h"

namespace fernbench::run {

/// Makes a server's tables anew, restarts it, and runs the phases that write before the main one.
/// `fresh` must be unused.
Status startAfresh(targets::Target& target, PhaseClients::Shared& fresh, const Control& control);

} // namespace fernbench::run
