// A program that this one started. It is killed, if need be, when its owner is destroyed.
#pragma once

#include "engine/base/clock.h"
#include "engine/base/descriptor.h"
#include "engine/base/result.h"

#include <sys/types.h>

#include <memory>
#include <optional>
#include <vector>

namespace fernbench::targets {

using fernbench::Descriptor;

struct Launch {
    std::vector<std::string> arguments; ///< The first is the program's path. No shell sees them.
    std::string directory;              ///< Empty for this process's.
    /// Descriptors for its standard streams; -1 passes on this process's.
    int input = -1;
    int output = -1;
    int errors = -1;
    /// In a group of its own, a terminal's Ctrl-C does not reach it, and a kill takes its children.
    bool ownGroup = false;
    /// The kernel kills it when the thread that started it ends, however that ends.
    bool diesWithThread = false;
};

class ChildProcess {
public:
    static Result<std::unique_ptr<ChildProcess>> start(const Launch& launch);
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    ~ChildProcess();

    pid_t id() const { return id_; }

    /// Whether it has ended, after waiting up to this long.
    bool waitFor(Duration patience);
    void kill() const;
    /// Lets it go on to its own end, even past that of this process.
    static void letGo(std::unique_ptr<ChildProcess> child);

    // These need a process that has ended.
    bool succeeded() const { return exitStatus_ == 0; }
    /// "exited with status 1", or "was ended by signal 9 (Killed)".
    std::string describeEnd() const;

private:
    ChildProcess(pid_t id, bool ownGroup) : id_(id), ownGroup_(ownGroup) {}

    pid_t id_;
    bool ownGroup_;
    std::optional<int> exitStatus_; ///< Negative for a signal.
};

/// Looks on the PATH and then in the system's usual folders; empty if it is in none.
std::string findProgram(std::string_view name);

} // namespace fernbench::targets
