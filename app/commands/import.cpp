// `fernbench import`: adds a bundle or a sysbench log to the history.
#include "app/options/command_line.h"
#include "app/options/past_runs.h"
#include "harness/import/importing.h"

namespace fernbench::app {
namespace {

struct ImportOptions {
    std::string file;
    bool json = false;
};

Result<ExitStatus> importRuns(const ImportOptions& options, const Invocation& invocation) {
    results::History history = FB_TRY(results::History::open(invocation.historyPath));
    const std::vector<std::int64_t> ids = FB_TRY(workload::importFile(options.file, history));
    std::vector<results::Run> runs = FB_TRY(history.list());
    std::erase_if(runs, [&](const results::Run& run) {
        return std::ranges::count(ids, run.summary.id) == 0;
    });
    return printRuns(runs, history, options.json);
}

} // namespace

void addImportCommand(CommandLine& line) {
    auto [command, options] =
        line.add("import", "Add a bundle or a sysbench log to the history", importRuns);
    command.add_flag("--json", options.json, "Print the new runs as JSON");
    command
        .add_option("FILE", options.file,
                    "A .fernrun file, or what sysbench printed with --report-interval")
        ->required();
}

} // namespace fernbench::app
