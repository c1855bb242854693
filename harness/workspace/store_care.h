// The care of a kept store, with reports for a person to read.
#pragma once

#include "engine/table/backup.h"
#include "engine/table/salvage.h"

namespace fernbench::run {

struct CareReport {
    std::vector<std::string> lines;
    std::string verdict;
    bool isSound = true; ///< Nothing is damaged or lost.

    /// The lines and then the verdict, each with its line end.
    std::string text() const;
};

using OpenedStore = Result<std::unique_ptr<table::Database>>;

/// With the default options. It makes none where there is none.
OpenedStore openKeptStore(const std::string& folder);

// The folder is the one from which the store was opened.

/// Damage that has kept it from opening is reported, and is no failure.
Result<CareReport> checkStore(const std::string& folder, const OpenedStore& store,
                              const Progress& progress);
Result<CareReport> optimizeStore(const std::string& folder, const table::Database& store,
                                 const Progress& progress);
Result<CareReport> backUpStore(const std::string& folder, const table::Database& store,
                               const std::string& copy, const Progress& progress);

/// No writer may have the store open.
Result<CareReport> salvageStore(const std::string& folder, const std::string& copy,
                                const ft::SalvageOptions& options, const Progress& progress);

// The reports of those two, for a caller that needs their figures as well.
CareReport reportOf(const std::string& folder, const std::string& copy,
                    const ft::Recovery& recovery, const ft::BackupReport& made);
CareReport reportOf(const std::string& folder, const std::string& copy,
                    const table::SalvageReport& saved);

} // namespace fernbench::run
