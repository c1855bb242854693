#include "harness/results/analysis/class_comparison.h"

#include "engine/base/text.h"
#include "harness/results/analysis/baseline.h"
#include "harness/results/analysis/evidence.h"
#include "harness/results/analysis/overtaking.h"
#include "harness/results/analysis/series.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>
#include <tuple>

namespace fernbench::results {
namespace {

using OperationRepeats = std::vector<const OperationFigures*>;

template <typename Read>
double medianOverRepeats(const OperationRepeats& repeats, Read read) {
    std::vector<double> values;
    for (const OperationFigures* repeat : repeats) {
        if (const double value = read(*repeat); std::isfinite(value)) {
            values.push_back(value);
        }
    }
    return values.empty() ? absent : quantile(std::move(values), 0.5);
}

/// There is at least one. The interval of the median spans those of all.
OperationFigures mergedRepeats(const OperationRepeats& repeats) {
    OperationFigures all = *repeats.front();
    if (repeats.size() == 1) {
        return all;
    }
    for (const OperationFigures* repeat : std::span(repeats).subspan(1)) {
        if (answersDiffer(*repeats.front(), *repeat)) {
            all.whyAnswersMayDiffer = "they differ between repeats";
        }
        all.addCounts(*repeat);
        all.latency.samples += repeat->latency.samples;
        all.latency.max = std::fmax(all.latency.max, repeat->latency.max);
        all.latency.medianLeast = std::fmin(all.latency.medianLeast, repeat->latency.medianLeast);
        all.latency.medianMost = std::fmax(all.latency.medianMost, repeat->latency.medianMost);
    }
    all.perSecond =
        medianOverRepeats(repeats, [](const OperationFigures& one) { return one.perSecond; });
    for (const auto figure : {&OperationLatency::mean, &OperationLatency::median,
                              &OperationLatency::p95, &OperationLatency::p99}) {
        all.latency.*figure = medianOverRepeats(
            repeats, [figure](const OperationFigures& one) { return one.latency.*figure; });
    }
    return all;
}

double shareNotDone(const OperationFigures& figures) {
    return static_cast<double>(figures.errors() + figures.leftOut()) /
           static_cast<double>(figures.count());
}

LatencyChange latencyChangeOf(const OperationFigures& own, const OperationFigures& base) {
    using enum LatencyChange::Verdict;
    LatencyChange change{.speed = base.latency.median / own.latency.median};
    if (!std::isfinite(change.speed) || change.speed <= 0) {
        return {};
    }
    if (std::min(own.latency.samples, base.latency.samples) < LatencyChange::leastSamples) {
        change.verdict = TooFew;
    } else if (change.speed >= LatencyChange::leastRatio &&
               own.latency.medianMost < base.latency.medianLeast) {
        change.verdict = Faster;
        change.isOfLessWork = shareNotDone(own) > shareNotDone(base);
    } else if (1 / change.speed >= LatencyChange::leastRatio &&
               base.latency.medianMost < own.latency.medianLeast) {
        change.verdict = Slower;
        change.isOfLessWork = shareNotDone(base) > shareNotDone(own);
    } else {
        change.verdict = Alike;
    }
    return change;
}

/// Returns how many it drops.
std::size_t keepTellingSides(std::vector<Variant>& variants, std::string_view phase,
                             std::size_t limit) {
    if (variants.size() <= limit) {
        return 0;
    }
    std::vector<std::string> labels;
    if (const std::optional<std::size_t> baseline = baselineAmong(variants)) {
        labels.push_back(variants[*baseline].label());
    }
    for (const Variant& variant : fastestAmong(variants, phase)) {
        addOnce(labels, variant.label());
    }
    for (const Variant& variant : variants) {
        addOnce(labels, variant.label());
    }
    labels.resize(std::min(labels.size(), limit));
    return std::erase_if(variants, [&](const Variant& variant) {
        return std::ranges::count(labels, variant.label()) == 0;
    });
}

/// For each operation, in the order in which they first come up: each side's repeats of it.
std::vector<std::vector<OperationRepeats>> gatheredOperations(const std::vector<Variant>& sides,
                                                              std::string_view phase) {
    std::map<std::tuple<OperationFigures::Kind, std::string_view, std::string_view>, std::size_t>
        places;
    std::vector<std::vector<OperationRepeats>> all;
    for (std::size_t side = 0; side < sides.size(); ++side) {
        for (const Entry& entry : countedRepeats(sides[side], phase)) {
            for (const OperationFigures& one : entry.trial->operationsOf(*entry.findPhase(phase))) {
                const auto [known, isNew] =
                    places.try_emplace({one.kind, one.group, one.name}, all.size());
                if (isNew) {
                    all.emplace_back(sides.size());
                }
                all[known->second][side].push_back(&one);
            }
        }
    }
    return all;
}

ComparedOperation comparedRow(const std::vector<OperationRepeats>& bySide, std::size_t base,
                              const std::vector<bool>& areJudged) {
    const OperationFigures& any =
        *std::ranges::find(bySide, false, &OperationRepeats::empty)->front();
    ComparedOperation row;
    for (const OperationRepeats& repeats : bySide) {
        row.sides.push_back(repeats.empty() ? OperationFigures{any.kind, any.name, any.group}
                                            : mergedRepeats(repeats));
    }
    for (std::size_t side = 0; side < bySide.size(); ++side) {
        LatencyChange& change = row.changes.emplace_back(
            areJudged[side] ? latencyChangeOf(row.sides[side], row.sides[base]) : LatencyChange());
        change.answersDiffer = !bySide[side].empty() && !bySide[base].empty() &&
                               row.sides[side].whyAnswersMayDiffer.empty() &&
                               row.sides[base].whyAnswersMayDiffer.empty() &&
                               answersDiffer(*bySide[side].front(), *bySide[base].front());
    }
    return row;
}

double millisecondsSpentOn(const ComparedOperation& row) {
    double sum = 0;
    for (const OperationFigures& side : row.sides) {
        sum += std::fmax(side.latency.mean * static_cast<double>(side.latency.samples), 0);
    }
    return sum;
}

} // namespace

bool ranOtherStatements(const OperationFigures& a, const OperationFigures& b) {
    return a.count() != b.count() || a.leftOut() != b.leftOut();
}

bool answersDiffer(const OperationFigures& a, const OperationFigures& b) {
    return a.answerDigest && b.answerDigest && a.answerDigest != b.answerDigest &&
           a.whyAnswersMayDiffer.empty() && b.whyAnswersMayDiffer.empty() &&
           !ranOtherStatements(a, b);
}

std::string LatencyChange::brief() const {
    std::vector<std::string> parts;
    if (verdict == Verdict::Faster) {
        parts.push_back(formatFigure(speed, Unit::Ratio) + " faster" +
                        (isOfLessWork ? ", but ran fewer" : ""));
    } else if (verdict == Verdict::Slower) {
        parts.push_back(formatFigure(1 / speed, Unit::Ratio) + " slower" +
                        (isOfLessWork ? ", but ran more" : ""));
    } else if (verdict != Verdict::Unjudged) {
        parts.emplace_back(verdict == Verdict::Alike ? "no clear difference" : "too few to judge");
    }
    if (answersDiffer) {
        parts.emplace_back("answers differ");
    }
    return parts.empty() ? formatFigure(absent, Unit::Ratio) : join(parts, "; ");
}

std::uint64_t ComparedOperation::count() const {
    return std::ranges::max_element(sides, {}, &OperationFigures::count)->count();
}

bool ComparedOperation::answersDiffer() const {
    return std::ranges::any_of(changes, &LatencyChange::answersDiffer);
}

OperationComparison compareOperations(std::vector<Variant> variants, std::string_view phase,
                                      std::size_t sideLimit) {
    std::erase_if(variants, [&](const Variant& variant) {
        return std::ranges::all_of(countedRepeats(variant, phase), [&](const Entry& entry) {
            return entry.trial->operationsOf(*entry.findPhase(phase)).empty();
        });
    });
    const auto storesRows = [](const Variant& variant) { return variant.first().storesRows; };
    if (std::ranges::any_of(variants, storesRows)) {
        std::erase_if(variants, std::not_fn(storesRows));
    }
    OperationComparison all;
    all.leftOff = keepTellingSides(variants, phase, sideLimit);
    all.sides = std::move(variants);
    if (all.sides.empty()) {
        return all;
    }
    all.base = baselineAmong(all.sides).value_or(all.sides.size() - 1);
    const Variant& base = all.sides[all.base];
    std::vector<bool> areJudged(all.sides.size());
    for (std::size_t side = 0; side < all.sides.size(); ++side) {
        areJudged[side] = side != all.base && areComparable(all.sides[side], base) &&
                          whyInDoubt(all.sides[side], phase).empty() &&
                          whyInDoubt(base, phase).empty();
    }
    std::vector<ComparedOperation> rows;
    std::set<std::tuple<bool, double, std::size_t>> order;
    for (const std::vector<OperationRepeats>& bySide : gatheredOperations(all.sides, phase)) {
        const ComparedOperation& row = rows.emplace_back(comparedRow(bySide, all.base, areJudged));
        const bool isClass = row.first().kind == OperationFigures::Kind::Class;
        order.emplace(isClass, isClass ? -millisecondsSpentOn(row) : 0, rows.size() - 1);
    }
    for (const auto& key : order) {
        all.rows.push_back(std::move(rows[std::get<std::size_t>(key)]));
    }
    return all;
}

std::string withoutMiddle(const std::string& text, std::size_t limitBytes) {
    if (text.size() <= limitBytes) {
        return text;
    }
    constexpr std::string_view gap = " … ";
    // The end of a statement, with its table and its conditions, tells more than its start.
    std::size_t headEnd = (limitBytes - gap.size()) * 2 / 5;
    std::size_t tailStart = text.size() - (limitBytes - gap.size() - headEnd);
    constexpr std::size_t wordBytes = 10; // A cut within a word moves so far to a space.
    if (const std::size_t space = text.rfind(' ', headEnd);
        space <= headEnd && headEnd - space < wordBytes) {
        headEnd = space;
    }
    if (const std::size_t space = text.find(' ', tailStart - 1); space < tailStart + wordBytes) {
        tailStart = space + 1;
    }
    while (headEnd > 0 && continuesCharacter(text[headEnd])) {
        --headEnd;
    }
    while (tailStart < text.size() && continuesCharacter(text[tailStart])) {
        ++tailStart;
    }
    return fmt::format("{}{}{}", text.substr(0, headEnd), gap, text.substr(tailStart));
}

} // namespace fernbench::results
