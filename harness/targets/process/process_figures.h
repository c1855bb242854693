// What the kernel has counted for a process.
#pragma once

#include "harness/results/format.h"

#include <sys/types.h>

namespace fernbench::targets {

/// Absent where it cannot be read.
struct ProcessFigures {
    double residentBytes = results::absent;
    double peakResidentBytes = results::absent;
    double writtenBytes = results::absent; ///< Sent on to storage.
    double readBytes = results::absent;    ///< Fetched from storage.
    double cpuSeconds = results::absent;
};

ProcessFigures figuresOfProcess(pid_t process);

/// The processor, its cores and the memory, in one line.
std::string describeMachine();

} // namespace fernbench::targets
