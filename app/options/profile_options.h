// What `run`, `sweep` and `repeat` start from: a profile, a bundle or a past run.
#pragma once

#include "app/options/run_options.h"

namespace fernbench::app {

constexpr auto profileHelp = "A shipped profile's name, a .toml file, a YCSB property file, a .sql "
                             "schema, a query log with --schema, or a .fernrun bundle";

struct ProfileOptions {
    std::string source;
    std::string dataFile;
    workload::CsvChoices fileChoices;
    // These are for a query log. With a profile or a past run, the files are copies of its own.
    std::string logFile;
    std::string dumpFile;
    std::string speed;
    std::string database;
    RunOptions shared;

    void addTo(CLI::App& command, CommandLine& line, const char* sourceName = "PROFILE",
               const char* sourceHelp = profileHelp);
    /// `addTo` has these too.
    void addReplayOptions(CLI::App& command, const std::string& group);

    bool namesBundle() const;
    // The request, before the options are laid over it.
    Result<run::Request> profileRequest(const run::Control& control) const;
    /// Of the log that the source is.
    Result<run::Request> replayRequest(const run::Control& control) const;
    /// Of a bundle's run, or of one in the history.
    Result<run::Request> pastRequest(const std::string& historyPath) const;

    Status applyTo(run::Request& request, const run::Control& control) const;
};

} // namespace fernbench::app
