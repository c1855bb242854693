// Copies an open store into a new folder.
#pragma once

#include "engine/ft/store.h"

namespace fernbench::ft {

struct BackupReport {
    std::uint64_t bytes = 0; ///< What the copy takes on disk.
};

/// Copies every tree as one snapshot has it, while reads and writes go on. It fails if it meets
/// damage. The copy is compact, has the store's present compression, and is durable on return.
///
/// The folder must be new or empty. After a failure, a cancellation or a crash, it holds no store.
Result<BackupReport> backup(const Store& store, const std::string& folder,
                            const Progress& progress = {});

} // namespace fernbench::ft
