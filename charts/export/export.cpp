#include "charts/export/export.h"

#include "charts/export/chart_drawing.h"
#include "charts/export/heading.h"
#include "charts/export/report.h"
#include "charts/views/shape_picture.h"
#include "charts/views/tuning/tuning_options.h"
#include "engine/base/text.h"
#include "harness/results/analysis/limits.h"
#include "harness/results/data_export.h"
#include "harness/results/storage/bundle.h"
#include "harness/results/tables/phase_tables.h"

#include <QFileInfo>
#include <QSaveFile>

#include <algorithm>

namespace fernbench::charts {

namespace {

using Content = ExportOptions::Content;

Result<QByteArray> renderImage(std::span<const results::Run> runs, ExportOptions options,
                               bool isPng) {
    constexpr double pixelLimit = 250e6;
    constexpr double sideLimit = 32'000;
    options.content = options.content.value_or(Content::Sheet);
    if (options.content == Content::Report) {
        return invalid("a whole report has several pages, so its name must end in .pdf or .html");
    }
    const Drawing page = pagesOf(runs, options).front();
    const QSizeF pixels = page.size * options.dotsPerInch / page.unitsPerInch;
    if (isPng && (pixels.width() * pixels.height() > pixelLimit ||
                  std::max(pixels.width(), pixels.height()) > sideLimit)) {
        return invalid(
            "an image of {:.0f} by {:.0f} pixels is too large; choose a lower resolution, or SVG",
            pixels.width(), pixels.height());
    }
    return isPng ? toPng(page, options.dotsPerInch) : toSvg(page);
}

std::string csvOf(std::span<const results::Run> runs, const ExportOptions& options) {
    if (options.content != Content::Report && options.figure.view == View::Operations) {
        return results::toOperationSampleCsv(runs);
    }
    if (options.content != Content::Report && options.figure.view == View::Classes) {
        return results::toOperationCsv(runs);
    }
    return results::toCsv(runs);
}

Result<QByteArray> render(std::span<const results::Run> runs, const ExportOptions& options,
                          const std::string& path) {
    const QString extension = QFileInfo(qt(path)).suffix().toLower();
    if (extension == "csv") {
        return QByteArray::fromStdString(csvOf(runs, options));
    }
    if (extension == "json") {
        return QByteArray::fromStdString(runs.size() == 1 ? results::toJson(runs.front())
                                                          : results::toJson(runs));
    }
    if (extension == "fernrun") {
        return QByteArray::fromStdString(results::toBundle(runs));
    }
    const results::ChartEdits& edits = editsFor(runs, options);
    if (extension == "pdf") {
        return toPdf(pagesOf(runs, options), titleOf(runs, edits));
    }
    if (extension == "png" || extension == "svg") {
        return within(path, renderImage(runs, options, extension == "png"));
    }
    if (extension != "html" && extension != "htm") {
        return invalid("{}: the name must end in .png, .svg, .pdf, .html, .csv, .json or .fernrun",
                       path);
    }
    if (options.content.value_or(Content::Report) == Content::Report) {
        return toHtml(buildReport(runs, options.figure, options.theme, edits));
    }
    return toHtml({titleOf(runs, edits),
                   {},
                   options.theme,
                   {Report::Chart{{}, {}, pagesOf(runs, options).front()}}});
}

Status checkTuningNames(std::span<const results::Run> runs, const FigureOptions& options) {
    if (options.view && !isOffered(*options.view, runs)) {
        return invalid("the view '{}' is only of one tuning run", descriptorOf(*options.view).name);
    }
    if (options.target.empty() && !options.against) {
        return {};
    }
    const results::TargetTuning* shown = tunedTarget(runs, options);
    if (shown == nullptr) {
        return invalid("a target, or a figure to plot against, is chosen only for one tuning run");
    }
    if (!options.target.empty() && shown->target != options.target) {
        std::vector<std::string> targets;
        for (const results::TargetTuning& target : runs.front().summary.tuning->targets) {
            addOnce(targets, target.target);
        }
        return invalid("run {} did not tune '{}'; {}", runs.front().summary.id,
                       excerpt(options.target), suggestion(options.target, targets));
    }
    if (options.against &&
        std::ranges::count(figuresAgainst(runs, options), *options.against) == 0) {
        return invalid("the goal cannot be plotted against {}, which {}", nameOf(*options.against),
                       options.against == runs.front().summary.tuning->goal.figure
                           ? "is the goal itself"
                           : "no trial measured");
    }
    return {};
}

} // namespace

Status checkNames(std::span<const results::Run> runs, const FigureOptions& options) {
    const std::vector<std::string> phases = results::phaseNames(runs.first(1));
    if (!options.phase.empty() && std::ranges::count(phases, options.phase) == 0) {
        return invalid("run {} has no phase '{}'; {}", runs.front().summary.id, options.phase,
                       suggestion(options.phase, phases));
    }
    const std::vector<std::string> indexes = indexNames(runs);
    if (!options.index.empty() && std::ranges::count(indexes, options.index) == 0) {
        return invalid("there is no picture of an index '{}'; {}", options.index,
                       indexes.empty() ? "these runs have none"
                                       : suggestion(options.index, indexes));
    }
    for (const results::Metric metric : options.operationTracks) {
        using enum results::Metric;
        if (metric != RowsPerSecond && (metric < LatencyMedian || metric > LatencyMax)) {
            return invalid("an operation has no track '{}'; it has rows_per_second, "
                           "latency_p50_ms, latency_p99_ms and latency_max_ms",
                           infoOf(metric).name);
        }
    }
    return checkTuningNames(runs, options);
}

const results::ChartEdits& editsFor(std::span<const results::Run> runs,
                                    const ExportOptions& options) {
    return runs.size() == 1 ? runs.front().summary.review.chart : options.ofComparison;
}

std::vector<Drawing> pagesOf(std::span<const results::Run> runs, const ExportOptions& options) {
    const results::ChartEdits& edits = editsFor(runs, options);
    if (options.content == Content::Sheet) {
        return {sheetDrawing(runs, options.figure, options.theme, edits)};
    }
    if (options.content == Content::Chart) {
        Drawing chart =
            chartDrawing(runs, options.figure, options.size.size, options.theme, Fit::Alone, edits);
        chart.unitsPerInch = chart.size.width() / options.size.inchesWide;
        return {chart};
    }
    return paginate(buildReport(runs, options.figure, options.theme, edits));
}

Status exportRuns(std::span<const results::Run> runs, const ExportOptions& options,
                  const std::string& path) {
    if (runs.empty()) {
        return invalid("there is no run to export");
    }
    FB_TRY(checkNames(runs, options.figure));
    const QByteArray bytes = FB_TRY(render(runs, options, path));
    QSaveFile file(QFile::decodeName(path.c_str()));
    if (!file.open(QIODevice::WriteOnly)) {
        return invalid("cannot write {}: {}", path, file.errorString().toStdString());
    }
    if (file.write(bytes) != bytes.size() || !file.commit()) {
        return fail(ErrorCode::Io, "cannot write {}: {}", path, file.errorString().toStdString());
    }
    return {};
}

} // namespace fernbench::charts
