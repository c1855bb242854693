#include "harness/targets/process/child_process.h"

#include "engine/base/text.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <thread>

namespace fernbench::targets {
namespace {

/// Runs between fork and exec, so it allocates nothing and takes no lock.
[[noreturn]] void becomeChild(const Launch& launch, char* const* arguments, pid_t parent,
                              int report) {
    if (launch.ownGroup) {
        ::setpgid(0, 0);
    }
    if (launch.diesWithThread &&
        (::prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || ::getppid() != parent)) {
        ::_exit(127);
    }
    int stream = STDIN_FILENO;
    for (const int descriptor : {launch.input, launch.output, launch.errors}) {
        if (descriptor >= 0) {
            ::dup2(descriptor, stream);
        }
        ++stream;
    }
    if (launch.directory.empty() || ::chdir(launch.directory.c_str()) == 0) {
        ::execv(arguments[0], arguments);
    }
    const int number = errno;
    ::_exit(::write(report, &number, sizeof number) < 0 ? 126 : 127);
}

} // namespace

Result<std::unique_ptr<ChildProcess>> ChildProcess::start(const Launch& launch) {
    const auto failure = [&](int number) {
        return failIo(number, "cannot start {}: {}", launch.arguments[0], systemMessage(number));
    };
    std::vector<char*> arguments(launch.arguments.size() + 1);
    for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
        arguments[i] = const_cast<char*>(launch.arguments[i].c_str());
    }
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) {
        return failure(errno);
    }
    const Descriptor reading(ends[0]);
    Descriptor writing(ends[1]);
    const pid_t parent = ::getpid();
    const pid_t id = ::fork();
    if (id < 0) {
        return failure(errno);
    }
    if (id == 0) {
        becomeChild(launch, arguments.data(), parent, writing.number());
    }
    std::unique_ptr<ChildProcess> child(new ChildProcess(id, launch.ownGroup));
    writing = Descriptor();
    int number = 0; // The pipe closes unwritten when exec succeeds.
    while (::read(reading.number(), &number, sizeof number) < 0 && errno == EINTR) {
    }
    if (number != 0) {
        return failure(number);
    }
    return child;
}

// The process is reaped only here, so its id cannot have been given to another when it is killed.
ChildProcess::~ChildProcess() {
    kill();
    while (::waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
    }
}

void ChildProcess::kill() const {
    ::kill(ownGroup_ ? -id_ : id_, SIGKILL);
}

void ChildProcess::letGo(std::unique_ptr<ChildProcess> child) {
    std::thread([owned = std::move(child)] {
        siginfo_t end{};
        while (::waitid(P_PID, owned->id_, &end, WEXITED | WNOWAIT) < 0 && errno == EINTR) {
        }
    }).detach();
}

bool ChildProcess::waitFor(Duration patience) {
    const TimePoint deadline = systemClock().now() + patience;
    while (!exitStatus_) {
        siginfo_t end{};
        ::waitid(P_PID, id_, &end, WEXITED | WNOHANG | WNOWAIT);
        if (end.si_pid != 0) {
            exitStatus_ = end.si_code == CLD_EXITED ? end.si_status : -end.si_status;
        } else if (systemClock().now() >= deadline) {
            return false;
        } else {
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
        }
    }
    return true;
}

std::string ChildProcess::describeEnd() const {
    if (*exitStatus_ >= 0) {
        return fmt::format("exited with status {}", *exitStatus_);
    }
    return fmt::format("was ended by signal {} ({})", -*exitStatus_, ::strsignal(-*exitStatus_));
}

std::string findProgram(std::string_view name) {
    const char* path = std::getenv("PATH");
    const std::string folders = fmt::format("{}:/usr/sbin:/usr/local/sbin:/usr/libexec:/usr/bin",
                                            path != nullptr ? path : "");
    for (const std::string& folder : split(folders, ':')) {
        std::string candidate = fmt::format("{}/{}", folder, name);
        if (folder.starts_with('/') && ::access(candidate.c_str(), X_OK) == 0) {
            return candidate;
        }
    }
    return {};
}

} // namespace fernbench::targets
