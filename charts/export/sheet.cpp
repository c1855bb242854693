#include "charts/export/chart_drawing.h"
#include "charts/export/edited_view.h"
#include "charts/export/heading.h"
#include "charts/export/series_key.h"
#include "charts/figure/lettering.h"
#include "charts/views/shape_picture.h"
#include "charts/views/summary_picture.h"
#include "charts/views/tuning/tuning_options.h"
#include "engine/base/text.h"
#include "harness/results/analysis/findings.h"
#include "harness/results/analysis/limits.h"
#include "harness/results/analysis/notes.h"
#include "harness/results/analysis/tuning_answer.h"
#include "harness/results/tables/setup_tables.h"

#include <algorithm>

namespace fernbench::charts {

namespace {

constexpr double sheetWidth = 1280;
constexpr double sheetMargin = 36;
constexpr double innerWidth = sheetWidth - 2 * sheetMargin;
constexpr double sectionGap = 14;

std::string settingsLine(const results::Run& run) {
    std::vector<std::string> parts;
    for (const std::vector<std::string>& row : results::settingTable({&run, 1}).rows) {
        parts.push_back(row[0] + "=" + row[1]);
    }
    return join(parts, "; ");
}

/// The question of a tuning run, and the changes that answer it.
QString tuningLines(std::span<const results::Run> runs) {
    if (!isTuning(runs)) {
        return {};
    }
    const results::Tuning& tuning = *runs.front().summary.tuning;
    std::vector<std::string> lines{questionOf(tuning) + "."};
    for (const results::TargetTuning& target : tuning.targets) {
        std::vector<std::string> changes;
        for (const results::SettingChange& change : target.changes) {
            addOnce(changes, change.setting + "=" + change.to);
        }
        if (target.verdict == results::TargetTuning::Verdict::Improved && !changes.empty()) {
            lines.push_back(fmt::format("For {}, set {}.", target.title, join(changes, ", ")));
        }
    }
    return joined(lines, "\n");
}

QString footerOf(std::span<const results::Run> runs) {
    std::vector<std::string> lines = results::notesOf(runs);
    if (const std::vector<std::string> names = explainNames(runs); !names.empty()) {
        lines.push_back(join(names, " "));
    }
    for (const results::Run& run : runs) {
        if (const std::string prefix = runs.size() > 1 ? fmt::format("#{}: ", run.summary.id) : "";
            !run.summary.command.empty()) {
            if (!run.summary.isWatch) {
                lines.push_back(prefix + "Settings: " + settingsLine(run));
            }
            lines.push_back(prefix + (run.summary.isWatch ? "To watch again: " : "To repeat: ") +
                            results::commandOf(run.summary));
        }
    }
    return joined(lines, "\n");
}

Drawing bodyOf(std::span<const results::Run> runs, const FigureOptions& options, const Theme& theme,
               const results::ChartEdits& edits) {
    constexpr double shapeWidth = 290;
    constexpr double shapeHeadHeight = 28;
    const ViewDescriptor& view = descriptorOf(viewFor(runs, options));
    FigureOptions oneEach = options; // More trees would crowd out the last target's.
    const std::vector<results::Variant> variants = shownVariants(runs, options);
    for (const results::Variant& variant : variants) {
        if (variant.entries.front().variant > 0 && variants.size() > 3) {
            oneEach.hidden.insert(variant.label());
        }
    }
    const bool hasTrees = view.followsCourse && view.sheetHeight > 0;
    const ShapePicture shapes = hasTrees ? ShapePicture(runs, oneEach) : ShapePicture();
    const double height = hasTrees ? std::clamp(shapes.height() + shapeHeadHeight, view.sheetHeight,
                                                std::max(view.sheetHeight, 1100.0))
                                   : view.sheetHeight;
    const Drawing chart = chartDrawing(
        runs, options,
        {innerWidth + 2 * sectionGap - (shapes.isEmpty() ? 0 : shapeWidth + 2 * sectionGap),
         height},
        theme, Fit::Bare, edits);
    std::vector<std::pair<AnyPicture, double>> laterPanes; // Each with its top.
    double bottom = chart.size.height();
    for (std::size_t pane = 1; pane < view.panes.size(); ++pane) {
        laterPanes.emplace_back(view.panes[pane].picture(runs, options), bottom);
        bottom += laterPanes.back().first.height(innerWidth);
    }
    return {{innerWidth, bottom}, [=, index = qt(indexFor(runs, options))](QPainter& painter) {
                chart.paintAt(painter, {-sectionGap, 0});
                for (const auto& [picture, top] : laterPanes) {
                    picture.paint(painter, {0, top, innerWidth, 0}, theme);
                }
                if (!shapes.isEmpty()) {
                    Lettering{theme.text, 12, true}.draw(
                        painter, {innerWidth - shapeWidth, 0, shapeWidth, 21}, "Shape of " + index);
                    shapes.paint(painter,
                                 {innerWidth - shapeWidth, shapeHeadHeight, shapeWidth,
                                  chart.size.height() - shapeHeadHeight},
                                 theme);
                }
            }};
}

} // namespace

Drawing sheetDrawing(std::span<const results::Run> runs, const FigureOptions& given,
                     const Theme& plainTheme, const results::ChartEdits& edits) {
    const FigureOptions options = EditedView(runs, given, edits).options();
    const Theme theme = themeFor(runs, plainTheme);
    const SummaryPicture summary(runs, options);
    std::vector<Drawing> parts{
        textDrawing(titleOf(runs, edits), {theme.text, 22, true}, innerWidth),
        textDrawing(subtitleOf(runs), {theme.mutedText, 12}, innerWidth),
        textDrawing(tuningLines(runs), {theme.text, 14, true}, innerWidth),
        {{innerWidth, summary.height()},
         [=](QPainter& painter) {
             summary.paint(painter, {0, 0, innerWidth, summary.height()}, theme);
         }},
        textDrawing(joined(results::findings(runs, options.phase),
                           runs.size() > 1 || runs.front().isSweep() ? "\n" : " "),
                    {theme.text, 13}, innerWidth),
        bodyOf(runs, options, theme, edits),
        textDrawing(qt(edits.caption), {theme.text, 13}, innerWidth),
        {{innerWidth, 1},
         [=](QPainter& painter) { painter.fillRect(QRectF(0, 0, innerWidth, 1), theme.border); }},
        textDrawing(footerOf(runs), {theme.mutedText, 11}, innerWidth)};
    std::erase_if(parts, [](const Drawing& part) { return part.size.height() == 0; });
    QSizeF size(sheetWidth, 2 * sheetMargin - sectionGap);
    for (const Drawing& part : parts) {
        size.rheight() += std::round(part.size.height()) + sectionGap;
    }
    return {size, [=](QPainter& painter) {
                painter.fillRect(QRectF({0, 0}, size), theme.background);
                double top = sheetMargin;
                for (const Drawing& part : parts) {
                    part.paintAt(painter, {sheetMargin, top});
                    top += std::round(part.size.height()) + sectionGap;
                }
            }};
}

} // namespace fernbench::charts
