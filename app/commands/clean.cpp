// `fernbench clean`: removes what runs that were cut off have left.
#include "app/options/command_line.h"
#include "app/options/places.h"
#include "app/terminal/prompts.h"
#include "app/terminal/signals.h"
#include "harness/plan/stoppable.h"
#include "harness/workspace/leftovers.h"

namespace fernbench::app {
namespace {

struct CleanOptions {
    PlaceOptions places;
    bool isConfirmed = false;
};

Result<ExitStatus> cleanUp(const CleanOptions& options, const Invocation& /*invocation*/) {
    const run::Control& control = stopOnSignals();
    const std::string root = FB_TRY(options.places.scratchRoot());
    std::vector<run::Leftover> found = run::leftoversIn(root);
    if (!options.places.server.empty()) {
        const targets::ServerAddress server = FB_TRY(serverFrom(options.places.server, control));
        std::ranges::copy(
            FB_TRY(unlessStopped(control, [server] { return run::leftoversOn(server); })),
            std::back_inserter(found));
    }
    if (found.empty()) {
        return print(fmt::format("Nothing is left in {}{}.\n", root,
                                 options.places.server.empty() ? "; --server searches a server too"
                                                               : " or on the server"));
    }
    for (const run::Leftover& leftover : found) {
        FB_TRY(print("Left behind: " + leftover.description + "\n"));
    }
    if (!options.isConfirmed && !(canAsk() && FB_TRY(confirm("Remove them?", control)))) {
        return print("Nothing was removed; --yes removes them.\n");
    }
    for (const run::Leftover& leftover : found) {
        FB_TRY(unlessStopped(control, [leftover] { return leftover.remove(); }));
        FB_TRY(print("Removed " + leftover.description + "\n"));
    }
    return ExitStatus::Done;
}

} // namespace

void addCleanCommand(CommandLine& line) {
    auto [command, options] =
        line.add("clean", "Find and remove what runs that were cut off have left", cleanUp);
    options.places.addTo(command, line);
    command.add_flag("--yes", options.isConfirmed, "Remove them without asking");
}

} // namespace fernbench::app
