#include "harness/workspace/system_files.h"

#include "engine/base/text.h"
#include "harness/results/format.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace fernbench::run {
namespace {

/// The folders of this process's control group and of those above it. `controller` is empty for the
/// second version of control groups.
std::vector<std::string> controlGroups(const std::string& controller) {
    std::vector<std::string> folders;
    for (const std::vector<std::string>& line : systemTable("/proc/self/cgroup")) {
        const std::vector<std::string> parts = split(join(line, " "), ':');
        if (parts.size() != 3 || !parts[2].starts_with('/') ||
            (parts[1] != controller && std::ranges::count(split(parts[1], ','), controller) == 0)) {
            continue;
        }
        for (std::filesystem::path group = parts[2];; group = group.parent_path()) {
            folders.push_back("/sys/fs/cgroup/" + controller + group.string() + "/");
            if (!group.has_relative_path()) {
                break;
            }
        }
    }
    return folders;
}

double systemNumber(const std::string& path, std::size_t place = 0) {
    const auto table = systemTable(path);
    return table.empty() ? results::absent : numberAt(table.front(), place);
}

double memoryWithinLimits(std::string_view name) {
    double bytes = 1024 * numberAfter(systemTable("/proc/meminfo"), name);
    for (const std::string& group : controlGroups("")) {
        bytes = std::fmin(bytes, systemNumber(group + "memory.max"));
    }
    for (const std::string& group : controlGroups("memory")) {
        bytes = std::fmin(bytes, systemNumber(group + "memory.limit_in_bytes"));
    }
    return bytes;
}

} // namespace

std::vector<std::vector<std::string>> tableIn(const std::string& path) {
    std::vector<std::vector<std::string>> table;
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        std::erase(table.emplace_back(split(line, ' ')), "");
    }
    return table;
}

std::vector<std::vector<std::string>> systemTable(const std::string& path) {
    const char* root = std::getenv("FERNBENCH_SYSTEM_ROOT");
    return tableIn(root != nullptr ? root + path : path);
}

double numberAt(const std::vector<std::string>& words, std::size_t place) {
    return place < words.size() ? numberIn<double>(words[place]).value_or(results::absent)
                                : results::absent;
}

double numberAfter(const std::vector<std::vector<std::string>>& table, std::string_view name) {
    const auto line = std::ranges::find_if(
        table, [&](const auto& words) { return !words.empty() && words.front() == name; });
    return line != table.end() ? numberAt(*line, 1) : results::absent;
}

double availableMemoryBytes() {
    return memoryWithinLimits("MemAvailable:");
}

double totalMemoryBytes() {
    return memoryWithinLimits("MemTotal:");
}

ProcessorQuota processorQuota() {
    ProcessorQuota least{results::absent, results::absent};
    const auto isTighter = [&](double cores) { return cores > 0 && !(cores >= least.cores); };
    for (const std::string& group : controlGroups("")) {
        if (const double cores =
                systemNumber(group + "cpu.max") / systemNumber(group + "cpu.max", 1);
            isTighter(cores)) {
            least = {cores, numberAfter(systemTable(group + "cpu.stat"), "usage_usec") / 1e6};
        }
    }
    for (const std::string& group : controlGroups("cpu")) {
        if (const double cores = systemNumber(group + "cpu.cfs_quota_us") /
                                 systemNumber(group + "cpu.cfs_period_us");
            isTighter(cores)) {
            least = {cores, systemNumber(group + "cpuacct.usage") / 1e9};
        }
    }
    return least;
}

} // namespace fernbench::run
