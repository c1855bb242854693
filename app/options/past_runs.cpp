#include "app/options/past_runs.h"

#include "app/terminal/run_tables.h"
#include "engine/base/text.h"
#include "harness/results/data_export.h"

namespace fernbench::app {

Result<std::int64_t> runNumber(const std::string& word, results::History& history) {
    if (word == "last") {
        const auto runs = FB_TRY(history.list());
        return runs.empty() ? Result<std::int64_t>(invalid("the history has no runs yet"))
                            : runs.back().summary.id;
    }
    const auto number = numberIn<std::int64_t>(word);
    if (!number) {
        return invalid("'{}' is not a run's number; 'fernbench history' lists them", word);
    }
    return *number;
}

// The JSON has each stall, so for that the runs are loaded, one at a time.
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

} // namespace fernbench::app
