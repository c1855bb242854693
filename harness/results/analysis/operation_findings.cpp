#include "harness/results/analysis/operation_findings.h"

#include "engine/base/text.h"
#include "harness/results/analysis/class_comparison.h"
#include "harness/results/analysis/evidence.h"
#include "harness/results/analysis/outcomes.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

namespace fernbench::results {
namespace {

constexpr auto errorNames = std::to_array<std::pair<int, std::string_view>>({
    {1031, "not in this engine"}, {1044, "access denied"},    {1048, "NULL not allowed"},
    {1050, "table exists"},       {1054, "unknown column"},   {1055, "not in GROUP BY"},
    {1062, "duplicate key"},      {1064, "syntax"},           {1067, "invalid default"},
    {1071, "key too long"},       {1118, "row too large"},    {1142, "access denied"},
    {1146, "no such table"},      {1193, "unknown variable"}, {1205, "lock wait timeout"},
    {1213, "deadlock"},           {1227, "access denied"},    {1235, "not supported"},
    {1264, "out of range"},       {1267, "mixed collations"}, {1273, "unknown collation"},
    {1292, "incorrect value"},    {1305, "no such function"}, {1317, "interrupted"},
    {1364, "no default value"},   {1365, "division by zero"}, {1366, "incorrect value"},
    {1406, "too long"},           {1451, "foreign key"},      {1452, "foreign key"},
    {1690, "out of range"},
});

/// "7 failed: a (5 times); b (2 times)"
std::string withReasons(std::string_view verb,
                        std::vector<std::pair<std::uint64_t, std::string>> reasons) {
    constexpr std::size_t reasonLimitBytes = 200;
    std::ranges::sort(reasons, std::greater());
    std::uint64_t total = 0;
    std::vector<std::string> parts;
    for (const auto& [count, reason] : reasons) {
        total += count;
        parts.push_back(withoutMiddle(reason, reasonLimitBytes) +
                        (reasons.size() > 1 ? ", " + counted(count, "time") : ""));
    }
    return total == 0 ? ""
                      : fmt::format("{} {}: {}", formatExactly(static_cast<double>(total)), verb,
                                    someOf(std::move(parts)));
}

/// Over a variant's repeats.
struct WorkDone {
    double all = 0;
    double failed = 0;
    double leftOut = 0;

    double shareNotDone() const { return all > 0 ? (failed + leftOut) / all : 0; }

