// `fernbench export`: runs as a report, a chart, data or a bundle. It needs no display.
#include "charts/export/export.h"

#include "app/options/application.h"
#include "app/options/command_line.h"
#include "app/options/edit_options.h"
#include "app/options/past_runs.h"
#include "app/options/review_options.h"
#include "charts/views/view_names.h"
#include "engine/base/text.h"
#include "harness/results/analysis/limits.h"
#include "harness/results/chart_edits.h"
#include "harness/settings/units.h"

#include <QLoggingCategory>

#include <fstream>

namespace fernbench::app {
namespace {

// The choices, in the order of their enums.
const std::vector<std::string> contentWords{"report", "sheet", "chart"};

const std::vector<std::string> axisWords{"time", "rows"};
const std::vector<std::string> layoutWords{"overlay", "rows"};

struct ExportOptions {
    std::vector<std::string> runs;
    std::string outputFile;
    std::string content;
    std::string view;
    std::string size;
    std::string theme;
    int dotsPerInch = 0;
    std::string phase;
    std::string axis;
    std::string layout;
    std::string tracks;
    std::string average;
    std::string index;
    std::string moment;
    std::string target;
    std::string against;
    bool logarithmic = false;
    ReviewOptions review;
    EditOptions edits;
};

/// The position of a word among the choices, as an enum; empty for an option that was not given.
template <typename Enum>
std::optional<Enum> chosen(const std::string& word, const std::vector<std::string>& choices) {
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

Result<charts::ExportOptions> drawingOptionsFrom(const ExportOptions& given) {
    using Content = charts::ExportOptions::Content;
    charts::ExportOptions options{{.phase = given.phase,
                                   .axis = chosen<results::Axis>(given.axis, axisWords),
                                   .logarithmic = given.logarithmic,
                                   .index = given.index,
                                   .view = charts::viewNamed(given.view),
                                   .inRows = chosen<bool>(given.layout, layoutWords),
                                   .tracks = FB_TRY(tracksIn(given.tracks))},
                                  chosen<Content>(given.content, contentWords)};
    options.figure.target = given.target;
    if (options.figure.view == charts::View::Operations) {
        options.figure.operationTracks = options.figure.tracks;
    }
    if (!given.against.empty()) {
        options.figure.against = FB_TRY(within("--against", results::parseFigure(given.against)));
    }
    if (!given.average.empty()) {
        options.figure.averageSeconds =
            toSeconds(FB_TRY(within("--average", workload::parseDuration(given.average))));
    }
    if (!given.size.empty()) {
        options.size =
            *std::ranges::find(charts::sizePresets, given.size, &charts::SizePreset::name);
        options.content = options.content.value_or(Content::Chart);
        if (options.content != Content::Chart) {
            return invalid("--size is for a chart alone, and does not go with --content {}",
                           given.content);
        }
    }
    if (!given.view.empty() || !given.layout.empty() || !given.tracks.empty()) {
        options.content = options.content.value_or(Content::Sheet);
        if (options.content == Content::Report) {
            return invalid(
                "a report has all the views, so it takes no --view, --layout or --tracks");
        }
    }
    if (const std::string name = lowered(given.outputFile);
        name.ends_with(".pdf") || name.ends_with(".html") || name.ends_with(".htm")) {
        options.content = options.content.value_or(Content::Report);
    }
    if (options.figure.tracks.size() > 1) {
        options.figure.inRows = options.figure.inRows.value_or(false);
    }
    options.theme = given.theme == "print"
                        ? charts::Theme::print()
                        : (given.theme == "dark" ? charts::Theme::dark() : options.theme);
    options.dotsPerInch = given.dotsPerInch > 0 ? given.dotsPerInch : options.dotsPerInch;
    return options;
}

/// A CSV file that is not an earlier export is likely to be the user's data.
Status refuseToReplaceData(const std::string& path) {
    std::string firstLine;
    if (lowered(path).ends_with(".csv") && std::getline(std::ifstream(path), firstLine) &&
        !firstLine.starts_with("run,trial,")) {
        return invalid("{} exists and is not an export; remove it, or choose another name", path);
    }
    return {};
}

Status exportWithoutDisplay(std::span<results::Run> runs, const ExportOptions& given) {
    charts::ExportOptions options = FB_TRY(drawingOptionsFrom(given));
    // Qt warns of a desktop's folders that a server lacks. An export's own failures are returned.
    QLoggingCategory::setFilterRules("default.warning=false");
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qunsetenv("QT_QPA_PLATFORMTHEME"); // A desktop's theme may want a display.
    const Application application;
    FB_TRY(charts::checkNames(runs, options.figure));
    if (!trimmed(given.moment).empty()) {
        const bool isInRows = charts::axisFor(runs, options.figure) == results::Axis::Rows;
        options.figure.moment = FB_TRY(within(
            "--moment", results::parseAxisEnd(given.moment, isInRows ? results::Unit::Count
                                                                     : results::Unit::Seconds)));
    }
    FB_TRY(given.edits.applyTo(runs, options));
    return charts::exportRuns(runs, options, given.outputFile);
}

Result<ExitStatus> exportRuns(const ExportOptions& options, const Invocation& invocation) {
    FB_TRY(refuseToReplaceData(options.outputFile));
    results::History history = FB_TRY(results::History::open(invocation.historyPath));
    std::vector<results::Run> runs;
    for (const std::string& word : options.runs) {
        results::Run run = FB_TRY(history.load(FB_TRY(runNumber(word, history))));
        runs.push_back(std::move(run));
    }
    const bool wantsSettings = options.review.wantsSettings(runs, options.outputFile);
    if (wantsSettings && !options.edits.isEmpty()) {
        return invalid("a {} file has no chart to edit",
                       lowered(options.outputFile).ends_with(".toml") ? ".toml" : ".cnf");
    }
    FB_TRY(options.review.applyTo(runs));
    FB_TRY(wantsSettings ? options.review.writeSettings(runs, options.outputFile, options.target)
                         : exportWithoutDisplay(runs, options));
    FB_TRY(options.review.remember(runs, history));
    FB_TRY(options.edits.remember(runs, history));
    return ExitStatus::Done;
}

} // namespace

void addExportCommand(CommandLine& line) {
    const auto added =
        line.add("export", "Write runs as a report, a chart, data or a bundle", exportRuns);
    CLI::App& command = added.command;
    ExportOptions& to = added.options;
    const auto addChoice = [&](const char* name, std::string& value, const char* help,
                               const std::vector<std::string>& choices) {
        command.add_option(name, value, help)->check(CLI::IsMember(choices));
    };
    command.add_option("RUN", to.runs, "Numbers from the history, or 'last'; several are compared")
        ->required();
    command
        .add_option("--out", to.outputFile,
                    "A .png, .svg, .pdf, .html, .csv, .json, .fernrun, .cnf or .toml file")
        ->type_name("FILE")
        ->required();
    addChoice("--content", to.content,
              "The whole report, one sheet around the view, or its chart alone", contentWords);
    addChoice("--view", to.view, "What a sheet or a chart shows", charts::viewNames());
    addChoice("--size", to.size, "Of a chart alone: a paper's column or width, or a slide",
              {"column", "page", "slide"});
    addChoice("--theme", to.theme, "Colours; print reads in greyscale", {"light", "dark", "print"});
    command.add_option("--dpi", to.dotsPerInch, "The resolution of a PNG")
        ->type_name("N")
        ->default_str("192")
        ->check(CLI::Range(24, 4800));
    command.add_option("--phase", to.phase, "The phase to chart, if not the main one")
        ->type_name("NAME");
    addChoice("--axis", to.axis, "Chart against time or rows", axisWords);
    addChoice("--layout", to.layout, "Overlaid, or one row each on the same scales", layoutWords);
    command
        .add_option("--tracks", to.tracks, "The course's tracks, by their names in a CSV export")
        ->type_name("A,B");
    command.add_option("--average", to.average, "The width of the moving average; 0s for none")
        ->type_name("TIME");
    command.add_option("--index", to.index, "The tree to picture")->type_name("TABLE.INDEX");
    command
        .add_option("--moment", to.moment,
                    "Where on the course's axis a sheet or a chart pictures the tree")
        ->type_name("POSITION");
    command
        .add_option("--target", to.target,
                    "Of a tuning run: the target to chart, or for a .cnf file")
        ->type_name("NAME");
    command.add_option("--against", to.against, "Of a tuning run: what to chart its goal against")
        ->type_name("FIGURE");
    command.add_flag("--log", to.logarithmic, "Chart throughput on a logarithmic scale");
    to.review.addTo(command);
    to.edits.addTo(command);
}

} // namespace fernbench::app
