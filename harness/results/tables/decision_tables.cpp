#include "harness/results/tables/decision_tables.h"

#include "harness/results/analysis/baseline.h"
#include "harness/results/analysis/evidence.h"
#include "harness/results/analysis/replay_words.h"
#include "harness/results/analysis/verdicts.h"

#include <fmt/format.h>

#include <algorithm>

namespace fernbench::results {

namespace {

std::string labelWithDoubt(const Variant& variant, std::string_view phase) {
    const std::string why = whyInDoubt(variant, phase);
    return why.empty() ? variant.label() : fmt::format("{} ({})", variant.label(), why);
}

TextTable limitTable(const std::vector<Variant>& variants, const std::vector<Limit>& limits) {
    TextTable table{.title = "Against the limits", .heads = {"", "Verdict"}, .wordColumns = 2};
    for (const Limit& limit : limits) {
        table.heads.push_back(describe(limit));
    }
    for (const Variant& variant : variants) {
        const Judgement judgement = judge(variant, limits);
        std::vector<std::string>& row =
            table.rows.emplace_back(std::vector{labelWithDoubt(variant, ""), judgement.brief()});
        for (const Judgement::Check& check : judgement.checks) {
            row.push_back((check.verdict == Verdict::Fails ? "✗ " : "") +
                          formatFigure(check.worst, check.limit.figure));
        }
        if (variant.entries.size() > 1) {
            table.note = "Each repeat must meet the limits, so these are the worst of the repeats.";
        }
    }
    return table;
}

TextTable differenceTable(std::span<const Run> runs, const std::vector<Variant>& variants,
                          const Variant& baseline, std::string_view phase) {
    std::vector<Outcome> outcomes = summaryOutcomes(runs, phase);
    std::erase(outcomes, Outcome::Rows);
    TextTable table{.title = "Differences from the baseline", .heads = {""}};
    std::vector<std::string>& first =
        table.rows.emplace_back(1, labelWithDoubt(baseline, phase) + " (baseline)");
    for (const Outcome outcome : outcomes) {
        table.heads.push_back(inWordsOf(runs, phase, infoOf(outcome).title));
        first.push_back(
            formatFigure(spreadOf(baseline, outcome, phase).centre, infoOf(outcome).unit));
    }
    bool hasNoise = false;
    bool hasLoners = baseline.entries.size() == 1;
    bool hasIncomparable = false;
    for (const Variant& variant : variants) {
        if (&variant == &baseline) {
            continue;
        }
        std::vector<std::string>& row = table.rows.emplace_back(1, labelWithDoubt(variant, phase));
        for (const Outcome outcome : outcomes) {
            const Difference difference = differenceOf(variant, baseline, outcome, phase);
            row.push_back((difference.isWithinSpread ? "≈ " : "") +
                          (difference.text.empty() ? "–" : difference.text));
            hasNoise = hasNoise || difference.isWithinSpread;
        }
        hasLoners = hasLoners || variant.entries.size() == 1;
        hasIncomparable = hasIncomparable || !areComparable(variant, baseline);
    }
    table.note = fmt::format(
        "{}{}{}", hasNoise ? "≈ is within the spread of the repeats. " : "",
        hasLoners ? "Without repeats, a difference may be noise. " : "",
        hasIncomparable ? "No difference is given between profiles, or between targets where a "
                          "setting is the subject of the experiment. "
                        : "");
    table.note.resize(table.note.empty() ? 0 : table.note.size() - 1);
    return table;
}

TextTable changeTable(const std::vector<Variant>& variants, const Variant& baseline) {
    TextTable table{.title = "Settings that differ from the baseline",
                    .heads = {"", "Setting", "Baseline", "This trial"},
                    .wordColumns = 4};
    for (const Variant& variant : variants) {
        std::vector<SettingDifference> changes = settingChanges(variant, baseline);
        if (changes.empty() && &variant != &baseline) {
            changes.push_back({"none"});
        }
        for (const SettingDifference& change : changes) {
            table.rows.push_back({&change == changes.data() ? variant.label() : "", change.name,
                                  change.from.empty() ? "–" : change.from,
                                  change.to.empty() ? "–" : change.to});
        }
    }
    return table;
}

} // namespace

std::vector<TextTable> decisionTables(std::span<const Run> runs, std::string_view phase) {
    const std::vector<Variant> variants = variantsOf(runs);
    std::vector<TextTable> tables;
    if (const std::vector<Limit> limits = limitsOn(runs, phase);
        !limits.empty() && !variants.empty()) {
        tables.push_back(limitTable(variants, limits));
    }
    if (const auto baseline = baselineAmong(variants); baseline && variants.size() > 1) {
        tables.push_back(differenceTable(runs, variants, variants[*baseline], phase));
        tables.push_back(changeTable(variants, variants[*baseline]));
    }
    return tables;
}

} // namespace fernbench::results