    std::string describe() const {
        if (failed + leftOut == 0) {
            return "ran all " + formatExactly(all);
        }
        return fmt::format("{}{}{} of {}", leftOut > 0 ? "left out " + formatExactly(leftOut) : "",
                           leftOut > 0 && failed > 0 ? " and " : "",
                           failed > 0 ? "failed " + formatExactly(failed) : "", formatExactly(all));
    }
};

WorkDone workDoneBy(const Variant& variant, std::string_view phase) {
    WorkDone work;
    for (const Entry& entry : countedRepeats(variant, phase)) {
        const PhaseSummary& done = *entry.phase(phase);
        work.all += done.rows + done.errors + done.leftOut;
        work.failed += done.errors;
        work.leftOut += done.leftOut;
    }
    return work;
}

/// Empty if no class has enough samples for a p99.
std::string classTailSentence(const OperationComparison& all, std::size_t side) {
    constexpr std::uint64_t leastTailSamples = 1000;
    std::size_t judged = 0;
    std::size_t shorter = 0;
    std::size_t longer = 0;
    for (const ComparedOperation& row : all.rows) {
        const OperationLatency& own = row.sides[side].latency;
        const OperationLatency& base = row.sides[all.base].latency;
        if (row.changes[side].verdict != LatencyChange::Verdict::Unjudged &&
            std::min(own.samples, base.samples) >= leastTailSamples) {
            const double ratio = own.p99 / base.p99;
            ++judged;
            shorter += 1 / ratio >= LatencyChange::leastRatio ? 1 : 0;
            longer += ratio >= LatencyChange::leastRatio ? 1 : 0;
        }
    }
    return judged == 0
               ? ""
               : fmt::format(" Of the {} with {} samples on both sides, its p99 was "
                             "shorter in {} and longer in {}.",
                             counted(judged, "class", "classes"),
                             formatExactly(static_cast<double>(leastTailSamples)), shorter, longer);
}

std::string classFinding(const OperationComparison& all, std::size_t side, std::string_view phase) {
    using enum LatencyChange::Verdict;
    std::map<LatencyChange::Verdict, std::size_t> verdicts;
    std::size_t differing = 0;
    for (const ComparedOperation& row : all.rows) {
        ++verdicts[row.changes[side].verdict];
        differing += row.changes[side].answersDiffer ? 1 : 0;
    }
    const Variant& own = all.sides[side];
    const Variant& base = all.sides[all.base];
    // The finding on their rates has the figures.
    const std::string fewer = unequalWork(own, base, phase);
    const std::string briefly = fewer.empty() ? "" : fewer.substr(0, fewer.find(": it ")) + ".";
    std::string text;
    if (verdicts[Faster] + verdicts[Slower] + verdicts[Alike] > 0) {
        text = fmt::format(
            "Of {}, by the median, {} was faster than {} in {} and slower in {}{}.{}{}",
            counted(all.rows.size(), "class of statement", "classes of statement"), own.label(),
            base.label(), verdicts[Faster], verdicts[Slower],
            verdicts[TooFew] > 0 ? fmt::format("; {} had too few to judge", verdicts[TooFew]) : "",
            classTailSentence(all, side), briefly);
    }
    if (differing > 0 &&
        (all.sides.size() > 2 ||
         own.entries.front().run != base.entries.front().run)) { // Else the run says so.
        text += fmt::format("{}{} and {} answered {} differently.", text.empty() ? "" : " ",
                            own.label(), base.label(), counted(differing, "class", "classes"));
    }
    return text;
}

} // namespace

std::string nameOfError(int number) {
    const auto* found =
        std::ranges::find(errorNames, number, &std::pair<int, std::string_view>::first);
    return found != errorNames.end() ? fmt::format("{} ({})", found->second, number)
                                     : fmt::format("error {}", number);
}

std::string failuresOf(const OperationFigures& figures) {
    std::vector<std::pair<std::uint64_t, std::string>> reasons;
    reasons.reserve(figures.errorsByNumber.size());
    for (const auto& [number, count] : figures.errorsByNumber) {
        reasons.emplace_back(count, nameOfError(number));
    }
    return withReasons("failed", std::move(reasons));
}

std::string omissionsOf(const OperationFigures& figures) {
    std::vector<std::pair<std::uint64_t, std::string>> reasons;
    reasons.reserve(figures.leftOutByReason.size());
    for (const auto& [reason, count] : figures.leftOutByReason) {
        reasons.emplace_back(count, reason);
    }
    return withReasons("left out", std::move(reasons));
}

std::string unequalWork(const Variant& a, const Variant& b, std::string_view phase) {
    const WorkDone ofA = workDoneBy(a, phase);
    const WorkDone ofB = workDoneBy(b, phase);
    if (ofA.shareNotDone() < ofB.shareNotDone()) {
        return unequalWork(b, a, phase);
    }
    if (!(ofA.shareNotDone() > ofB.shareNotDone()) || b.entries.empty()) {
        return {};
    }
    return fmt::format(" {} ran fewer of its {}: it {}, and {} {}.", a.label(),
                       a.entries.front().run->summary.replay ? "statements" : "transactions",
                       ofA.describe(), b.label(), ofB.describe());
}

std::string unequalWork(const std::vector<Variant>& variants, std::string_view phase) {
    if (variants.empty()) {
        return {};
    }
    const auto extremes = std::ranges::minmax_element(variants, {}, [&](const Variant& variant) {
        return workDoneBy(variant, phase).shareNotDone();
    });
    return unequalWork(*extremes.max, *extremes.min, phase);
}

std::vector<std::string> classFindings(const std::vector<Variant>& variants,
                                       std::string_view phase) {
    if (variants.size() < 2 || !variants.front().entries.front().run->summary.replay) {
        return {};
    }
    const OperationComparison all = compareOperations(variants, phase);
    std::vector<std::string> sentences;
    for (std::size_t side = 0; side < all.sides.size(); ++side) {
        if (side != all.base) {
            sentences.push_back(classFinding(all, side, phase));
        }
    }
    return sentences;
}

std::string brokenCondition(const TrialSummary& trial) {
    const auto broken = std::ranges::find(trial.conditions, ConditionResult::Outcome::Broken,
                                          &ConditionResult::outcome);
    return broken == trial.conditions.end()
               ? ""
               : fmt::format("the condition “{}” is broken{}{}", broken->name,
                             broken->detail.empty() ? "" : ": ", broken->detail);
}

std::string conditionFinding(const Run& run) {
    std::vector<std::string> faults;
    std::size_t held = 0;
    std::size_t all = 0;
    for (const Trial& trial : run.trials) {
        const std::vector<ConditionResult>& conditions = trial.summary.conditions;
        all += conditions.size();
        held += static_cast<std::size_t>(std::ranges::count(
            conditions, ConditionResult::Outcome::Held, &ConditionResult::outcome));
        if (const std::string broken = brokenCondition(trial.summary); !broken.empty()) {
            faults.push_back(fmt::format("on {}, {}", labelOf(trial.summary), broken));
        }
    }
    if (!faults.empty()) {
        return fmt::format("The data is inconsistent: {}.", someOf(std::move(faults)));
    }
    if (held == 0) {
        return {};
    }
    return held == all ? "The profile's conditions held."
                       : "The profile's conditions held wherever they were checked.";
}

std::vector<std::string> operationNotes(const Trial& trial) {
    std::vector<std::string> notes;
    for (const auto& [index, list] : trial.operations) {
        const bool isOfTransactions = std::ranges::count(list, OperationFigures::Kind::Operation,
                                                         &OperationFigures::kind) > 0;
        OperationFigures sum;
        for (const OperationFigures& one : list) {
            if (!isOfTransactions || one.kind == OperationFigures::Kind::Operation) {
                sum.addCounts(one);
            }
        }
        std::vector<std::string> parts{failuresOf(sum), omissionsOf(sum)};
        std::erase(parts, "");
        if (!parts.empty() && trial.phase(index) != nullptr) {
            notes.push_back(
                fmt::format("Of {} in “{}”, {}. Those count in no rate and no latency.",
                            counted(sum.count(), isOfTransactions ? "transaction" : "statement"),
                            trial.phase(index)->name, join(parts, ". Also ")));
        }
    }
    return notes;
}

} // namespace fernbench::results
