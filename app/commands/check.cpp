// `fernbench check`: verifies a kept store.
#include "app/options/command_line.h"
#include "app/options/store_options.h"
#include "app/terminal/output.h"
#include "app/terminal/percentage.h"
#include "harness/workspace/store_care.h"

namespace fernbench::app {
namespace {

Result<ExitStatus> checkStore(const StoreOptions& options, const Invocation& /*invocation*/) {
    const run::OpenedStore store = options.open();
    const run::CareReport found = FB_TRY(withProgress("Checking", [&](const Progress& progress) {
        return run::checkStore(options.store, store, progress);
    }));
    FB_TRY(print(found.text()));
    return found.isSound ? ExitStatus::Done : ExitStatus::Failed;
}

} // namespace

void addCheckCommand(CommandLine& line) {
    auto [command, options] = line.add("check", "Verify a kept store", checkStore);
    options.addTo(command);
}

} // namespace fernbench::app
