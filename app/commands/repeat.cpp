// `fernbench repeat`: a past run, again.
#include "app/options/command_line.h"
#include "app/options/headless_run.h"
#include "app/options/profile_options.h"
#include "app/terminal/signals.h"

namespace fernbench::app {
namespace {

Result<ExitStatus> repeatRun(const ProfileOptions& options, const Invocation& invocation) {
    run::Control& control = stopOnSignals();
    run::Request request = FB_TRY(options.pastRequest(invocation.historyPath));
    FB_TRY(options.applyTo(request, control));
    return runHeadless(request, options.shared, invocation, control);
}

} // namespace

void addRepeatCommand(CommandLine& line) {
    auto [command, options] = line.add("repeat", "Run a past run again", repeatRun);
    options.addTo(command, line, "RUN", "A number from the history, 'last', or a .fernrun bundle");
}

} // namespace fernbench::app
