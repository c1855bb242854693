#include "harness/plan/trial_plan.h"

#include "harness/replay/play_options.h"
#include "harness/workload/generators/preview.h"
#include "harness/workload/row_size.h"

#include <filesystem>

namespace fernbench::run {

DiskRoom TrialPlan::diskRoom() const {
    return DiskRoom::of(setup.keptStore.empty() ? scratchRoot : setup.keptStore,
                        setup.settings.diskReserveBytes);
}

double TrialPlan::expectedBytes(const workload::Workload& workload) const {
    double logical = 0;
    if (const workload::NamedFile* dump = workload.profile.dump()) {
        std::error_code error;
        const std::uintmax_t size = std::filesystem::file_size(dump->path, error);
        logical = error ? 0 : static_cast<double>(size);
    }
    for (std::size_t table = 0; table < workload.profile.tables.size(); ++table) {
        if (&workload.profile.tables[table] == workload.loadedTable()) {
            std::error_code error;
            const std::uintmax_t size = std::filesystem::file_size(workload.dataFile, error);
            logical += error ? 0 : static_cast<double>(size);
            continue;
        }
        const workload::RowSizer sizer(workload.profile.tables[table]);
        const auto rows = previewRows(workload, table, 32).value_or(std::vector<schema::Row>());
        for (const schema::Row& row : rows) {
            logical += static_cast<double>(sizer.bytesOf(row)) *
                       static_cast<double>(workload.plannedRows(table)) /
                       static_cast<double>(rows.size());
        }
    }
    const std::uint64_t logBytes = target.fixedLog ? setup.settings.*target.fixedLog->bytes : 0;
    return target.storesRows ? target.diskPerLogicalByte * logical + static_cast<double>(logBytes)
                             : 0;
}

results::TrialSummary TrialPlan::summary() const {
    results::TrialSummary planned = summaryOf(target, setup.settings, playsLog);
    planned.variation = variation;
    planned.repeat = repeat;
    planned.subjects = subjects;
    planned.role = role;
    if (whySkipped) {
        planned.state = results::State::Skipped;
        planned.message = *whySkipped;
    }
    return planned;
}

results::TrialSummary summaryOf(const targets::TargetInfo& target,
                                const workload::Settings& settings, bool playsLog) {
    std::map<std::string, std::string> shown = settings.inGroups(target.settingGroups);
    std::erase_if(shown, [&](const auto& setting) {
        return playsLog && !replay::appliesToReplay(setting.first);
    });
    return {.target = target.name,
            .title = target.title,
            .settings = std::move(shown),
            .storesRows = target.storesRows};
}

} // namespace fernbench::run
