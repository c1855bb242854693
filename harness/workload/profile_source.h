// Where a profile's text comes from: the program itself, a file, or a data file to be loaded.
#pragma once

#include "engine/base/result.h"

#include <atomic>
#include <optional>
#include <span>
#include <vector>

namespace fernbench::workload {

struct ProfileSource {
    std::string name;
    /// What to type to run it again: `run iibench`, or `load FILE` with its options.
    std::vector<std::string> command;
    std::string text;

    /// The file or name to cite in an error.
    const std::string& origin() const { return command.size() > 1 ? command[1] : name; }
};

/// The first is the first-launch experiment.
std::vector<ProfileSource> shippedProfiles();

/// A shipped profile by its name, or else a file.
Result<ProfileSource> findProfile(const std::string& nameOrPath);

struct LoadRequest {
    std::string file;
    std::string schemaFile; ///< If empty, the columns are inferred from the whole file.
    std::string table;
    std::vector<std::string> indexes; ///< Each is column names between commas.
    std::optional<bool> hasHeader;
    bool isBulk = false;
};

/// A profile that loads the file. It reads the whole file, so that a bad line is found before any
/// trial starts; setting `cancelled` ends that early.
Result<ProfileSource> profileForLoad(const LoadRequest& request,
                                     const std::atomic<bool>& cancelled);

} // namespace fernbench::workload
