// A run has one schema. This decides which database of a dump and of a log it stands for.
#pragma once

#include "engine/base/progress.h"

#include <string>
#include <vector>

namespace fernbench::replay {

/// All as the user typed it.
struct ReplayChoice {
    std::string log;
    std::string dump;
    std::string speed = "max"; ///< `serial`, `max`, or a factor of the log's own pace.
    /// The database to replay. If empty, it is the one that is busiest in the log.
    std::string database;
};

/// A name is empty if its file names no database.
struct OwnDatabase {
    std::string inDump;
    std::string inLog;
    std::string note; ///< What the user should know of the choice; mostly empty.
};

// These read both files through, and fail if one is not what it should be.

/// The databases that the user could mean, the busiest first. With fewer than two there is nothing
/// to ask.
Result<std::vector<std::string>> databasesToChoose(const ReplayChoice& choice,
                                                   const Progress& progress = {});

/// Fails if the dump has several and the log names none of them.
Result<OwnDatabase> findOwnDatabase(const ReplayChoice& choice, const Progress& progress = {});

} // namespace fernbench::replay
