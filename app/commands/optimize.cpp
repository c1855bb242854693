// `fernbench optimize`: flushes a kept store's buffers, and shrinks its file.
#include "app/options/command_line.h"
#include "app/options/store_options.h"
#include "app/terminal/output.h"
#include "app/terminal/percentage.h"
#include "harness/workspace/store_care.h"

namespace fernbench::app {
namespace {

Result<ExitStatus> optimizeStore(const StoreOptions& options, const Invocation& /*invocation*/) {
    const auto database = FB_TRY(options.open());
    const run::CareReport done = FB_TRY(withProgress("Optimizing", [&](const Progress& progress) {
        return run::optimizeStore(options.store, *database, progress);
    }));
    FB_TRY(print(done.text()));
    return ExitStatus::Done;
}

} // namespace

void addOptimizeCommand(CommandLine& line) {
    auto [command, options] =
        line.add("optimize", "Flush a kept store's buffers, and shrink its file", optimizeStore);
    options.addTo(command);
}

} // namespace fernbench::app
