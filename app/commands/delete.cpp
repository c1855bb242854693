// `fernbench delete`: removes runs from the history.
#include "app/options/command_line.h"
#include "app/options/past_runs.h"

#include <fmt/format.h>

namespace fernbench::app {
namespace {

struct DeleteOptions {
    std::vector<std::string> runs;
};

Result<ExitStatus> deleteRuns(const DeleteOptions& options, const Invocation& invocation) {
    results::History history = FB_TRY(results::History::open(invocation.historyPath));
    std::vector<std::int64_t> ids;
    for (const std::string& word : options.runs) {
        if (const std::int64_t id = FB_TRY(runNumber(word, history));
            std::ranges::count(ids, id) == 0) {
            ids.push_back(id);
        }
    }
    FB_TRY(history.remove(ids));
    say(fmt::format("Deleted run{} {}.", ids.size() == 1 ? "" : "s", fmt::join(ids, ", ")));
    return ExitStatus::Done;
}

} // namespace

void addDeleteCommand(CommandLine& line) {
    auto [command, options] = line.add("delete", "Remove runs from the history", deleteRuns);
    command.add_option("RUN", options.runs, "Numbers from the history, or 'last'")->required();
}

} // namespace fernbench::app
