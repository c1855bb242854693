// Reads back the commits that came after a checkpoint.
#pragma once

#include "engine/ft/storage/superblock.h"

#include <functional>

namespace fernbench::ft {

struct LogEnd {
    std::uint64_t lastSegment = 0;
    std::uint64_t lastSequence = 0;
};

using ReplayVisitor = std::function<Status(std::uint64_t sequence, Bytes payload)>;

/// Visits the unbroken series of records that follows the checkpoint. Where it breaks off, that is
/// taken for a crash, unless a later record shows that the missing one had been synced.
Result<LogEnd> replayLog(FileSystem& fileSystem, const std::string& directory,
                         const Superblock& checkpoint, OpenMode mode, const ReplayVisitor& visit);

} // namespace fernbench::ft
