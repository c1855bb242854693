// A file's size and checksum, which a profile keeps so that a change of the file is noticed.
#pragma once

#include "engine/base/progress.h"
#include "harness/workload/profile.h"

namespace fernbench::replay {

/// It reads the file through. Errors name the file.
Result<std::string> markOf(const std::string& path, const Progress& progress = {});

// These pass if the profile has no mark.

Status checkMark(const workload::NamedFile& file, const Progress& progress = {});
/// The same by its size alone, which reads nothing.
Status checkMarkedSize(const workload::NamedFile& file);

} // namespace fernbench::replay
