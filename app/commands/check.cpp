// `fernbench check`: verifies a kept store.
#include "engine/table/check.h"

#include "app/options/command_line.h"
#include "app/options/store_options.h"
#include "app/terminal/output.h"
#include "app/terminal/percentage.h"
#include "harness/results/format.h"

namespace fernbench::app {
namespace {

using results::counted;

Result<ExitStatus> checkStore(const StoreOptions& options, const Invocation& /*invocation*/) {
    const auto database = options.open();
    if (!database && database.error().code == ErrorCode::Damaged) {
        FB_TRY(print(fmt::format("Damaged: {}\n{} cannot be opened.\n", database.error().message,
                                 options.store)));
        return ExitStatus::Failed;
    }
    if (!database) {
        return Failure(database.error());
    }
    const table::CheckReport report = FB_TRY(withProgress(
        "Checking", [&](const Progress& progress) { return check(**database, progress); }));

    std::string out;
    const ft::Recovery& recovery = (*database)->store().recovery();
    if (recovery.whyReadOnly) {
        out += "Warning: " + recovery.whyReadOnly->message + ".\n";
    }
    if (recovery.replayedCommits > 0) {
        out += fmt::format("{} {} from the log.\n", recovery.whyReadOnly ? "Read" : "Recovered",
                           counted(recovery.replayedCommits, "commit", "commits"));
    }
    if (recovery.repairedSuperblock) {
        out += "Repaired: one copy of the superblock was damaged, and was written again from the "
               "other.\n";
    }
    for (const table::CheckedTable& table : report.tables) {
        out += fmt::format("Table {}: {}, {}\n", table.name,
                           table.rows ? counted(*table.rows, "row", "rows") : "not readable",
                           counted(table.indexes, "secondary index", "secondary indexes"));
    }
    for (const std::string& problem : report.problems) {
        out += "Damaged: " + problem + "\n";
    }
    FB_TRY(print(fmt::format("{}{} {}.\n", out, options.store,
                             report.problems.empty() ? "is sound"
                                                     : "has " + counted(report.problems.size(),
                                                                        "problem", "problems"))));
    return report.problems.empty() ? ExitStatus::Done : ExitStatus::Failed;
}

} // namespace

void addCheckCommand(CommandLine& line) {
    auto [command, options] = line.add("check", "Verify a kept store", checkStore);
    options.addTo(command);
}

} // namespace fernbench::app
