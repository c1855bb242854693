// Copies an open database into a new folder.
#pragma once

#include "engine/ft/backup.h"
#include "engine/table/database.h"

namespace fernbench::table {

/// As `ft::backup`: the tables, indexes and definitions of one moment, while transactions and
/// changes of definitions go on. The copy's AUTO_INCREMENT numbers may go on after a gap, as they
/// do after a crash.
inline Result<ft::BackupReport> backup(const Database& database, const std::string& folder,
                                       const Progress& progress = {}) {
    return ft::backup(database.store(), folder, progress);
}

} // namespace fernbench::table
