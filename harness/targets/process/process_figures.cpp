#include "harness/targets/process/process_figures.h"

#include "engine/base/text.h"

#include <fmt/core.h>

#include <cstdlib>
#include <ctime>
#include <fstream>
#include <thread>

namespace fernbench::targets {
namespace {

/// The value of the first line that reads "name: value".
std::string fieldOf(const std::string& path, std::string_view name) {
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        const std::size_t colon = line.find(':');
        if (colon != std::string::npos &&
            trimmed(std::string_view(line).substr(0, colon)) == name) {
            return std::string(trimmed(std::string_view(line).substr(colon + 1)));
        }
    }
    return {};
}

double bytesIn(const std::string& path, std::string_view name) {
    const std::string text = fieldOf(path, name);
    return text.empty() ? results::absent
                        : std::strtod(text.c_str(), nullptr) * (text.ends_with("kB") ? 1024 : 1);
}

double cpuSecondsOf(pid_t process) {
    clockid_t clock{};
    timespec used{};
    if (::clock_getcpuclockid(process, &clock) != 0 || ::clock_gettime(clock, &used) != 0) {
        return results::absent;
    }
    return static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) / 1e9;
}

} // namespace

ProcessFigures figuresOfProcess(pid_t process) {
    const std::string folder = fmt::format("/proc/{}/", process);
    return {bytesIn(folder + "status", "VmRSS"), bytesIn(folder + "status", "VmHWM"),
            bytesIn(folder + "io", "write_bytes"), bytesIn(folder + "io", "read_bytes"),
            cpuSecondsOf(process)};
}

std::string describeMachine() {
    const std::string processor = fieldOf("/proc/cpuinfo", "model name");
    return fmt::format(
        "{}{}{} cores, {} of memory", processor, processor.empty() ? "" : ", ",
        std::thread::hardware_concurrency(),
        results::formatFigure(bytesIn("/proc/meminfo", "MemTotal"), results::Unit::Bytes));
}

} // namespace fernbench::targets
