#include "app/tables.h"

#include "engine/base/text.h"
#include "harness/results/comparison.h"
#include "harness/results/text_table.h"
#include "harness/targets/target.h"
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

} // namespace

std::string runTable(const results::Run& run) {
    const results::RunSummary& summary = run.summary;
    const std::vector<results::Entry> entries = results::entriesOf({&run, 1});
    std::vector<Line> lines;
    const auto addLine = [&](std::string title, const std::string& phaseName, const auto& textOf) {
        Line& line = lines.emplace_back(Line{std::move(title)});
        for (const results::Entry& entry : entries) {
            const results::PhaseSummary* phase = entry.phase(phaseName);
            line.push_back(phase != nullptr ? textOf(*phase, entry)
                                            : formatFigure(results::absent, Unit::Count));
        }
    };
    Line& heading = lines.emplace_back(Line{summary.phases[summary.mainPhase].name});
    for (const results::Entry& entry : entries) {
        heading.push_back(entry.label);
    }
    for (const results::Outcome& outcome : results::outcomes({&run, 1}, "")) {
        addLine(fmt::format("  {}", outcome.title), "",
                [&](const auto& phase, const auto&) { return outcome.text(phase); });
    }
    if (!results::isOneOff({&run, 1}, "")) {
        addLine("  Time", "", [](const auto& phase, const auto&) {
            return formatFigure(phase.seconds, Unit::Seconds);
        });
    }
    addLine("  Checkpoints", "", [](const auto& phase, const auto&) {
        return results::formatExactly(phase.checkpoints);
    });
    addLine("  Written", "", [](const auto& phase, const auto&) {
        return formatFigure(phase.writtenBytes, Unit::Bytes);
    });
    addLine("  Peak memory", "", [](const auto&, const auto& entry) {
        return formatFigure(entry.trial->summary.peakMemoryBytes, Unit::Bytes);
    });
    std::string out = fmt::format("\nRun {}: {}, {}\n\n{}\n", summary.id, summary.profile,
                                  nameOf(summary.state), aligned(lines, 1));
    for (results::TextTable& table : results::tablesOf({&run, 1})) {
        if (table.rows.size() == 1 && table.title == "Phases") {
            continue;
        }
        out += table.title + "\n";
        if (!table.rows.empty()) {
            table.rows.insert(table.rows.begin(), table.heads);
            for (Line& row : table.rows) {
                row.front().insert(0, "  ");
            }
            out += aligned(table.rows, table.wordColumns);
        }
        out += (table.note.empty() ? "" : wrapped(table.note)) + "\n";
    }
    for (const std::string& finding : results::findings(run, "")) {
        out += finding + "\n";
    }
    for (const std::string& note : results::notesOf({&run, 1})) {
        out += "\n" + wrapped(note);
    }
    return out;
}

std::string historyTable(std::span<const results::Run> runs) {
    if (runs.empty()) {
        return "No runs yet.\n";
    }
    std::vector<Line> lines{{"Run", "Started", "Profile", "Status", "Contents", "Rows/s"}};
    for (const results::Run& run : runs) {
        std::vector<std::string> rates;
        for (const results::Trial& trial : run.trials) {
            if (const results::PhaseSummary* main = trial.phase(run.summary.mainPhase)) {
                rates.push_back(trial.summary.target + " " +
                                (main->isOneOff
                                     ? formatFigure(main->seconds, Unit::Seconds)
                                     : formatFigure(main->rowsPerSecond(), Unit::Count)));
            }
        }
        const results::Contents contents = run.summary.contents;
        lines.push_back({std::to_string(run.summary.id),
                         results::formatMoment(run.summary.startedAt), run.summary.profile,
                         std::string(nameOf(run.summary.state)),
                         contents == results::Contents::NotCompared
                             ? "–"
                             : (contents == results::Contents::Equal ? "equal" : "different"),
                         join(rates, ", ")});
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
        out += fmt::format("{} = {}   ({})\n    {}\n", info.name, info.defaultValue,
                           info.describeRange(), info.help);
    }
    return out + "server.VARIABLE\n    Any variable of the private server, such as "
                 "server.innodb_doublewrite=0.\n";
}

} // namespace fernbench::app
