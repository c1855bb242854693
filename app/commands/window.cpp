// `fernbench` with no command: the window.
#include "app/allocator.h"
#include "app/options/application.h"
#include "app/options/command_line.h"
#include "app/terminal/signals.h"
#include "charts/figure/lettering.h"
#include "harness/workload/profile_source.h"
#include "ui/shell/file_opener.h"
#include "ui/shell/main_window.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/remembered.h"

#include <QTimer>

namespace fernbench::app {
namespace {

struct WindowOptions {
    std::string profile;
    bool start = false;
};

/// Returns when the window has closed.
Result<ExitStatus> showWindow(const WindowOptions& options, const Invocation& invocation) {
    returnFreedMemory();
    if (!options.profile.empty() &&
        ui::FileOpener::kindOf(charts::qt(options.profile)) ==
            ui::FileOpener::Kind::Profile) { // A mistyped command must not open a window.
        if (!ui::FileOpener::isLarge(charts::qt(options.profile))) {
            const workload::ProfileSource source = FB_TRY(workload::findProfile(options.profile));
            FB_TRY(workload::readProfile(source.text, source.origin()));
        }
    } else if (!options.profile.empty() && options.start) {
        return invalid("--start goes with a profile, which {} is not", options.profile);
    }
    if (std::ranges::all_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                            qEnvironmentVariableIsEmpty)) {
        return invalid("there is no display for the window; 'fernbench run PROFILE' needs none, "
                       "and 'fernbench --help' lists the commands");
    }
    const run::Control& signalled = stopOnSignals();
    const Application application;
    QApplication::setDesktopFileName("fernbench");
    ui::applyTheme(ui::remembered()
                       .value("dark", QApplication::palette().window().color().lightness() < 128)
                       .toBool());
    ui::MainWindow window(invocation.program, invocation.historyPath);
    window.show();
    if (!options.profile.empty() && options.start) {
        window.openAndRun(options.profile);
    } else if (!options.profile.empty()) {
        window.open(options.profile);
    } else if (options.start) {
        window.startRun();
    }
    QTimer watch;
    QObject::connect(&watch, &QTimer::timeout, [&, obeyed = 0]() mutable {
        if (const int signalCount = (signalled.stop ? 1 : 0) + (signalled.abandon ? 1 : 0);
            std::exchange(obeyed, signalCount) < signalCount) {
            window.stopAndClose();
        }
    });
    watch.start(std::chrono::milliseconds(200));
    QApplication::exec();
    return signalled.stop ? ExitStatus::Interrupted : ExitStatus::Done;
}

} // namespace

void addWindowCommand(CommandLine& line) {
    auto [command, options] = line.addDefault(showWindow);
    command.add_option("PROFILE", options.profile,
                       "The profile, bundle or data file to open in the window");
    command.add_flag("--start", options.start, "Begin the run as the window opens");
    line.addHistoryOption(command);
}

} // namespace fernbench::app
