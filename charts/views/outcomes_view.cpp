// A phase's outcomes against what was varied.
#include "charts/views/outcome_picture.h"
#include "charts/views/view.h"

namespace fernbench::charts {

namespace {

AnyPicture outcomePane(std::span<const results::Run> runs, const FigureOptions& options) {
    return AnyPicture::of(OutcomePicture(runs, options));
}

std::vector<ReportChart> outcomeCharts(std::span<const results::Run> runs,
                                       const FigureOptions& options) {
    if (!hasVariants(runs, options)) {
        return {};
    }
    return {{ReportChart::Place::Summary, "What was varied, against each outcome", "", options}};
}

} // namespace

ViewDescriptor describeOutcomes() {
    return {.name = "outcomes",
            .title = "Setting against outcomes",
            .tooltip = "Each outcome for each varied value",
            .controls = {.logarithmic = true},
            .showsFindings = true,
            .panes = {{"outcomes", "Outcomes", outcomePane, 0.75}},
            .reportCharts = outcomeCharts};
}

} // namespace fernbench::charts
