#include "app/graphical.h"

#include "app/signals.h"
#include "charts/export.h"
#include "harness/workload/profile_source.h"
#include "ui/appearance.h"
#include "ui/main_window.h"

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
    if (!arguments.profile.empty()) { // A mistyped command must not open a window.
        FB_TRY(workload::findProfile(arguments.profile));
    }
    if (std::ranges::all_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                            qEnvironmentVariableIsEmpty)) {
        return invalid("there is no display for the window; 'fernbench run PROFILE' needs none, "
                       "and 'fernbench --help' lists the commands");
    }
    const run::Control& signalled = stopOnSignals();
    const Application application;
    ui::applyTheme(QApplication::palette().window().color().lightness() < 128);
    ui::MainWindow window(program, historyPath);
    if (!arguments.profile.empty()) {
        FB_TRY(window.openProfile(arguments.profile));
    }
    window.show();
    if (arguments.start) {
        window.startRun();
    }
    QTimer watch;
    QObject::connect(&watch, &QTimer::timeout, [&, obeyed = 0]() mutable {
        if (const int signalCount = (signalled.stop ? 1 : 0) + (signalled.abandon ? 1 : 0);
            std::exchange(obeyed, signalCount) < signalCount) {
            QApplication::closeAllWindows();
        }
    });
    watch.start(std::chrono::milliseconds(200));
    QApplication::exec();
    return signalled.stop ? ExitStatus::Interrupted : ExitStatus::Done;
}

Status exportWithoutDisplay(std::span<const results::Run> runs, const Arguments& arguments) {
    charts::FigureOptions options{.phase = arguments.phase, .logarithmic = arguments.logarithmic};
    if (!arguments.axis.empty()) {
        options.axis = arguments.axis == "rows" ? results::Axis::Rows : results::Axis::Seconds;
    }
    if (!arguments.view.empty()) {
        options.view = arguments.view == "phases" ? charts::View::Phases : charts::View::Course;
    }
    // Qt warns of a desktop's folders that a server lacks. An export's own failures are returned.
    QLoggingCategory::setFilterRules("default.warning=false");
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qunsetenv("QT_QPA_PLATFORMTHEME"); // A desktop's theme may want a display.
    const Application application;
    return charts::exportRuns(runs, options, arguments.outputFile);
}

} // namespace fernbench::app
