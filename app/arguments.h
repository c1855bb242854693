// The command line, as typed. docs/commands.md describes it.
#pragma once

#include "engine/base/result.h"
#include "harness/import/csv/csv_options.h"

#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace fernbench::app {

enum class ExitStatus { Done = 0, Failed = 1, BadInput = 2, Interrupted = 130 };

enum class Command {
    Window,
    Profiles,
    Settings,
    Targets,
    Run,
    Sweep,
    Repeat,
    Load,
    History,
    Rename,
    Delete,
    Servers,
    Clean,
    Export,
    Import,
    Sql,
    Check,
    Optimize
};

// The choices of an export, in the order of their enums.
inline const std::vector<std::string> contentWords{"report", "sheet", "chart"};
inline const std::vector<std::string> axisWords{"time", "rows"};
inline const std::vector<std::string> layoutWords{"overlay", "rows"};

struct Arguments {
    Command command = Command::Window;
    std::string history;
    bool json = false;

    std::string profile;
    bool start = false;

    std::optional<std::string> targets;
    std::string rows;
    std::string duration;
    std::optional<std::string> seed;
    std::vector<std::string> changes;
    std::string dataFile;
    std::string server;
    std::string optionFile;
    std::string keptStore;
    std::string scratch;
    std::string name;
    bool isConfirmed = false; ///< By `--trust` or `--yes`.
    bool forgets = false;
    bool keepsPassword = false;
    std::vector<std::string> varied;
    std::optional<std::string> repeats;
    std::optional<bool> recovery;
    std::vector<std::string> schedule;

    std::string schemaFile;
    std::string table;
    std::vector<std::string> indexes;
    workload::CsvChoices fileChoices;
    bool isBulk = false;

    std::string store;
    std::string statement;

    std::vector<std::string> runs;
    std::vector<std::string> searchWords;
    std::string outputFile;
    std::string phase;
    std::string axis;
    std::string view;
    bool logarithmic = false;
    std::string layout;
    std::string tracks;
    std::string average;
    std::string index;
    std::string content;
    std::string size;
    std::string theme;
    int dotsPerInch = 0;
};

/// Those of `--set`, as keys and values.
Result<std::vector<std::pair<std::string, std::string>>> changesIn(const Arguments& arguments);

/// For `--help`, `--version` and a mistake, it prints what is due and returns the exit status.
std::variant<Arguments, ExitStatus> parseArguments(int count, const char* const* words);

} // namespace fernbench::app
