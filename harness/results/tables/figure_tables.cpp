#include "harness/results/tables/figure_tables.h"

#include "engine/base/text.h"
#include "harness/results/analysis/evidence.h"
#include "harness/results/analysis/outcomes.h"
#include "harness/results/analysis/replay_words.h"
#include "harness/results/analysis/stall_list.h"
#include "harness/results/analysis/verdicts.h"

#include <fmt/format.h>

#include <algorithm>

namespace fernbench::results {

namespace {

void addColumn(TextTable& table, std::string_view title, std::string_view help) {
    table.heads.emplace_back(title);
    table.helps.emplace_back(help);
}

/// After a label: why its figures are not to be judged by, if that is so.
std::string warningFor(const Variant& variant, std::string_view phase) {
    const std::string why = whyInDoubt(variant, phase);
    return why.empty() ? "" : " (" + why + ")";
}

/// What the repeats did within a selection.
struct Selected {
    double repeats = 0;
    double rows = 0;
    double seconds = 0;
    double leastRate = absent;
    double slowestMs = absent;
    double stalledSeconds = 0;
    double checkpoints = absent;

    void add(const Trial& trial, std::size_t phase, Axis axis, Stretch range) {
        const PhaseSeries series(trial, phase, axis);
        const PhaseSummary& summary = *trial.phase(phase);
        const Stretch time{series.secondsAt(range.start),
                           std::min(series.secondsAt(range.end), summary.start + summary.seconds)};
        if (time.length() <= 0) {
            return;
        }
        const PhaseSeries done(trial, phase, Axis::Rows);
        ++repeats;
        rows += done.position(time.end) - done.position(time.start);
        seconds += time.length();
        for (auto sample =
                 std::ranges::upper_bound(series.samples(), time.start, {}, &Sample::seconds);
             sample != series.samples().end() && sample->seconds <= time.end; ++sample) {
            leastRate = std::fmin(leastRate, sample->readings[Metric::RowsPerSecond]);
            slowestMs = std::fmax(slowestMs, sample->readings[Metric::LatencyMax]);
        }
        checkpoints = isKnown(summary.checkpoints) ? std::fmax(checkpoints, 0) : checkpoints;
        for (const Span& span : trial.spans) {
            if (span.kind == Span::Kind::Stall) {
                stalledSeconds +=
                    std::max(0.0, std::min(span.end, time.end) - std::max(span.start, time.start));
            } else if (!(span.end <= time.start) && span.start < time.end) {
                ++checkpoints;
            }
        }
    }
};

} // namespace

TextTable summaryTable(std::span<const Run> runs, std::string_view phase) {
    const std::vector<Variant> variants = variantsOf(runs);
    const std::vector<Outcome> outcomes = summaryOutcomes(runs, phase);
    const bool hasRepeats = std::ranges::any_of(
        variants, [](const Variant& variant) { return variant.entries.size() > 1; });
    const bool isOfTuner = outcomes.front() == Outcome::DrainedRate;
    const auto isSpreadShown = [&](Outcome outcome) {
        return hasRepeats && (outcome == Outcome::Rate || outcome == Outcome::Time ||
                              (isOfTuner && outcome == Outcome::DrainedRate));
    };
    TextTable table{.title = "Summary"};
    addColumn(table,
              runs.size() == 1
                  ? fmt::format("#{} {}", runs.front().summary.id, runs.front().summary.profile)
                  : "",
              "");
    for (const Outcome outcome : outcomes) {
        addColumn(table,
                  isOfTuner && outcome == Outcome::DrainedRate
                      ? "Throughput"
                      : inWordsOf(runs, phase, infoOf(outcome).title),
                  infoOf(outcome).help);
        if (isSpreadShown(outcome)) {
            addColumn(table, "Spread", "Half the range of the repeats, as a share of their median");
        }
    }
    for (const Variant& variant : variants) {
        std::vector<std::string>& row =
            table.rows.emplace_back(1, variant.label() + warningFor(variant, phase));
        for (const Outcome outcome : outcomes) {
            const Spread spread = spreadOf(variant, outcome, phase);
            row.push_back(formatFigure(spread.centre, infoOf(outcome).unit));
            if (isSpreadShown(outcome)) {
                row.push_back(
                    spread.values.size() > 1 && spread.centre > 0
                        ? fmt::format("±{:.1f}%", 50 * (spread.most - spread.least) / spread.centre)
                        : "–");
            }
        }
    }
    table.note =
        hasRepeats
            ? "Medians of the repeats that finished; latencies are from their merged histograms. "
              "The spread is half their range."
            : "";
    if (hasRepeats && std::ranges::any_of(entriesOf(runs), [&](const Entry& entry) {
            return wasDisturbed(entry, phase);
        })) {
        table.note += " Repeats on a busy machine count only where there are no others.";
    }
    if (hasRepeats &&
        std::ranges::any_of(runs, [](const Run& run) { return run.summary.tuning.has_value(); })) {
        table.note += " A tuning run's rounds all count, and have the figures of its answer.";
    }
    return table;
}

TextTable selectionTable(std::span<const Run> runs, std::string_view phase, Axis axis,
                         Stretch range) {
    const auto place = [&](double position) {
        return axis == Axis::Rows ? formatExactly(position)
                                  : formatElapsed(position, range.length() / 50, range.end >= 600);
    };
    TextTable table{.title = "Selection"};
    addColumn(table,
              fmt::format("From {} to {}{}{}", place(range.start), place(range.end),
                          axis == Axis::Rows ? " rows" : "",
                          entriesOf(runs).size() > variantsOf(runs).size() ? ", mean of the repeats"
                                                                           : ""),
              "");
    addColumn(table, inWordsOf(runs, phase, "Rows"),
              "Done in the selection; with repeats, their mean");
    addColumn(table, inWordsOf(runs, phase, "Rows/s"), "Over the selection");
    addColumn(table, "Lowest", "The rate of the slowest sample of any repeat");
    addColumn(table, "Slowest", "The longest transaction of any repeat");
    addColumn(table, "Stalled", "Within the selection; with repeats, their mean");
    addColumn(table, "Checkpoints", "Under way in the selection; with repeats, their mean");
    for (const Variant& variant : variantsOf(runs)) {
        Selected all;
        for (const Entry& entry : variant.entries) {
            if (entry.phase(phase) != nullptr) {
                all.add(*entry.trial, *entry.findPhase(phase), axis, range);
            }
        }
        table.rows.push_back({variant.label(), formatExactly(all.rows / all.repeats),
                              formatFigure(all.rows / all.seconds, Unit::Count),
                              formatFigure(all.leastRate, Unit::Count),
                              formatFigure(all.slowestMs, Unit::Milliseconds),
                              formatFigure(all.stalledSeconds / all.repeats, Unit::Seconds),
                              formatFigure(all.checkpoints / all.repeats, Unit::Count)});
    }
    return table;
}

TextTable trialTable(std::span<const Run> runs, std::string_view phase) {
    std::vector<Outcome> outcomes = sweepOutcomes(runs, phase);
    if (std::ranges::count(outcomes, Outcome::Recovery) > 0) {
        std::erase(outcomes,
                   Outcome::Compression); // It makes room, and hardly varies between repeats.
        outcomes.push_back(Outcome::LogAtKill);
    }
    TextTable table{.title = "Each trial, in the order in which they ran"};
    addColumn(table, "Trial", "");
    for (const Outcome outcome : outcomes) {
        addColumn(table, infoOf(outcome).title, infoOf(outcome).help);
    }
    const std::vector<Limit> limits = limitsOn(runs, phase);
    if (!limits.empty()) {
        addColumn(table, "Limits", "Whether it meets " + describe(limits));
    }
    for (const Entry& entry : entriesOf(runs)) {
        std::vector<std::string>& row =
            table.rows.emplace_back(1, entry.label + warningFor({{entry}}, phase));
        for (const Outcome outcome : outcomes) {
            row.push_back(
                formatFigure(spreadOf({{entry}}, outcome, phase).centre, infoOf(outcome).unit));
        }
        if (!limits.empty()) {
            row.push_back(judge({{entry}}, limits).brief());
        }
    }
    return table;
}

TextTable recoveryTable(std::span<const Run> runs) {
    using enum Outcome;
    constexpr std::array outcomes{Recovery, LogAtKill, ShareOfPeak, RowsChecked};
    TextTable table{.title = "Recovery after a kill"};
    addColumn(table, "", "");
    for (const Outcome outcome : outcomes) {
        addColumn(table, infoOf(outcome).title, infoOf(outcome).help);
    }
    for (const Entry& entry : entriesOf(runs)) {
        if (isKnown(entry.trial->summary.recovery.seconds)) {
            std::vector<std::string>& row = table.rows.emplace_back(1, entry.label);
            for (const Outcome outcome : outcomes) {
                row.push_back(
                    formatFigure(spreadOf({{entry}}, outcome, "").centre, infoOf(outcome).unit));
            }
        }
    }
    return table;
}

TextTable transactionTable(std::span<const Run> runs, std::string_view phase) {
    TextTable table{.title = "Transactions and checkpoints",
                    .heads = {"", "Attempts", "Commits", "Failures", "Unknown", "Checkpoints"},
                    .note = "Sums over the repeats. A transaction that is tried again counts as a "
                            "failure and a new attempt."};
    for (const Variant& variant : variantsOf(runs)) {
        std::array<double, 5> sums{};
        bool isReached = false;
        for (const Entry& entry : variant.entries) {
            if (const PhaseSummary* one = entry.phase(phase);
                one != nullptr && !one->isOneOff && !entry.run->summary.isWatch) {
                isReached = true;
                std::ranges::transform(sums,
                                       std::array{one->attempts, one->commits, one->failures,
                                                  one->unknownOutcomes(), one->checkpoints},
                                       sums.begin(), std::plus());
            }
        }
        if (isReached) {
            std::ranges::transform(sums,
                                   std::back_inserter(table.rows.emplace_back(1, variant.label())),
                                   formatExactly);
        }
    }
    return table;
}

TextTable causeTable(std::span<const Run> runs, std::string_view phase) {
    TextTable table{.title = "Stalls by cause",
                    .heads = {"", "Cause", "Stalls", "Time", "Rows not done"},
                    .wordColumns = 2,
                    .note =
                        "Sums over the repeats, without their warm-ups. The fractal tree times its "
                        "waits. MariaDB and MySQL do not, "
                        "so their cause is a sign of strain that was read during the stall."};
    if (areWatches(runs)) {
        table.note = "A cause is “lock” if all the held-up writers waited for locks, and otherwise "
                     "a sign of strain that was read during the stall.";
    }
    for (const Variant& variant : variantsOf(runs)) {
        std::map<std::string, std::array<double, 3>> byCause;
        for (const auto& [entry, stall] : longestStalls(variant.entries, phase, SIZE_MAX)) {
            std::array<double, 3>& sums = byCause[stall.cause];
            const double afterWarmup = stall.start + stall.seconds - entry.phase(phase)->start -
                                       entry.phase(phase)->warmupSeconds;
            const double share = std::fmin(1, afterWarmup / stall.seconds);
            sums = {sums[0] + 1, sums[1] + share * stall.seconds,
                    sums[2] + share * std::fmax(stall.lostRows, 0)};
        }
        for (const auto& [cause, sums] : byCause) {
            table.rows.push_back({variant.label(), cause, formatExactly(sums[0]),
                                  formatFigure(sums[1], Unit::Seconds),
                                  formatFigure(std::round(sums[2]), Unit::Count)});
        }
    }
    return table;
}

TextTable stallTable(std::span<const Run> runs, std::string_view phase, std::size_t limit) {
    TextTable table{
        .title = "The longest stalls",
        .heads = {"", "Recorded during it", "At", "Length", "Rows not done"},
        .wordColumns = 2,
        .note =
            "Rows not done are those that the rate of the five seconds before would have done."};
    const std::vector<Variant> variants = variantsOf(runs);
    for (const Variant& variant : variants) {
        const std::size_t each = std::max<std::size_t>(limit / variants.size(), 1);
        std::vector<ListedStall> stalls = longestStalls(variant.entries, phase, each);
        stalls.resize(std::min(stalls.size(), each));
        for (const auto& [entry, stall] : stalls) {
            table.rows.push_back({entry.label, stall.account,
                                  formatElapsed(stall.start - entry.phase(phase)->start, 0.1,
                                                entry.phase(phase)->seconds >= 600),
                                  formatFigure(stall.seconds, Unit::Seconds),
                                  formatFigure(std::round(stall.lostRows), Unit::Count)});
        }
    }
    return table;
}

} // namespace fernbench::results
