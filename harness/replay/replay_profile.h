// A replay as a profile, which names a dump and a log. So it is run, repeated, swept and tuned like
// any other.
#pragma once

#include "harness/replay/own_database.h"
#include "harness/workload/profile.h"
#include "harness/workload/profile_source.h"

namespace fernbench::replay {

/// It reads both files through. Its request is the user's own: give it `Request::Origin::Own`. Its
/// `command` starts with `replay`.
Result<workload::ProfileSource> profileFor(const ReplayChoice& choice,
                                           const Progress& progress = {});

/// The TOML of a first phase, named `restore`, that starts from a dump's tables and rows. It begins
/// with `[[phases]]`. A profile that has it has no `schema`.
Result<std::string> restorePhaseFor(const std::string& dump, const std::string& database,
                                    const Progress& progress = {});

/// Makes a profile name other copies of its log and its dump. An empty path changes nothing. The
/// marks stay, so the copies must be true ones.
Status relocateFiles(workload::ProfileSource& source, const std::string& log,
                     const std::string& dump);

} // namespace fernbench::replay
