// `fernbench history`: lists past runs.
#include "app/options/command_line.h"
#include "app/options/past_runs.h"
#include "engine/base/text.h"

namespace fernbench::app {
namespace {

struct HistoryOptions {
    std::vector<std::string> searchWords;
    bool json = false;
};

Result<ExitStatus> listHistory(const HistoryOptions& options, const Invocation& invocation) {
    results::History history = FB_TRY(results::History::open(invocation.historyPath));
    std::vector<results::Run> runs = FB_TRY(history.list());
    const std::size_t others = std::erase_if(runs, [&](const results::Run& run) {
        return !matches(run.summary, join(options.searchWords, " "));
    });
    return runs.empty() && others > 0 && !options.json ? print("No run matches.\n")
                                                       : printRuns(runs, history, options.json);
}

} // namespace

void addHistoryCommand(CommandLine& line) {
    auto [command, options] = line.add("history", "List past runs", listHistory);
    command.add_option(
        "WORDS", options.searchWords,
        "List only those with all of these in their name, profile, date, status or command");
    command.add_flag("--json", options.json, "Print them as JSON");
}

} // namespace fernbench::app
