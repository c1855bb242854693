#include "harness/plan/memory_need.h"

#include "engine/base/text.h"
#include "harness/workload/generators/preview.h"

#include <fmt/format.h>

#include <algorithm>

namespace fernbench::run {
namespace {

std::string memoryText(double bytes) {
    return formatFigure(bytes, results::Unit::Bytes);
}

/// What a row of each table takes in a client's batch.
std::vector<double> heldRowBytes(const workload::Workload& workload) {
    std::vector<double> sizes;
    for (std::size_t table = 0; table < workload.profile.tables.size(); ++table) {
        const std::size_t columns = workload.profile.tables[table].columns.size();
        double& size = sizes.emplace_back(sizeof(schema::Row) + columns * sizeof(schema::Value));
        const auto rows = previewRows(workload, table, 8).value_or(std::vector<schema::Row>());
        for (const schema::Row& row : rows) {
            for (const schema::Value& value : row) {
                if (const auto* text = std::get_if<std::string>(&value)) {
                    size += static_cast<double>(text->size()) / static_cast<double>(rows.size());
                }
            }
        }
    }
    return sizes;
}

/// What the clients of a phase hold at one time.
struct Batches {
    double fullBytes = 0;
    double bytes = 0; ///< Less, if the phase has too few rows to fill them.
    std::string cause;
};

Batches largestBatches(const workload::Profile& profile, const std::vector<double>& rowBytes) {
    Batches largest;
    for (const workload::Phase& phase : profile.phases) {
        Batches all;
        for (const workload::Group* group : phase.groups()) {
            double operationBytes = 0;
            for (const workload::Share& share : group->mix) {
                const workload::Operation& operation = profile.operations[share.operation];
                double bytes = 0;
                for (const workload::Step& step : operation.steps) {
                    bytes += operation.writes() ? rowBytes[step.table] : 0;
                }
                operationBytes = std::max(operationBytes, bytes);
            }
            const std::uint64_t held = *group->threads * *group->batch;
            const std::uint64_t limit = group == &phase ? phase.rows.value_or(held) : held;
            if (static_cast<double>(held) * operationBytes > all.fullBytes) {
                all.cause = fmt::format("threads={} and batch={}", *group->threads,
                                        workload::spellCount(*group->batch));
            }
            all.fullBytes += static_cast<double>(held) * operationBytes;
            all.bytes += static_cast<double>(std::min(held, limit)) * operationBytes;
        }
        if (std::tie(all.bytes, all.fullBytes) > std::tie(largest.bytes, largest.fullBytes)) {
            largest = all;
        }
    }
    return largest;
}

/// The largest size that the target is given for a cache or a buffer, after the setting's name.
std::pair<double, std::string> largestBudget(const TrialPlan& trial) {
    const std::string memory(settingOf(&workload::Settings::memoryBytes).name);
    std::pair<double, std::string> largest;
    const auto consider = [&](const std::string& name, const std::string& value) {
        const bool isServers = name.ends_with("_size") && name.find("disk") == std::string::npos &&
                               (name.find("buffer") != std::string::npos ||
                                name.find("_cache_size") != std::string::npos) &&
                               name.find("max_") == std::string::npos;
        if (name == memory || isServers) {
            largest =
                std::max(largest, {static_cast<double>(workload::parseBytes(value).value_or(0)),
                                   name + "=" + value});
        }
    };
    for (const auto& [name, value] : trial.summary().settings) {
        consider(name, value);
    }
    for (const TimedChange& change : trial.steering.schedule) {
        consider(change.name, change.value);
    }
    return largest;
}

} // namespace

Result<std::vector<std::string>> checkMemory(const Plan& plan, double totalBytes,
                                             double availableBytes) {
    const std::vector<double> rowBytes = heldRowBytes(plan.workload);
    const std::string machine = fmt::format("this machine has {} of memory, with {} available",
                                            memoryText(totalBytes), memoryText(availableBytes));
    std::vector<std::string> warnings;
    for (const EqualWork& group : plan.groups) {
        const Batches batches = largestBatches(group.profile, rowBytes);
        if (batches.bytes > totalBytes) {
            return invalid(
                "{} make the clients hold about {} of rows at once, and {}; lower one of them",
                batches.cause, memoryText(batches.bytes), machine);
        }
        if (batches.fullBytes > 1.0 * gibibyte) {
            addOnce(
                warnings,
                fmt::format("With {}, full batches take about {} of memory, on top of the memory "
                            "setting{}.",
                            batches.cause, memoryText(batches.fullBytes),
                            batches.bytes < batches.fullBytes
                                ? "; and the run has too few rows to give each thread one"
                                : ", and the target holds its own copy until each commits"));
        }
        for (const std::size_t index : group.trials) {
            const TrialPlan& trial = plan.trials[index];
            const auto [budget, setting] = largestBudget(trial);
            if (!trial.whySkipped && trial.usesLocalDisk() && trial.target.storesRows &&
                budget + batches.bytes > availableBytes) {
                addOnce(warnings,
                        fmt::format("{}{} may not fit: {}. A trial that fills it will swap "
                                    "or be killed.",
                                    setting, budget > availableBytes ? "" : " and the batches",
                                    machine));
            }
        }
    }
    return warnings;
}

} // namespace fernbench::run
