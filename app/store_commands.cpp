#include "app/store_commands.h"

#include "app/output.h"
#include "app/result_writer.h"
#include "app/signals.h"
#include "engine/table/check.h"
#include "harness/results/format.h"
#include "harness/targets/ft/ft_target.h"

#include <unistd.h>

namespace fernbench::app {
namespace {

Result<std::unique_ptr<table::Database>> openStore(const Arguments& arguments) {
    workload::Settings settings;
    for (const auto& [name, value] : FB_TRY(changesIn(arguments))) {
        FB_TRY(settings.set(name, value));
    }
    ft::Options options = targets::ftOptionsFrom(settings);
    options.create = false;
    return table::Database::open(arguments.store, options);
}

using results::counted;

/// Shows a percentage on a terminal, and lets Ctrl-C cancel.
template <typename Work>
auto withProgress(const char* title, Work work) {
    const run::Control& control = stopOnSignals();
    const bool onTerminal = ::isatty(STDERR_FILENO) != 0;
    auto result = work([&, shown = -1](double share) mutable {
        if (const auto percent = static_cast<int>(100 * share);
            onTerminal && std::exchange(shown, percent) != percent) {
            std::fprintf(stderr, "\r%s: %d%%", title, percent);
        }
        return !control.stop;
    });
    std::fputs(onTerminal ? "\r\x1b[K" : "", stderr);
    return result;
}

} // namespace

Result<ExitStatus> runSql(const Arguments& arguments) {
    const auto database = FB_TRY(openStore(arguments));
    const run::Control& control = stopOnSignals();
    ResultWriter writer(arguments.json);
    const std::uint64_t changed = FB_TRY(sql::Session(*database).execute(
        arguments.statement,
        {[&](const std::vector<std::string>& names) {
             return writeOutput(writer.begin(names), true);
         },
         [&](const std::vector<sql::Cell>& cells) { return writeOutput(writer.row(cells), true); },
         [&] { return control.stop.load(); }}));
    FB_TRY(changed > 0 ? database->store().checkpoint() : Status());
    if (!writer.hasBegun()) {
        std::fputs((counted(changed, "row", "rows") + " changed\n").c_str(), stderr);
    }
    FB_TRY(writeOutput(writer.end()));
    return ExitStatus::Done;
}

Result<ExitStatus> checkStore(const Arguments& arguments) {
    const auto database = openStore(arguments);
    if (!database && database.error().code == ErrorCode::Damaged) {
        FB_TRY(writeOutput(fmt::format("Damaged: {}\n{} cannot be opened.\n",
                                       database.error().message, arguments.store)));
        return ExitStatus::Failed;
    }
    if (!database) {
        return Failure(database.error());
    }
    const table::CheckReport report = FB_TRY(withProgress(
        "Checking", [&](const Progress& progress) { return check(**database, progress); }));

    std::string out;
    const ft::Recovery& recovery = (*database)->store().recovery();
    if (recovery.replayedCommits > 0) {
        out += fmt::format("Recovered {} from the log.\n",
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
    FB_TRY(writeOutput(
        fmt::format("{}{} {}.\n", out, arguments.store,
                    report.problems.empty()
                        ? "is sound"
                        : "has " + counted(report.problems.size(), "problem", "problems"))));
    return report.problems.empty() ? ExitStatus::Done : ExitStatus::Failed;
}

Result<ExitStatus> optimizeStore(const Arguments& arguments) {
    const auto database = FB_TRY(openStore(arguments));
    const auto size = [&] {
        return formatFigure(static_cast<double>(database->store().statistics().diskBytes),
                            results::Unit::Bytes);
    };
    const std::string before = size();
    FB_TRY(withProgress("Optimizing", [&](const Progress& progress) {
        return database->store().optimize(progress);
    }));
    FB_TRY(writeOutput(
        fmt::format("{} took {} on disk, and now takes {}.\n", arguments.store, before, size())));
    return ExitStatus::Done;
}

} // namespace fernbench::app
