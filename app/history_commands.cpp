#include "app/history_commands.h"

#include "app/graphical.h"
#include "app/output.h"
#include "app/requests.h"
#include "app/tables.h"
#include "engine/base/text.h"
#include "harness/import/importing.h"
#include "harness/results/data_export.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

namespace fernbench::app {
namespace {

/// The JSON has each stall, so for that the runs are loaded, one at a time.
Result<ExitStatus> printRuns(std::span<const results::Run> listed, results::History& history,
                             bool asJson) {
    if (!asJson) {
        return print(historyTable(listed));
    }
    std::vector<std::string> objects;
    for (const results::Run& run : listed) {
        objects.emplace_back(trimmed(results::toJson(FB_TRY(history.load(run.summary.id)))));
    }
    return print("[" + join(objects, ",\n") + "]\n");
}

/// A CSV file that is not an earlier export is likely to be the user's data.
Status refuseToReplaceData(const std::string& path) {
    std::string firstLine;
    if (lowered(path).ends_with(".csv") && std::getline(std::ifstream(path), firstLine) &&
        !firstLine.starts_with("run,trial,")) {
        return invalid("{} exists and is not an export; remove it, or choose another name", path);
    }
    return {};
}

} // namespace

std::string historyPath(const Arguments& arguments) {
    return arguments.history.empty() ? results::History::defaultPath() : arguments.history;
}

Result<ExitStatus> listHistory(const Arguments& arguments) {
    results::History history = FB_TRY(results::History::open(historyPath(arguments)));
    std::vector<results::Run> runs = FB_TRY(history.list());
    const std::size_t others = std::erase_if(runs, [&](const results::Run& run) {
        return !matches(run.summary, join(arguments.searchWords, " "));
    });
    return runs.empty() && others > 0 && !arguments.json ? print("No run matches.\n")
                                                         : printRuns(runs, history, arguments.json);
}

Result<ExitStatus> renameRun(const Arguments& arguments) {
    results::History history = FB_TRY(results::History::open(historyPath(arguments)));
    FB_TRY(history.rename(FB_TRY(runNumber(arguments.profile, history)), arguments.name));
    return ExitStatus::Done;
}

Result<ExitStatus> deleteRuns(const Arguments& arguments) {
    results::History history = FB_TRY(results::History::open(historyPath(arguments)));
    std::vector<std::int64_t> ids;
    for (const std::string& word : arguments.runs) {
        if (const std::int64_t id = FB_TRY(runNumber(word, history));
            std::ranges::count(ids, id) == 0) {
            ids.push_back(id);
        }
    }
    FB_TRY(history.remove(ids));
    say(fmt::format("Deleted run{} {}.", ids.size() == 1 ? "" : "s", fmt::join(ids, ", ")));
    return ExitStatus::Done;
}

Result<ExitStatus> importRuns(const Arguments& arguments) {
    results::History history = FB_TRY(results::History::open(historyPath(arguments)));
    const std::vector<std::int64_t> ids = FB_TRY(workload::importFile(arguments.dataFile, history));
    std::vector<results::Run> runs = FB_TRY(history.list());
    std::erase_if(runs, [&](const results::Run& run) {
        return std::ranges::count(ids, run.summary.id) == 0;
    });
    return printRuns(runs, history, arguments.json);
}

Result<ExitStatus> exportRuns(const Arguments& arguments) {
    FB_TRY(refuseToReplaceData(arguments.outputFile));
    results::History history = FB_TRY(results::History::open(historyPath(arguments)));
    std::vector<results::Run> runs;
    for (const std::string& word : arguments.runs) {
        results::Run run = FB_TRY(history.load(FB_TRY(runNumber(word, history))));
        runs.push_back(std::move(run));
    }
    FB_TRY(exportWithoutDisplay(runs, arguments));
    return ExitStatus::Done;
}

} // namespace fernbench::app
