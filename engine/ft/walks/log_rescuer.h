// Reads every record of a log that can be read, also after a gap.
#pragma once

#include "engine/ft/damaged_store.h"
#include "engine/ft/storage/superblock.h"

namespace fernbench::ft {

/// Gives `apply` the payload of each commit after the checkpoint, in order. One for which that
/// returns false counts as lost.
Result<LogDamage> rescueLog(FileSystem& files, const std::string& directory,
                            const Superblock& checkpoint,
                            const std::function<bool(Bytes payload)>& apply,
                            const Progress& progress);

} // namespace fernbench::ft
