// What the kernel tells of the whole machine, and of the container that this process is in.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fernbench::run {

/// Of a file under /proc or /sys, or under the folder that `FERNBENCH_SYSTEM_ROOT` names in place
/// of `/`. Each line is cut into its words. Empty if it cannot be read.
std::vector<std::vector<std::string>> systemTable(const std::string& path);
/// The same for a path as it is.
std::vector<std::vector<std::string>> tableIn(const std::string& path);

/// Absent unless the word at that place is a number.
double numberAt(const std::vector<std::string>& words, std::size_t place);
/// The number after the word `name` at the start of a line; absent if there is none.
double numberAfter(const std::vector<std::vector<std::string>>& table, std::string_view name);

/// The memory that is free or can be freed, within the container's limit. Absent if unknown.
double availableMemoryBytes();
/// All of it, within the container's limit.
double totalMemoryBytes();

/// A control group's limit on processor time.
struct ProcessorQuota {
    double cores;       ///< Absent if there is none.
    double usedSeconds; ///< By all that share it.
};
/// The tightest that this process is under.
ProcessorQuota processorQuota();

} // namespace fernbench::run
