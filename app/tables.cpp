#include "app/tables.h"

#include "engine/base/text.h"
#include "harness/results/analysis/findings.h"
#include "harness/results/analysis/notes.h"
#include "harness/results/tables/figure_tables.h"
#include "harness/results/tables/phase_tables.h"
#include "harness/results/tables/setup_tables.h"
#include "harness/targets/api/target.h"
#include "harness/workload/profile.h"
#include "harness/workload/profile_source.h"

namespace fernbench::app {
namespace {

using results::Unit;
using Line = std::vector<std::string>;

/// Columns from `firstNumeric` on are aligned to the right.
std::string aligned(const std::vector<Line>& lines, std::size_t firstNumeric = SIZE_MAX) {
    const auto widthOf = [](const std::string& text) {
        return utf8Length(text).value_or(text.size());
    };
    std::vector<std::size_t> widths;
    for (const Line& line : lines) {
        widths.resize(std::max(widths.size(), line.size()));
        for (std::size_t i = 0; i < line.size(); ++i) {
            widths[i] = std::max(widths[i], widthOf(line[i]));
        }
    }
    std::string out;
    for (const Line& line : lines) {
        std::string text;
        for (std::size_t i = 0; i < line.size(); ++i) {
            const std::string padding(widths[i] - widthOf(line[i]), ' ');
            text += (i >= firstNumeric ? padding + line[i] : line[i] + padding) + "   ";
        }
        out += text.substr(0, text.find_last_not_of(' ') + 1) + "\n";
    }
    return out;
}

std::string wrapped(const std::string& paragraph) {
    constexpr std::size_t width = 80;
    std::string out;
    std::size_t used = 0;
    for (const std::string& word : split(paragraph, ' ')) {
        const bool fits = used + 1 + word.size() <= width;
        out += (used == 0 ? "" : (fits ? " " : "\n")) + word;
        used = (fits && used > 0 ? used + 1 : 0) + word.size();
    }
    return out + "\n";
}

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
    addLine("  Checkpoints", figureOf(&results::PhaseSummary::checkpoints, Unit::Exact));
    addLine("  Written", figureOf(&results::PhaseSummary::writtenBytes, Unit::Bytes));
    addLine("  Peak memory", [](const results::Entry& entry) {
        return formatFigure(entry.trial->summary.peakMemoryBytes, Unit::Bytes);
    });
    return aligned(lines, 1) + "\n";
}

} // namespace

std::string runTable(const results::Run& run) {
    const std::span runs(&run, 1);
    results::TextTable summary = results::summaryTable(runs, "");
    summary.heads.front().clear();
    std::string out = fmt::format("\nRun {}: {}, {}\n\n", run.summary.id, run.summary.profile,
                                  nameOf(run.summary.state));
    out += run.isSweep() ? textOf(summary) + textOf(results::trialTable(runs, ""))
                         : mainPhaseText(runs);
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
    for (const std::string& note : results::notesOf(runs)) {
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

Result<std::string> profileTable() {
    std::vector<Line> lines;
    for (const workload::ProfileSource& source : workload::shippedProfiles()) {
        std::string title = FB_TRY(workload::readProfile(source.text, source.name)).title;
        lines.push_back({source.name, std::move(title)});
    }
    return aligned(lines);
}

Result<std::string> loadSummary(const workload::ProfileSource& source) {
    const workload::Profile profile = FB_TRY(workload::readProfile(source.text, source.name));
    std::vector<std::string> columns;
    for (const schema::Column& column : profile.tables.front().columns) {
        columns.push_back(column.name + " " + column.type.toSql());
    }
    std::string out = wrapped(profile.title + ".") + wrapped("Columns: " + join(columns, ", "));
    for (const std::string& note : profile.notes) {
        out += wrapped(note);
    }
    return out;
}

std::string targetTable() {
    std::vector<Line> lines;
    for (const targets::TargetInfo& target : targets::allTargets()) {
        lines.push_back({target.name, target.title});
    }
    lines.push_back({"engine:NAME", "Any other engine that the server has"});
    return aligned(lines);
}

std::string settingsTable() {
    std::string out;
    for (const workload::SettingInfo& info : workload::settingTable()) {
        out += fmt::format("{} = {}   ({}{})\n    {}\n", info.name, info.defaultValue,
                           info.describeRange(), info.isLive ? "; can change during a run" : "",
                           info.help);
    }
    return out + "server.VARIABLE\n    Any variable of the private server, such as "
                 "server.innodb_doublewrite=0.\n";
}

std::string serverTable(const std::map<std::string, targets::ServerAddress>& servers) {
    std::vector<Line> lines;
    lines.reserve(servers.size());
    for (const auto& [name, address] : servers) {
        lines.push_back({name, address.url()});
    }
    return lines.empty() ? "No server is saved. 'fernbench servers mysql://user@host --save NAME' "
                           "saves one.\n"
                         : aligned(lines);
}

} // namespace fernbench::app
