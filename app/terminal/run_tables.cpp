#include "app/terminal/run_tables.h"

#include "app/terminal/text_layout.h"
#include "engine/base/text.h"
#include "harness/results/analysis/evidence.h"
#include "harness/results/analysis/findings.h"
#include "harness/results/analysis/notes.h"
#include "harness/results/analysis/tuning_answer.h"
#include "harness/results/tables/decision_tables.h"
#include "harness/results/tables/figure_tables.h"
#include "harness/results/tables/operation_tables.h"
#include "harness/results/tables/phase_tables.h"
#include "harness/results/tables/setup_tables.h"
#include "harness/results/tables/tuning_tables.h"

#include <algorithm>

namespace fernbench::app {
namespace {

using results::Unit;

std::string textOf(results::TextTable table) {
    std::string out = table.title + "\n";
    if (!table.rows.empty()) {
        table.rows.insert(table.rows.begin(), table.heads);
        for (Line& row : table.rows) {
            row.front().insert(0, "  ");
        }
        out += aligned(table.rows, table.wordColumns);
    }
    return out + (table.note.empty() ? "" : wrapped(table.note)) + "\n";
}

/// Fingerprints, plans and the heads that name two targets are too long for a line.
std::string operationsText(std::span<const results::Run> runs) {
    constexpr std::size_t cellWidth = 44;
    constexpr std::size_t headWidth = 22;
    std::string out;
    for (results::TextTable& table :
         results::operationTables(runs, {.classes = 20, .plans = 10, .nameBytes = 120})) {
        const std::vector<Line> heads = folded({table.heads}, table.heads.size(), headWidth);
        table.rows = folded(table.rows, table.wordColumns, cellWidth);
        table.rows.insert(table.rows.begin(), heads.begin() + 1, heads.end());
        table.heads = heads.front();
        out += textOf(std::move(table));
    }
    return out;
}

/// A column a trial.
std::string mainPhaseText(std::span<const results::Run> runs) {
    using results::Outcome;
    const results::RunSummary& summary = runs.front().summary;
    const std::vector<results::Entry> entries = results::entriesOf(runs);
    std::vector<Line> lines;
    const auto addLine = [&](const std::string& title, const auto& cellOf) {
        std::ranges::transform(entries, std::back_inserter(lines.emplace_back(1, title)), cellOf);
    };
    addLine(summary.phases[summary.mainPhase].name, &results::Entry::label);
    std::vector<Outcome> outcomes = results::summaryOutcomes(runs, "");
    if (!results::isOneOff(runs, "")) {
        outcomes.push_back(Outcome::Time);
    }
    for (const Outcome outcome : outcomes) {
        addLine(fmt::format("  {}", infoOf(outcome).title), [&](const results::Entry& entry) {
            return formatFigure(spreadOf({{entry}}, outcome, "").centre, infoOf(outcome).unit);
        });
    }
    const auto figureOf = [](double results::PhaseSummary::* figure, Unit unit) {
        return [=](const results::Entry& entry) {
            return formatFigure(
                entry.phase("") != nullptr ? entry.phase("")->*figure : results::absent, unit);
        };
    };
    for (const auto& [title, figure] : {std::pair("  Failed", &results::PhaseSummary::errors),
                                        std::pair("  Left out", &results::PhaseSummary::leftOut)}) {
        if (std::ranges::any_of(entries, [field = figure](const results::Entry& entry) {
                return entry.phase("") != nullptr && entry.phase("")->*field > 0;
            })) {
            addLine(title, figureOf(figure, Unit::Exact));
        }
    }
    addLine("  Checkpoints", figureOf(&results::PhaseSummary::checkpoints, Unit::Exact));
    addLine("  Written", figureOf(&results::PhaseSummary::writtenBytes, Unit::Bytes));
    if (!summary.isWatch) {
        addLine("  Peak memory", [](const results::Entry& entry) {
            return formatFigure(entry.trial->summary.peakMemoryBytes, Unit::Bytes);
        });
    }
    if (std::ranges::any_of(entries,
                            [](const results::Entry& entry) { return wasDisturbed(entry, ""); })) {
        addLine("  Machine", [](const results::Entry& entry) {
            return std::string(wasDisturbed(entry, "") ? "busy" : "");
        });
    }
    return aligned(lines, 1) + "\n";
}

/// The answer comes first, as in a change request. No command is broken over lines.
std::string tuningText(const results::Run& run) {
    using results::Reader;
    const results::Tuning& tuning = *run.summary.tuning;
    std::string out = wrapped("Asked: " + questionOf(tuning) + ".") + "\n";
    for (const std::string& finding : tuningFindings(run, Reader::Terminal)) {
        const std::size_t command = std::min(finding.find(" fernbench tune "), finding.size());
        out += wrapped(finding.substr(0, command)) +
               (command < finding.size() ? " " + finding.substr(command) + "\n\n" : "\n");
    }
    for (const results::TextTable& table : tuningTables(run)) {
        out += textOf(table);
    }
    for (const results::TargetTuning& target : tuning.targets) {
        if (target.verdict == results::TargetTuning::Verdict::Improved &&
            !target.finalistCommand.empty()) {
            out += fmt::format("{}: to check the gain, run before and after\n  {}\n  {}\n\n",
                               target.title, target.baselineCommand, target.finalistCommand);
        }
        if (!target.serveCommand.empty()) {
            out += fmt::format("{}: to serve a store with the answer's settings\n  {}\n\n",
                               target.title, target.serveCommand);
        }
    }
    for (const std::string& note : results::notesOf({&run, 1}, Reader::Terminal)) {
        out += wrapped(note) + "\n";
    }
    return out;
}

} // namespace

std::string runTable(const results::Run& run) {
    std::string out = fmt::format("\nRun {}: {}, {}\n\n", run.summary.id, run.summary.profile,
                                  nameOf(run.summary.state));
    if (run.summary.tuning) {
        return out + tuningText(run);
    }
    const std::span runs(&run, 1);
    results::TextTable summary = results::summaryTable(runs, "");
    summary.heads.front().clear();
    out += run.isSweep() ? textOf(summary) + textOf(results::trialTable(runs, ""))
                         : mainPhaseText(runs);
    for (const results::TextTable& table : results::decisionTables(runs, "")) {
        out += textOf(table);
    }
    out += operationsText(runs);
    for (const results::TextTable& table : results::tablesOf(runs)) {
        out += textOf(table);
    }
    for (const results::TextTable& table :
         {results::causeTable(runs, ""), results::markTable(runs)}) {
        out += table.rows.empty() ? "" : textOf(table);
    }
    for (const std::string& finding : results::findings(runs, "")) {
        out += run.isSweep() ? wrapped(finding) + "\n" : finding + "\n";
    }
    for (const std::string& note : results::notesOf(runs, results::Reader::Terminal)) {
        out += (out.ends_with("\n\n") ? "" : "\n") + wrapped(note);
    }
    return out;
}

std::string historyTable(std::span<const results::Run> runs) {
    if (runs.empty()) {
        return "No runs yet.\n";
    }
    std::vector<Line> lines{{"Run", "Started", "Profile", "Status", "Contents", "Result"}};
    if (std::ranges::any_of(runs,
                            [](const results::Run& run) { return !run.summary.name.empty(); })) {
        lines.front().emplace_back("Name");
    }
    for (const results::Run& run : runs) {
        const results::Contents contents = run.summary.contents;
        lines.push_back({std::to_string(run.summary.id),
                         results::formatMoment(run.summary.startedAt), run.summary.profile,
                         std::string(nameOf(run.summary.state)),
                         contents == results::Contents::NotCompared
                             ? "–"
                             : (contents == results::Contents::Equal ? "equal" : "different"),
                         results::headlineOf(run), run.summary.name});
    }
    return aligned(lines);
}

} // namespace fernbench::app
