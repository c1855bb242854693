// What the summary's picture says.
#include "charts/views/summary_picture.h"
#include "charts/views/tuning/tuning_options.h"
#include "charts/views/verdict_marks.h"
#include "charts/views/view.h"
#include "harness/results/analysis/baseline.h"
#include "harness/results/analysis/evidence.h"
#include "harness/results/analysis/replay_words.h"
#include "harness/results/analysis/verdicts.h"
#include "harness/results/tables/figure_tables.h"

#include <fmt/format.h>

#include <algorithm>

namespace fernbench::charts {
namespace {

/// Why its figures are not those of a finished trial that can be trusted.
std::string tagOf(const results::Variant& variant, std::string_view phase) {
    const auto finished =
        std::ranges::count(variant.entries, results::State::Finished,
                           [](const results::Entry& entry) { return entry.trial->summary.state; });
    if (std::string why = whyInDoubt(variant, phase); finished > 0 && !why.empty()) {
        return why;
    }
    if (finished > 0 && finished < std::ssize(variant.entries)) {
        return fmt::format("{} of {}", finished, variant.entries.size());
    }
    const results::State state = variant.first().state;
    return state == results::State::Finished || state == results::State::Running
               ? ""
               : std::string(nameOf(state));
}

std::string detailOf(const results::TrialSummary& trial) {
    if (!trial.variation.empty()) {
        return {};
    }
    return trial.subjects.empty() ? trial.version : results::describe(trial.subjects);
}

QString verdictWords(const results::Judgement& judgement, bool isBrief) {
    if (judgement.verdict != results::Verdict::Fails) {
        return judgement.verdict == results::Verdict::Passes ? "passes" : "unknown";
    }
    const std::size_t failed =
        std::ranges::max(judgement.checks, {}, &results::Judgement::Check::failedRepeats)
            .failedRepeats;
    const QString figures = qt(judgement.figuresWith(results::Verdict::Fails));
    if (isBrief) {
        return figures.count(',') > 1 ? "fails" : figures;
    }
    return "fails " + figures +
           (failed < judgement.repeats ? qt(fmt::format(" in {} of {}", failed, judgement.repeats))
                                       : "");
}

} // namespace

SummaryPicture::SummaryPicture(std::span<const results::Run> runs, const FigureOptions& options)
    : hasSolidLines_(isInRows(runs, options)),
      isOfSelection_(options.range && descriptorOf(viewFor(runs, options)).followsCourse) {
    const results::TextTable table =
        isOfSelection_ ? selectionTable(runs, options.phase, axisFor(runs, options), *options.range)
                       : summaryTable(runs, options.phase);
    caption_ = qt(table.heads.front());
    for (std::size_t column = 1; column < table.heads.size(); ++column) {
        columns_.push_back({qt(table.heads[column]), qt(table.helps[column])});
    }
    const std::vector<results::Variant> variants = variantsOf(runs);
    for (const results::Variant& variant : variants) {
        const std::vector<std::string>& row = table.rows[lines_.size()];
        Line& line =
            lines_.emplace_back(Line{.identity = identityOf(variant.entries.front()),
                                     .label = qt(variant.label()),
                                     .tag = qt(tagOf(variant, options.phase)),
                                     .detail = qt(detailOf(variant.first())),
                                     .isHidden = options.hidden.contains(variant.label())});
        std::transform(row.begin() + 1, row.end(), std::back_inserter(line.cells),
                       [](const std::string& cell) { return Cell{qt(cell), qt(cell)}; });
    }
    if (!isOfSelection_) {
        nameColumns(runs, options.phase);
        addDifferences(variants, options.phase);
        addVerdicts(variants, limitsOn(runs, options.phase));
    }
    for (Column& column : columns_) {
        column.help = qt(inWordsOf(runs, options.phase, column.help.toStdString()));
    }
}

void SummaryPicture::nameColumns(std::span<const results::Run> runs, std::string_view phase) {
    using enum results::Outcome;
    const std::vector<results::Variant> variants = variantsOf(runs);
    const bool isPaced = std::ranges::all_of(
        variants, [&](const results::Variant& variant) { return offeredRate(variant, phase) > 0; });
    std::vector<results::Outcome> spare =
        isPaced ? std::vector{Recovery, Slowest, Disk, Compression, DrainedRate, Rows}
                : std::vector{Recovery, DrainedRate, Compression, Disk, Slowest, Rows};
    std::optional<results::Outcome> goal;
    if (isTuning(runs)) {
        goal = outcomeOf(runs.front().summary.tuning->goal.figure);
        spare = {Recovery, Stalled, Slowest};
        std::erase(spare, *goal);
    }
    const std::vector<results::Outcome> outcomes = summaryOutcomes(runs, phase);
    strongColumn_ = outcomes.front() == Rows ? 1 : 0;
    auto outcome = outcomes.begin();
    for (Column& column : columns_) {
        if (outcome != outcomes.end() && column.help == qt(infoOf(*outcome).help)) {
            const auto place = std::ranges::find(spare, *outcome);
            column.spareRank =
                place == spare.end() ? 0 : 1 + static_cast<int>(place - spare.begin());
            if (*outcome == goal) { // It stays as long as a limit does.
                column.isLimited = true;
                strongColumn_ = static_cast<std::size_t>(&column - columns_.data());
            }
            column.outcome = *outcome++;
        } else {
            column.spareRank = 1;
        }
    }
}

void SummaryPicture::addDifferences(const std::vector<results::Variant>& variants,
                                    std::string_view phase) {
    const std::optional<std::size_t> baseline = baselineAmong(variants);
    for (std::size_t i = 0; baseline && i < lines_.size(); ++i) {
        Line& line = lines_[i];
        if (i == *baseline) {
            line.tag = line.tag.isEmpty() ? "baseline" : "baseline, " + line.tag;
            continue;
        }
        line.changes = qt(describe(settingChanges(variants[i], variants[*baseline])));
        for (std::size_t column = 0; column < columns_.size(); ++column) {
            const std::optional<results::Outcome> outcome = columns_[column].outcome;
            const results::Difference difference =
                outcome ? differenceOf(variants[i], variants[*baseline], *outcome, phase)
                        : results::Difference();
            if (difference.text.empty()) {
                continue;
            }
            Cell& cell = line.cells[column];
            cell.help = cell.full + ": " + qt(difference.text) + " against the baseline" +
                        (difference.isWithinSpread ? ", within the spread of the repeats" : "");
            cell.brief = (difference.isWithinSpread ? "≈" : "") + qt(difference.text);
            cell.full += " (" + cell.brief + ")";
            if (difference.isWithinSpread) {
                note_ = "≈ marks a difference that is within the spread of the repeats.";
            }
        }
    }
}

void SummaryPicture::addVerdicts(const std::vector<results::Variant>& variants,
                                 const std::vector<results::Limit>& limits) {
    if (limits.empty()) {
        return;
    }
    const auto columnOf = [&](const results::Limit& limit) {
        return std::ranges::find(columns_, outcomeOf(limit.figure), &Column::outcome);
    };
    for (const results::Limit& limit : limits) {
        const QString words = qt(describe(limit));
        columnOf(limit)->head += words.mid(words.indexOf(' '));
        columnOf(limit)->spareRank = 0;
        columnOf(limit)->isLimited = true;
    }
    for (std::size_t i = 0; i < lines_.size(); ++i) {
        const results::Judgement judgement = judge(variants[i], limits);
        for (const results::Judgement::Check& check : judgement.checks) {
            Cell& cell = lines_[i].cells[columnOf(check.limit) - columns_.begin()];
            if (check.verdict == results::Verdict::Fails) {
                cell.verdict = check.verdict;
                cell.full.prepend(signOf(check.verdict) + " ");
                cell.brief =
                    cell.full.section(" (", 0, 0); // The figure failed, and not its difference.
            }
        }
        const QString sign = signOf(judgement.verdict) + " ";
        lines_[i].cells.push_back({sign + verdictWords(judgement, false),
                                   sign + verdictWords(judgement, true), qt(judgement.account()),
                                   judgement.verdict});
    }
    columns_.push_back({"Limits", "Whether each repeat meets " + qt(describe(limits))});
}

QString SummaryPicture::text() const {
    QStringList sentences{caption_};
    for (const Line& line : lines_) {
        QStringList parts;
        for (const Column& column : columns_) {
            parts += column.head + " " + line.cells[parts.size()].full;
        }
        parts << line.tag << line.changes;
        parts.removeAll("");
        sentences += line.label + ": " + parts.join(", ") + ".";
    }
    return (sentences.join("\n") + "\n" + note_).trimmed();
}

} // namespace fernbench::charts
