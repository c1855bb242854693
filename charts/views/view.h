// A view is one way to draw some runs. Its descriptor is all that the window, the exports and the
// command line know of it. To add one, define `describeName()` in a file of this folder, and list
// it in views.inc.
#pragma once

#include "charts/figure/any_picture.h"
#include "charts/views/figure_options.h"

namespace fernbench::charts {

/// A chart that a view adds to a report.
struct ReportChart {
    /// In a report's order. Within a place, the charts follow the order of the views.
    enum class Place { Summary, Behaviour, Resources, Figures };

    Place place;
    QString title;
    QString caption;
    FigureOptions options;
};

struct ViewDescriptor {
    template <typename Made>
    using Maker = Made (*)(std::span<const results::Run> runs, const FigureOptions& options);

    /// Which of the options it heeds, so that the window offers their controls.
    struct Controls {
        bool axis = false;
        bool average = false;
        bool tracks = false;
        bool rows = false;
        bool logarithmic = false;
        bool target = false;
        bool against = false;
        bool operationTracks = false;
    };

    struct Pane {
        std::string_view name; ///< Of its widget.
        std::string_view title;
        Maker<AnyPicture> picture;
        /// The share of its height to which an export of a given size may shrink it.
        double leastShare = 1;
    };

    std::string_view name; ///< On the command line.
    std::string_view title;
    std::string_view tooltip;
    Controls controls;
    /// Its axis is the phase's course, so it has the zoom and the cursor, and the trees follow it.
    bool followsCourse = false;
    /// Whether it has a row for each variant even where the runs are no sweep.
    bool startsInRows = false;
    /// In the window, the findings of many trials stand above its panes.
    bool showsFindings = false;
    bool needsTuning = false; ///< It is only of one tuning run.
    /// Whether it is shown while the user has chosen no view. If none says so, the first is.
    Maker<bool> isDefault = nullptr;

    /// Null for a view that is made of panes.
    Maker<Figure> figure = nullptr;
    /// One below the other. A chart alone has only the first.
    std::vector<Pane> panes;

    /// Of its chart on a sheet; zero for the height that suits it.
    double sheetHeight = 0;
    /// Null for a view that is in no report. The options that it is given name this view.
    Maker<std::vector<ReportChart>> reportCharts = nullptr;
};

#define FB_VIEW(Name) ViewDescriptor describe##Name();
#include "charts/views/views.inc"
#undef FB_VIEW

/// In the order of `View`.
std::span<const ViewDescriptor> allViews();
const ViewDescriptor& descriptorOf(View view);

bool isOffered(View view, std::span<const results::Run> runs);

// What the options choose, or else the default.

/// A choice that is not offered counts as none.
View viewFor(std::span<const results::Run> runs, const FigureOptions& options);
/// Where the view has rows: for a sweep that is no tuning run, or if it starts in them.
bool isInRows(std::span<const results::Run> runs, const FigureOptions& options);
std::vector<results::Metric> tracksFor(std::span<const results::Run> runs,
                                       const FigureOptions& options);

/// The options' view must have a figure.
Figure buildFigure(std::span<const results::Run> runs, const FigureOptions& options);

/// Names the settings of the trials on show that their experiment chose in order to study them.
std::string subjectNoteOf(std::span<const results::Run> runs, const FigureOptions& options);

} // namespace fernbench::charts
