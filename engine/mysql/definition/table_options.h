// Judges the options of a table or a database, and the character sets that a statement names.
#pragma once

#include "engine/mysql/values/diagnostics.h"
#include "engine/schema/inner/schema_text.h"
#include "engine/schema/inner/table_draft.h"

namespace fernbench::mysql {

struct TableOptions {
    std::optional<std::string> comment;
    /// The one before `AUTO_INCREMENT=`.
    std::optional<std::uint64_t> lastNumber;
    /// In lower case; empty if they are not given.
    std::string algorithm;
    std::string lock;
    bool forcesRebuild = false;
};

/// Those that only tune another engine are passed over.
Result<TableOptions> settleOptions(const std::vector<schema::TableOption>& options,
                                   Diagnostics& diagnostics);

/// Warns of each that is not ours, and refuses one that MySQL does not know.
Status judgeCharacterSets(const schema::ServerReading& reading, Diagnostics& diagnostics);

/// Error `number` if it has more characters than `limit`.
Status checkComment(const std::string& comment, std::size_t limit, Errno number);

} // namespace fernbench::mysql
