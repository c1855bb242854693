#include "harness/results/storage/run_owner.h"

#include "engine/base/text.h"

#include <fmt/format.h>
#include <unistd.h>

#include <fstream>

namespace fernbench::results {

namespace {

std::string firstLineOf(const std::string& path) {
    std::string line;
    std::getline(std::ifstream(path), line);
    return line;
}

/// Empty if the process has ended.
std::string identityOf(long process) {
    constexpr std::size_t startField = 19; // Counted from the state, which follows the name.
    const std::string line = firstLineOf(fmt::format("/proc/{}/stat", process));
    const std::vector<std::string> fields = split(trimmed(line.substr(line.rfind(')') + 1)), ' ');
    return fields.size() > startField && fields[0] != "Z"
               ? fmt::format("{} {} {}", process, fields[startField],
                             firstLineOf("/proc/sys/kernel/random/boot_id"))
               : "";
}

} // namespace

std::string thisOwner() {
    return identityOf(::getpid());
}

bool isAlive(const std::string& owner) {
    return !owner.empty() && identityOf(std::strtol(owner.c_str(), nullptr, 10)) == owner;
}

} // namespace fernbench::results
