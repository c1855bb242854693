#include "app/graphical.h"

#include "app/signals.h"
#include "charts/export/export.h"
#include "charts/lettering.h"
#include "engine/base/text.h"
#include "harness/workload/profile_source.h"
#include "harness/workload/units.h"
#include "ui/appearance.h"
#include "ui/file_opener.h"
#include "ui/main_window.h"
#include "ui/remembered.h"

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

/// The position of a word among the choices, as an enum; empty for an option that was not given.
template <typename Enum>
std::optional<Enum> chosen(const std::string& word,
                           std::initializer_list<std::string_view> choices) {
    return word.empty() ? std::nullopt
                        : std::optional(static_cast<Enum>(std::ranges::find(choices, word) -
                                                          choices.begin()));
}

Result<std::vector<results::Metric>> tracksIn(const std::string& list) {
    std::vector<std::string> names(results::metrics.size());
    std::ranges::transform(results::metrics, names.begin(), &results::MetricInfo::name);
    std::vector<results::Metric> tracks;
    for (const std::string& name : list.empty() ? std::vector<std::string>() : split(list, ',')) {
        const auto found = std::ranges::find(names, trimmed(name));
        if (found == names.end()) {
            return invalid("--tracks: there is no track '{}'; {}", name, suggestion(name, names));
        }
        tracks.push_back(static_cast<results::Metric>(found - names.begin()));
    }
    return tracks;
}

Result<charts::ExportOptions> exportOptionsFrom(const Arguments& arguments) {
    using Content = charts::ExportOptions::Content;
    charts::ExportOptions options{
        {.phase = arguments.phase,
         .axis = chosen<results::Axis>(arguments.axis, {"time", "rows"}),
         .logarithmic = arguments.logarithmic,
         .index = arguments.index,
         .view = chosen<charts::View>(arguments.view,
                                      {"course", "cycles", "percentiles", "outcomes", "phases"}),
         .inRows = chosen<bool>(arguments.layout, {"overlay", "rows"}),
         .tracks = FB_TRY(tracksIn(arguments.tracks))},
        chosen<Content>(arguments.content, {"report", "sheet", "chart"})};
    if (!arguments.average.empty()) {
        options.figure.averageSeconds =
            toSeconds(FB_TRY(within("--average", workload::parseDuration(arguments.average))));
    }
    if (!arguments.size.empty()) {
        options.size =
            *std::ranges::find(charts::sizePresets, arguments.size, &charts::SizePreset::name);
        options.content = options.content.value_or(Content::Chart);
        if (options.content != Content::Chart) {
            return invalid("--size is for a chart alone, and does not go with --content {}",
                           arguments.content);
        }
    }
    if (!arguments.view.empty() || !arguments.layout.empty() || !arguments.tracks.empty()) {
        options.content = options.content.value_or(Content::Sheet);
        if (options.content == Content::Report) {
            return invalid(
                "a report has all the views, so it takes no --view, --layout or --tracks");
        }
    }
    if (options.figure.tracks.size() > 1) {
        options.figure.inRows = options.figure.inRows.value_or(false);
        if (*options.figure.inRows) {
            return invalid("--layout rows shows one track");
        }
    }
    options.theme = arguments.theme == "print"
                        ? charts::Theme::print()
                        : (arguments.theme == "dark" ? charts::Theme::dark() : options.theme);
    options.dotsPerInch = arguments.dotsPerInch > 0 ? arguments.dotsPerInch : options.dotsPerInch;
    return options;
}

} // namespace

Result<ExitStatus> showWindow(const Arguments& arguments, const std::string& historyPath,
                              const std::string& program) {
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
