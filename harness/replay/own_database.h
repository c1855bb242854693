// A run has one schema. This decides which database of a dump and of a log it stands for.
#pragma once

#include "engine/base/progress.h"
#include "harness/import/query_log/digest.h"

#include <string>

namespace fernbench::replay {

/// Its texts are as the user typed them.
struct ReplayChoice {
    std::string log;
    std::string dump;
    std::string speed = "max"; ///< `serial`, `max`, or a factor of the log's own pace.
    /// The database to replay. If empty, it is the one that is busiest in the log.
    std::string database;
    /// From the log's digest, which saves reading it for them. Empty if there is none.
    workload::SchemaCounts logSchemas;
};

/// A name is empty if its file names no database.
struct OwnDatabase {
    std::string inDump;
    std::string inLog;
    std::string note; ///< What the user should know of the choice; mostly empty.
};

/// It reads the files through. It fails if one is not what it should be, or if the dump has several
/// databases and the log names none of them.
Result<OwnDatabase> findOwnDatabase(const ReplayChoice& choice, const Progress& progress = {});

} // namespace fernbench::replay
