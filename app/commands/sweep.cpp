// `fernbench sweep`: a profile with several values of a setting, and with its recovery timed.
#include "app/options/command_line.h"
#include "app/options/headless_run.h"
#include "app/options/profile_options.h"
#include "app/terminal/signals.h"

namespace fernbench::app {
namespace {

Result<ExitStatus> sweepProfile(const ProfileOptions& options, const Invocation& invocation) {
    run::Control& control = stopOnSignals();
    run::Request request =
        FB_TRY(options.namesBundle() ? options.pastRequest(invocation.historyPath)
                                     : options.profileRequest(control));
    request.tuning.reset(); // Of a tuning run, the baseline is swept.
    workload::Sweep& sweep = request.experiment.sweep;
    if (!options.namesBundle()) {
        const workload::ProfileSource& source = request.experiment.profile;
        const workload::Profile profile =
            FB_TRY(workload::readProfile(source.text, source.origin()));
        sweep = profile.sweep;
        request.steering.measuresRecovery = profile.sweepTimesRecovery;
    }
    FB_TRY(options.applyTo(request, control));
    if (sweep.varied.empty() && sweep.repeats == 1) {
        return invalid(
            "a sweep needs something to vary, as in --vary ft.checkpoint_interval=5s,20s,60s");
    }
    return runHeadless(request, options.shared, invocation, control);
}

} // namespace

void addSweepCommand(CommandLine& line) {
    auto [command, options] =
        line.add("sweep", "Run a profile with several values of a setting", sweepProfile);
    options.addTo(command, line);
}

} // namespace fernbench::app
