// The room on the disk that a trial writes to, and whether it will do.
#pragma once

#include "harness/plan/request.h"
#include "harness/results/record.h"

#include <string>

namespace fernbench::run {

/// False for a trial on the user's server.
bool usesLocalDisk(const Request& request, const results::TrialSummary& trial);

struct DiskRoom {
    std::string folder;
    double freeBytes = results::absent;
    double reserve = 0; ///< What is to stay free.
    bool isMemory = false;

    /// As it is now. The folder need not exist yet.
    static DiskRoom of(const std::string& folder, std::uint64_t reserveSetting = 0);
    static DiskRoom of(const Request& request, const results::TrialSummary& trial);

    bool isNearlyFull() const { return freeBytes < reserve; }
    std::string describeShortage() const;

    /// A few words if the phase under way, at its pace so far, will fill the disk; else empty.
    std::string forecast(const results::TrialSummary& trial) const;
};

/// Roughly the most that a trial will take on disk, from the phases that are sized in rows or by a
/// file.
double expectedBytes(const workload::Workload& workload, const results::TrialSummary& trial);

} // namespace fernbench::run
