#include "app/export_options.h"

#include "engine/base/text.h"
#include "harness/settings/units.h"

#include <algorithm>

namespace fernbench::app {
namespace {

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

} // namespace

Result<charts::ExportOptions> exportOptionsFrom(const Arguments& arguments) {
    using Content = charts::ExportOptions::Content;
    charts::ExportOptions options{{.phase = arguments.phase,
                                   .axis = chosen<results::Axis>(arguments.axis, axisWords),
                                   .logarithmic = arguments.logarithmic,
                                   .index = arguments.index,
                                   .view = charts::viewNamed(arguments.view),
                                   .inRows = chosen<bool>(arguments.layout, layoutWords),
                                   .tracks = FB_TRY(tracksIn(arguments.tracks))},
                                  chosen<Content>(arguments.content, contentWords)};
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

} // namespace fernbench::app
