#include "harness/workspace/store_care.h"

#include "engine/base/text.h"
#include "engine/table/check.h"
#include "harness/results/format.h"

namespace fernbench::run {
namespace {

std::vector<std::string> linesOfRecovery(const ft::Recovery& recovery) {
    std::vector<std::string> lines;
    if (recovery.whyReadOnly) {
        lines.push_back("Warning: " + recovery.whyReadOnly->message + ".");
    }
    if (recovery.replayedCommits > 0) {
        lines.push_back(fmt::format("{} {} from the log.",
                                    recovery.whyReadOnly ? "Read" : "Recovered",
                                    results::counted(recovery.replayedCommits, "commit")));
    }
    if (recovery.repairedSuperblock) {
        lines.emplace_back("Repaired: one copy of the superblock was damaged, and was written "
                           "again from the other.");
    }
    return lines;
}

std::string sizeOnDisk(std::uint64_t bytes) {
    return formatFigure(static_cast<double>(bytes), results::Unit::Bytes);
}

} // namespace

std::string CareReport::text() const {
    return join(lines, "\n") + (lines.empty() ? "" : "\n") + verdict + "\n";
}

OpenedStore openKeptStore(const std::string& folder) {
    ft::Options options;
    options.create = false;
    return table::Database::open(folder, options);
}

Result<CareReport> checkStore(const std::string& folder, const OpenedStore& store,
                              const Progress& progress) {
    if (!store && store.error().code == ErrorCode::Damaged) {
        return CareReport{.lines = {"Damaged: " + store.error().message},
                          .verdict = folder + " cannot be opened.",
                          .isSound = false};
    }
    if (!store) {
        return Failure(store.error());
    }
    const table::CheckReport found = FB_TRY(table::check(**store, progress));
    CareReport told{.lines = linesOfRecovery((*store)->store().recovery()),
                    .isSound = found.problems.empty()};
    for (const table::CheckedTable& one : found.tables) {
        told.lines.push_back(
            fmt::format("Table {}: {}, {}", one.name,
                        one.rows ? results::counted(*one.rows, "row") : "not all rows can be read",
                        results::counted(one.indexes, "secondary index", "secondary indexes")));
    }
    for (const std::string& problem : found.problems) {
        told.lines.push_back("Damaged: " + problem);
    }
    told.verdict = told.isSound ? folder + " is sound."
                                : fmt::format("{} has {}.", folder,
                                              results::counted(found.problems.size(), "problem"));
    return told;
}

Result<CareReport> optimizeStore(const std::string& folder, const table::Database& store,
                                 const Progress& progress) {
    const std::string before = sizeOnDisk(store.store().statistics().diskBytes);
    FB_TRY(store.store().optimize(progress));
    return CareReport{.verdict =
                          fmt::format("{} took {} on disk, and now takes {}.", folder, before,
                                      sizeOnDisk(store.store().statistics().diskBytes))};
}

Result<CareReport> backUpStore(const std::string& folder, const table::Database& store,
                               const std::string& copy, const Progress& progress) {
    return reportOf(folder, copy, store.store().recovery(),
                    FB_TRY(table::backup(store, copy, progress)));
}

Result<CareReport> salvageStore(const std::string& folder, const std::string& copy,
                                const ft::SalvageOptions& options, const Progress& progress) {
    return reportOf(folder, copy, FB_TRY(table::salvage(folder, copy, options, progress)));
}

CareReport reportOf(const std::string& folder, const std::string& copy,
                    const ft::Recovery& recovery, const ft::BackupReport& made) {
    return CareReport{.lines = linesOfRecovery(recovery),
                      .verdict = fmt::format("{} is a copy of {}, and takes {} on disk.", copy,
                                             folder, sizeOnDisk(made.bytes))};
}

CareReport reportOf(const std::string& folder, const std::string& copy,
                    const table::SalvageReport& saved) {
    return CareReport{.lines = saved.lines(),
                      .verdict = saved.isWhole()
                                     ? fmt::format("{} has all of {}.", copy, folder)
                                     : fmt::format("{} has only part of {}.", copy, folder),
                      .isSound = saved.isWhole()};
}

} // namespace fernbench::run
