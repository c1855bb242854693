// The kernel's totals for the whole machine, beside those of the trial's own processes.
#pragma once

#include "engine/base/clock.h"
#include "harness/targets/api/target_info.h"
#include "harness/workspace/system_files.h"

#include <sys/types.h>

namespace fernbench::run {

/// What cannot be read is absent.
struct MachineCounters {
    struct Use {
        double userSeconds = 0;
        double systemSeconds = 0; ///< Without interrupts, which belong to no process.
        double readBytes = 0;
        double writtenBytes = 0; ///< A process's count as it dirties a page, the disk's later.
    };

    TimePoint time;
    double cores = 0; ///< Those that the trial may run on. The times are theirs.
    Use all;
    Use own;
    double stolenSeconds = 0;
    double ownWriteCalls = 0;
    double unwrittenBytes = 0; ///< In the kernel's cache.
    ProcessorQuota quota{results::absent, results::absent};
};

/// The trial's own processes are this one, those that it has started, and the command or window
/// that started it. If the user's server is on this machine, so is every MySQL or MariaDB server.
class CounterReader {
public:
    CounterReader(const targets::TargetSetup& setup, bool storesRows);

    /// To be called when a process may have been started.
    void findOwnProcesses();
    MachineCounters read() const;
    /// False if the trial's data is in memory or on another machine.
    bool usesDisk() const { return usesDisk_; }

private:
    void readDisk(MachineCounters& counters) const;

    bool sharesServer_;
    bool usesDisk_;
    std::string device_; ///< "254:0"; empty if it is not known.
    std::vector<pid_t> own_;
    bool seesServer_ = false;
};

} // namespace fernbench::run
