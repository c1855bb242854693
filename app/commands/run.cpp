// `fernbench run`: a profile, once.
#include "app/options/command_line.h"
#include "app/options/headless_run.h"
#include "app/options/profile_options.h"
#include "app/terminal/signals.h"

namespace fernbench::app {
namespace {

Result<ExitStatus> runProfile(const ProfileOptions& options, const Invocation& invocation) {
    run::Control& control = stopOnSignals();
    run::Request request =
        FB_TRY(options.namesBundle() ? options.pastRequest(invocation.historyPath)
                                     : options.profileRequest(control));
    FB_TRY(options.applyTo(request, control));
    return runHeadless(request, options.shared, invocation, control);
}

} // namespace

void addRunCommand(CommandLine& line) {
    auto [command, options] = line.add("run", "Run a profile, with no window", runProfile);
    options.addTo(command, line);
}

} // namespace fernbench::app
