// Takes settings from a server's `my.cnf`.

#pragma once

#include "engine/base/result.h"

#include <vector>

namespace fernbench::workload {

struct TakenSettings {
    /// As `--set` takes them.
    std::vector<std::pair<std::string, std::string>> changes;
    /// Each with its line. The values of other options are never repeated, as they may be
    /// passwords.
    std::vector<std::string> ignored;

    /// Two paragraphs: what was taken, and what was not.
    std::string describe() const;
};

/// Reads `tokudb_*` and `innodb_*` in the server's groups. Those that only the private server can
/// be given are ignored unless `forPrivateServer`. Errors name the file and the line.
Result<TakenSettings> readOptionFile(const std::string& path, bool forPrivateServer);

} // namespace fernbench::workload
