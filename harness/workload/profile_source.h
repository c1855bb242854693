// Where a profile's text comes from: the program itself, or a file.

#pragma once

#include "engine/base/progress.h"
#include "harness/import/csv/csv_options.h"

namespace fernbench::workload {

struct ProfileSource {
    std::string name;
    /// What to type to run it again: `run iibench`, or `load FILE` with its options.
    std::vector<std::string> command;
    std::string text;
    /// Those of the data file, once that has been read through.
    std::vector<Notation> notations;

    /// The file or name to cite in an error.
    const std::string& origin() const { return command.size() > 1 ? command[1] : name; }
};

/// The first is the first-launch experiment.
std::vector<ProfileSource> shippedProfiles();

/// A shipped profile by its name, or else a file: a profile, YCSB's properties, or a schema in a
/// `.sql` file, which gets generators and a workload.
Result<ProfileSource> findProfile(const std::string& nameOrPath, const Progress& progress = {});

} // namespace fernbench::workload
