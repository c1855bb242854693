#include "app/signals.h"

#include <csignal>

namespace fernbench::app {
namespace {

run::Control control;

void onSignal(int number) {
    if (control.stop.exchange(true) && number == SIGINT) {
        control.abandon = true;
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
    return control;
}

} // namespace fernbench::app
