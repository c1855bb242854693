// Sets a run's ratios beside the published ones.
#include "engine/base/text.h"
#include "harness/results/analysis/evidence.h"
#include "harness/results/analysis/offered_rate.h"
#include "harness/results/tables/phase_tables.h"

#include <fmt/format.h>

#include <algorithm>

namespace fernbench::results {

namespace {

using Measure = PublishedFigure::Measure;

std::string spanOf(double least, double most, Unit unit) {
    if (std::isinf(most)) {
        return formatTick(least, unit) + " or more";
    }
    if (least == 0) {
        return formatTick(most, unit) + " or less";
    }
    return least == most ? formatTick(least, unit)
                         : formatTick(least, unit) + " to " + formatTick(most, unit);
}

/// Absent unless the target finished the phase.
double measuredOn(const Run& run, const std::string& target, const PublishedFigure& figure) {
    for (const Entry& entry : entriesOf({&run, 1})) {
        const PhaseSummary* phase = entry.phase(figure.phase);
        const TrialSummary& trial = entry.trial->summary;
        if (!equalIgnoringCase(trial.target, target) || trial.state != State::Finished ||
            phase == nullptr || !phase->whySkipped.empty()) {
            continue;
        }
        if (figure.measure != Measure::Size) {
            return figure.measure == Measure::Rate ? phase->rowsPerSecond() : phase->seconds;
        }
        if (figure.table.empty()) {
            return phase->diskBytes;
        }
        double bytes = 0;
        for (const PartSize& part : phase->sizes) {
            bytes += part.table == figure.table ? part.bytes : 0;
        }
        return bytes > 0 ? bytes : absent;
    }
    return absent;
}

std::string ownRatio(const Run& run, const PublishedFigure& figure, const std::string& first,
                     const std::string& other) {
    if (run.isSweep()) {
        return "not from a sweep";
    }
    if (!figure.conditions.empty()) {
        std::string text = "needs";
        for (const auto& [name, value] : figure.conditions) {
            text += fmt::format(" {}={}", name, value);
        }
        return text;
    }
    const double ours = measuredOn(run, first, figure);
    const double theirs = measuredOn(run, other, figure);
    double leastLogical = absent;
    for (const Entry& entry : entriesOf({&run, 1})) {
        const std::string& target = entry.trial->summary.target;
        if (entry.phase(figure.phase) == nullptr ||
            !(equalIgnoringCase(target, first) || equalIgnoringCase(target, other))) {
            continue;
        }
        if (isSubject({{entry}})) {
            return "not with " + describe(entry.trial->summary.subjects);
        }
        if (figure.measure != Measure::Size && wasEverOffered(entry, figure.phase)) {
            return "not at an offered rate";
        }
        if (isKnown(ours / theirs) && wasDisturbed(entry, figure.phase)) {
            return "busy machine";
        }
        leastLogical = std::fmin(leastLogical, entry.phase(figure.phase)->logicalBytes);
    }
    if (figure.measure == Measure::Size && isKnown(ours / theirs) &&
        isTooSmallToCompare(leastLogical, std::max(ours, theirs))) {
        return "too small to tell";
    }
    const double ratio = ours / theirs;
    return formatFigure(figure.measure == Measure::Rate ? ratio : 1 / ratio, Unit::Ratio);
}

/// The run's targets that have our engine, which a profile's figures for TokuDB stand beside.
std::vector<const TrialSummary*> standInsOf(const Run& run) {
    std::vector<const TrialSummary*> found;
    for (const auto name : {&TrialSummary::target, &TrialSummary::twin}) {
        const auto trial = std::ranges::find_if(run.trials, [&](const Trial& one) {
            return one.summary.*name == PublishedFigure::standsForTokuDb;
        });
        if (trial != run.trials.end()) {
            found.push_back(&trial->summary);
        }
    }
    return found;
}

} // namespace

TextTable publishedTable(const Run& run) {
    const Published& published = run.summary.published;
    TextTable table{
        .title = "Published",
        .heads = {"Figure", "Against", "TokuDB", "That engine", "Published ratio", "This run"},
        .wordColumns = 2};
    const std::vector<const TrialSummary*> standIns = standInsOf(run);
    if (standIns.size() > 1) {
        table.heads.emplace_back("Via SQL");
    }
    for (const PublishedFigure& figure : published.figures) {
        const auto ours = std::ranges::find(figure.values, PublishedFigure::standsForTokuDb,
                                            &PublishedFigure::Value::target);
        const bool isOurs = ours != figure.values.end();
        const PublishedFigure::Value& first = isOurs ? *ours : figure.values.front();
        const Unit unit = std::array{Unit::PerSecond, Unit::Seconds, Unit::Bytes}.at(
            static_cast<std::size_t>(figure.measure));
        for (const PublishedFigure::Value& other : figure.values) {
            if (&other == &first) {
                continue;
            }
            const auto& [over, under] =
                figure.measure == Measure::Rate ? std::tie(first, other) : std::tie(other, first);
            table.rows.push_back(
                {figure.title, other.target, spanOf(first.least, first.most, unit),
                 spanOf(other.least, other.most, unit),
                 spanOf(over.least / under.most, over.most / under.least, Unit::Ratio),
                 ownRatio(run, figure,
                          isOurs && !standIns.empty() ? standIns.front()->target : first.target,
                          other.target)});
            if (standIns.size() > 1) {
                table.rows.back().push_back(
                    isOurs ? ownRatio(run, figure, standIns.back()->target, other.target) : "");
            }
            if (!isOurs) {
                table.heads[2] = first.target;
            }
        }
    }
    std::vector<std::string> sentences;
    if (!table.rows.empty()) {
        sentences.push_back(
            fmt::format("A ratio above 1 means that {} was faster or smaller.",
                        table.heads[2] == "TokuDB" ? "the fractal tree" : table.heads[2]));
    }
    if (!published.summary.empty()) {
        sentences.push_back(published.summary);
    }
    if (!published.source.empty()) {
        sentences.push_back("Source: " + published.source);
    }
    table.note = join(sentences, " ");
    return table;
}

} // namespace fernbench::results
