#include "harness/workspace/disk_room.h"

#include "engine/base/bytes.h"
#include "harness/results/format.h"

#include <linux/magic.h>
#include <sys/vfs.h>

#include <algorithm>
#include <filesystem>

namespace fernbench::run {

DiskRoom DiskRoom::of(const std::string& folder, std::uint64_t reserveSetting) {
    std::error_code error;
    std::filesystem::path path = std::filesystem::absolute(folder, error);
    struct statfs disk{};
    while (::statfs(path.c_str(), &disk) != 0) {
        if (!path.has_relative_path()) {
            return {folder};
        }
        path = path.parent_path();
    }
    if (disk.f_blocks == 0) { // Some file systems do not say.
        return {folder};
    }
    const auto bytesOf = [&](std::uint64_t blocks) {
        return static_cast<double>(blocks) * static_cast<double>(disk.f_frsize);
    };
    return {folder, bytesOf(disk.f_bavail),
            reserveSetting > 0 ? static_cast<double>(reserveSetting)
                               : std::min(bytesOf(disk.f_blocks) / 20, 2048.0 * mebibyte),
            disk.f_type == TMPFS_MAGIC};
}

std::string DiskRoom::describeShortage() const {
    return fmt::format(
        "the disk of {} has {} free, and {} is to stay so (the 'disk_reserve' setting)", folder,
        formatFigure(freeBytes, results::Unit::Bytes), formatFigure(reserve, results::Unit::Bytes));
}

std::string DiskRoom::forecast(const results::TrialSummary& trial) const {
    constexpr double leastSeconds = 30; // Files grow in leaps at first.
    if (trial.phases.empty() || trial.phases.back().seconds < leastSeconds ||
        !(trial.progress > 0)) {
        return {};
    }
    const results::PhaseSummary& phase = trial.phases.back();
    const double before =
        trial.phases.size() > 1 ? std::fmax(trial.phases[trial.phases.size() - 2].diskBytes, 0) : 0;
    const double bytesPerSecond = (phase.diskBytes - before) / phase.seconds;
    const double secondsToFull = (freeBytes - reserve) / bytesPerSecond;
    return bytesPerSecond > 0 && secondsToFull < phase.seconds * (1 / trial.progress - 1)
               ? fmt::format("at this pace the disk fills in {:.0f} min",
                             std::ceil(secondsToFull / 60))
               : "";
}

} // namespace fernbench::run
