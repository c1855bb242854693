// The room on the disk that a trial writes to, and whether it will do.
#pragma once

#include "harness/results/record.h"

#include <string>

namespace fernbench::run {

struct DiskRoom {
    std::string folder;
    double freeBytes = results::absent;
    double reserve = 0; ///< What is to stay free.
    bool isMemory = false;

    /// As it is now. The folder need not exist yet.
    static DiskRoom of(const std::string& folder, std::uint64_t reserveSetting = 0);

    bool isNearlyFull() const { return freeBytes < reserve; }
    std::string describeShortage() const;

    /// A few words if the phase under way, at its pace so far, will fill the disk; else empty.
    std::string forecast(const results::TrialSummary& trial) const;
};

} // namespace fernbench::run
