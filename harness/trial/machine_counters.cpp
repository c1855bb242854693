#include "harness/trial/machine_counters.h"

#include "engine/base/text.h"
#include "harness/workspace/disk_room.h"

#include <fmt/format.h>
#include <sched.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>

namespace fernbench::run {
namespace {

double secondsOfTicks(double ticks) {
    return ticks / static_cast<double>(::sysconf(_SC_CLK_TCK));
}

/// The fields of /proc/PID/stat from the second, which is the name and may hold spaces.
std::vector<std::string> statusOfProcess(pid_t process) {
    std::string line;
    std::getline(std::ifstream(fmt::format("/proc/{}/stat", process)), line);
    const std::size_t open = line.find('(');
    const std::size_t close = line.rfind(") ");
    if (open == std::string::npos || close == std::string::npos) {
        return {};
    }
    std::vector<std::string> fields = split(line.substr(close + 2), ' ');
    fields.insert(fields.begin(), line.substr(open + 1, close - open - 1));
    return fields;
}

/// With the children that it has waited for.
void addProcess(MachineCounters& counters, pid_t process) {
    const std::vector<std::string> fields = statusOfProcess(process);
    counters.own.userSeconds += secondsOfTicks(numberAt(fields, 12) + numberAt(fields, 14));
    counters.own.systemSeconds += secondsOfTicks(numberAt(fields, 13) + numberAt(fields, 15));
    const auto io = tableIn(fmt::format("/proc/{}/io", process));
    counters.own.readBytes += numberAfter(io, "read_bytes:");
    counters.own.writtenBytes += numberAfter(io, "write_bytes:");
    counters.ownWriteCalls += numberAfter(io, "syscw:");
}

void readProcessors(MachineCounters& counters) {
    auto lines = systemTable("/proc/stat");
    const auto numberOf = [](const std::vector<std::string>& words) {
        return !words.empty() && words.front().starts_with("cpu")
                   ? numberIn<std::size_t>(words.front().substr(3))
                   : std::nullopt;
    };
    std::erase_if(lines, [&](const auto& words) { return !numberOf(words); });
    // A container may be shown only its own cores, and under other numbers.
    if (cpu_set_t allowed; ::sched_getaffinity(0, sizeof allowed, &allowed) == 0 &&
                           CPU_COUNT(&allowed) < std::ssize(lines)) {
        std::erase_if(lines,
                      [&](const auto& words) { return !CPU_ISSET(*numberOf(words), &allowed); });
    }
    counters.cores = static_cast<double>(lines.size());
    for (const std::vector<std::string>& words : lines) {
        counters.all.userSeconds += secondsOfTicks(numberAt(words, 1) + numberAt(words, 2));
        counters.all.systemSeconds += secondsOfTicks(numberAt(words, 3));
        counters.stolenSeconds += secondsOfTicks(numberAt(words, 8));
    }
    if (!(counters.all.userSeconds > 0)) { // Some sandboxes show only zeros.
        counters.all.userSeconds = counters.stolenSeconds = results::absent;
    }
}

/// For a partition, that of its whole disk.
std::string deviceOf(const std::string& folder) {
    struct stat file{};
    if (::stat(folder.c_str(), &file) != 0) {
        return {};
    }
    const std::string device = fmt::format("{}:{}", major(file.st_dev), minor(file.st_dev));
    const std::string place = "/sys/dev/block/" + device;
    const auto whole = systemTable(place + "/../dev");
    return systemTable(place + "/partition").empty() || whole.empty() ? device
                                                                      : join(whole.front(), "");
}

} // namespace

CounterReader::CounterReader(const targets::TargetSetup& setup, bool storesRows)
    : sharesServer_(setup.server && setup.server->isLocal()),
      usesDisk_(storesRows && sharesServer_) {
    if (!setup.server) {
        const std::string& folder = setup.keptStore.empty() ? setup.scratch : setup.keptStore;
        usesDisk_ = storesRows && !DiskRoom::of(folder).isMemory;
        std::error_code ignored; // A store to keep does not exist yet.
        device_ = deviceOf(std::filesystem::exists(folder, ignored)
                               ? folder
                               : std::filesystem::absolute(folder, ignored).parent_path().string());
    }
    findOwnProcesses();
}

void CounterReader::findOwnProcesses() {
    std::multimap<pid_t, pid_t> children;
    std::vector<pid_t> servers;
    std::error_code error;
    for (std::filesystem::directory_iterator entry("/proc", error), end; !error && entry != end;
         entry.increment(error)) {
        const std::optional<pid_t> process = numberIn<pid_t>(entry->path().filename().string());
        const auto fields = process ? statusOfProcess(*process) : std::vector<std::string>();
        if (fields.size() > 2) {
            children.emplace(numberIn<pid_t>(fields[2]).value_or(0), *process);
            if (sharesServer_ && (fields[0] == "mysqld" || fields[0] == "mariadbd")) {
                servers.push_back(*process);
            }
        }
    }
    own_ = {::getpid()};
    for (std::size_t i = 0; i < own_.size(); ++i) {
        while (const auto child = children.extract(own_[i])) {
            own_.push_back(child.mapped());
        }
    }
    own_.push_back(::getppid());
    own_.insert(own_.end(), servers.begin(), servers.end());
    seesServer_ = !servers.empty();
}

void CounterReader::readDisk(MachineCounters& counters) const {
    constexpr double sectorBytes = 512;
    const auto memory = systemTable("/proc/meminfo");
    counters.unwrittenBytes =
        1024 * (numberAfter(memory, "Dirty:") + numberAfter(memory, "Writeback:"));
    for (const std::vector<std::string>& words : systemTable("/proc/diskstats")) {
        if (words.size() > 2 && words[0] + ":" + words[1] == device_) {
            counters.all.readBytes = sectorBytes * numberAt(words, 5);
            counters.all.writtenBytes = sectorBytes * numberAt(words, 9);
            return;
        }
    }
    // A container's or a pooled file system names no disk, so all of them count.
    const auto paging = systemTable("/proc/vmstat");
    counters.all.readBytes = 1024 * numberAfter(paging, "pgpgin");
    counters.all.writtenBytes = 1024 * numberAfter(paging, "pgpgout");
}

MachineCounters CounterReader::read() const {
    MachineCounters counters{.time = systemClock().now(), .quota = processorQuota()};
    readProcessors(counters);
    for (const pid_t process : own_) {
        addProcess(counters, process);
    }
    if (sharesServer_ && !seesServer_) { // Its work for the trial cannot be told from others'.
        counters.own = {results::absent, results::absent, results::absent, results::absent};
    }
    if (usesDisk_) {
        readDisk(counters);
    } else {
        counters.all.readBytes = counters.all.writtenBytes = results::absent;
    }
    return counters;
}

} // namespace fernbench::run
