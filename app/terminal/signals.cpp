#include "app/terminal/signals.h"

#include <csignal>

namespace fernbench::app {
namespace {

run::Control signalled;

void onSignal(int number) {
    if (signalled.stop.exchange(true) && number == SIGINT) {
        signalled.abandon = true;
    }
}

} // namespace

run::Control& stopOnSignals() {
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGINT, onSignal);
    std::signal(SIGTERM, onSignal);
    if (std::signal(SIGHUP, onSignal) == SIG_IGN) { // Under nohup it stays ignored.
        std::signal(SIGHUP, SIG_IGN);
    }
    return signalled;
}

} // namespace fernbench::app
