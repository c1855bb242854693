#include "app/graphical.h"

#include "app/allocator.h"
#include "app/export_options.h"
#include "app/signals.h"
#include "charts/export/export.h"
#include "charts/figure/lettering.h"
#include "engine/base/text.h"
#include "harness/settings/units.h"
#include "harness/workload/profile_source.h"
#include "ui/shell/file_opener.h"
#include "ui/shell/main_window.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/remembered.h"

#include <QApplication>
#include <QLoggingCategory>
#include <QTimer>

#include <clocale>

namespace fernbench::app {
namespace {

/// Qt sees none of the command line, which is ours alone.
class Application {
public:
    Application() : application_(count_, words_.data()) {
        std::setlocale(LC_NUMERIC, "C"); // Qt has just set the user's, and our formats use a point.
    }

private:
    int count_ = 1;
    std::string name_ = "fernbench";
    std::array<char*, 2> words_{name_.data(), nullptr};
    QApplication application_;
};

} // namespace

Result<ExitStatus> showWindow(const Arguments& arguments, const std::string& historyPath,
                              const std::string& program) {
    returnFreedMemory();
    if (!arguments.profile.empty() &&
        ui::FileOpener::kindOf(charts::qt(arguments.profile)) ==
            ui::FileOpener::Kind::Profile) { // A mistyped command must not open a window.
        const workload::ProfileSource source = FB_TRY(workload::findProfile(arguments.profile));
        FB_TRY(workload::readProfile(source.text, source.origin()));
    } else if (!arguments.profile.empty() && arguments.start) {
        return invalid("--start goes with a profile, which {} is not", arguments.profile);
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
    ui::MainWindow window(program, historyPath);
    window.show();
    if (!arguments.profile.empty()) {
        window.open(arguments.profile);
    }
    if (arguments.start) {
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

Status exportWithoutDisplay(std::span<const results::Run> runs, const Arguments& arguments) {
    const charts::ExportOptions options = FB_TRY(exportOptionsFrom(arguments));
    // Qt warns of a desktop's folders that a server lacks. An export's own failures are returned.
    QLoggingCategory::setFilterRules("default.warning=false");
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qunsetenv("QT_QPA_PLATFORMTHEME"); // A desktop's theme may want a display.
    const Application application;
    return charts::exportRuns(runs, options, arguments.outputFile);
}

} // namespace fernbench::app
