// `fernbench rename`: names a past run.
#include "app/options/command_line.h"
#include "app/options/past_runs.h"

namespace fernbench::app {
namespace {

struct RenameOptions {
    std::string run;
    std::string name;
};

Result<ExitStatus> renameRun(const RenameOptions& options, const Invocation& invocation) {
    results::History history = FB_TRY(results::History::open(invocation.historyPath));
    FB_TRY(history.rename(FB_TRY(runNumber(options.run, history)), options.name));
    return ExitStatus::Done;
}

} // namespace

void addRenameCommand(CommandLine& line) {
    auto [command, options] = line.add("rename", "Name a past run", renameRun);
    command.add_option("RUN", options.run, "A number from the history, or 'last'")->required();
    command.add_option("NAME", options.name, "Up to 80 characters; empty for none")->required();
}

} // namespace fernbench::app
