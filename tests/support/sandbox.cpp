#include "tests/support/sandbox.h"

#include "tests/support/expect.h"

#include <fcntl.h>

#include <csignal>
#include <thread>

namespace fernbench::test {

Sandbox::Sandbox() {
    std::filesystem::create_directory(scratch());
}

std::unique_ptr<targets::ChildProcess> Sandbox::start(Words words) const {
    if (const char* server = std::getenv("FERNBENCH_MYSQLD")) {
        words.insert(words.begin(), std::string("FERNBENCH_MYSQLD=") + server);
    }
    // Tests run side by side, so the program sees the machine's load only where a test asks for it.
    words.insert(words.begin(), "FERNBENCH_SYSTEM_ROOT=" + *this / "system");
    words.insert(words.begin(),
                 {"/usr/bin/env", "-i", "PATH=/usr/bin:/bin", "HOME=" + path(),
                  "DBUS_SESSION_BUS_ADDRESS=disabled:", "FERNBENCH_SCRATCH=" + scratch()});
    const auto create = [this](const std::string& name) {
        return targets::Descriptor(
            ::open((*this / name).c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
    };
    return must(targets::ChildProcess::start(
        {.arguments = words,
         .directory = path(),
         .input = targets::Descriptor(::open("/dev/null", O_RDONLY | O_CLOEXEC)).number(),
         .output = create("output").number(),
         .errors = create("errors").number()}));
}

Outcome Sandbox::finish(targets::ChildProcess& process) const {
    const std::string end = process.waitFor(5min) ? process.describeEnd() : "never ended";
    return {end, contentsOf(*this / "output"), contentsOf(*this / "errors")};
}

std::vector<pid_t> Sandbox::processes() const {
    std::vector<pid_t> found;
    for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
        const auto id =
            static_cast<pid_t>(std::strtol(entry.path().filename().c_str(), nullptr, 10));
        std::error_code gone;
        if (id > 0 && std::filesystem::read_symlink(entry.path() / "cwd", gone)
                          .string()
                          .starts_with(path())) {
            found.push_back(id);
        }
    }
    return found;
}

void Sandbox::kill(const std::string& commandPart, int signal) const {
    for (const pid_t id : processes()) {
        if (contentsOf(fmt::format("/proc/{}/cmdline", id)).find(commandPart) !=
            std::string::npos) {
            ::kill(id, signal);
        }
    }
}

bool Sandbox::isClean() const {
    return processes().empty() && std::filesystem::is_empty(scratch());
}

bool eventually(const std::function<bool()>& condition) {
    for (const TimePoint deadline = systemClock().now() + 2min; !condition();) {
        if (systemClock().now() > deadline) {
            return false;
        }
        std::this_thread::sleep_for(10ms);
    }
    return true;
}

} // namespace fernbench::test
