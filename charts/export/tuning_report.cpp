#include "charts/export/tuning_report.h"

#include "charts/export/report_writer.h"
#include "engine/base/text.h"
#include "harness/results/analysis/notes.h"
#include "harness/results/analysis/tuning_answer.h"
#include "harness/results/analysis/tuning_rounds.h"
#include "harness/results/tables/tuning_tables.h"

#include <fmt/format.h>

#include <algorithm>

namespace fernbench::charts {

namespace {

using TextKind = Report::Text::Kind;

/// Whether it means the same to a shell and in an option file, without quotes.
bool canBePasted(std::string_view word) {
    return !word.empty() && std::ranges::all_of(word, [](char c) {
        return isLetter(c) || isDigit(c) ||
               std::string_view("_-./:,%+").find(c) != std::string_view::npos;
    });
}

/// In the server's own names. Empty unless each change has one.
std::string optionLinesOf(const results::Run& run, const results::TargetTuning& target) {
    constexpr std::string_view ofServer = "server.";
    std::string lines = "[mysqld]";
    for (const results::SettingChange& change : target.changes) {
        const bool isVariable = change.setting.starts_with(ofServer);
        const std::string name = isVariable ? change.setting.substr(ofServer.size())
                                            : serverVariableOf(run, target, change.setting);
        const std::string value =
            isVariable ? change.to
                       : serverValueOf(run, roundsOf(run, target).finalist, change.setting);
        if (!canBePasted(name) || !canBePasted(value)) {
            return {};
        }
        lines += fmt::format("\n{} = {}", name, value);
    }
    return lines;
}

std::string setOptionsOf(const results::TargetTuning& target) {
    std::vector<std::string> options;
    for (const results::SettingChange& change : target.changes) {
        if (!canBePasted(change.setting) || !canBePasted(change.to)) {
            return {};
        }
        options.push_back(fmt::format("--set {}={}", change.setting, change.to));
    }
    return join(options, " ");
}

class TuningReportBuilder {
public:
    TuningReportBuilder(const results::Run& run, const FigureOptions& options, const Theme& theme,
                        const results::ChartEdits& edits)
        : run_(run), tuning_(*run.summary.tuning), options_{.axis = options.axis,
                                                            .logarithmic = options.logarithmic,
                                                            .inRows = false,
                                                            .against = options.against},
          writer_({&run, 1}, theme, edits) {}

    Report build() && {
        addAnswer();
        for (const results::TargetTuning& target : tuning_.targets) {
            if (tuning_.targets.size() > 1 && !trialsOf(run_, target).empty()) {
                writer_.add(TextKind::Heading, target.title);
            }
            addCourse(target);
            addSearch(target);
        }
        addMethod();
        writer_.add(searchTable(run_));
        return std::move(writer_).finish();
    }

private:
    void addCommand(const std::string& lead, const std::string& command) {
        writer_.add(TextKind::Aside, command.empty() ? "" : lead);
        writer_.add(TextKind::Command, command);
    }

    void addAnswer() {
        writer_.add(TextKind::Heading, "The question");
        writer_.add(TextKind::Body, questionOf(tuning_) + ".");
        writer_.addOpening();
        writer_.add(TextKind::Heading, "The answer");
        for (const std::string& finding : tuningFindings(run_)) {
            writer_.add(TextKind::Body, finding);
        }
        for (const results::TargetTuning& target : tuning_.targets) {
            if (target.verdict == results::TargetTuning::Verdict::Improved &&
                !target.changes.empty()) {
                addCommand(fmt::format("{}, for my.cnf; “fernbench export {} --target {} --out "
                                       "tuned.cnf” adds the baseline's other tuning options:",
                                       target.title, run_.summary.id, target.target),
                           optionLinesOf(run_, target));
                addCommand(target.title + ", as options of Fernbench:", setOptionsOf(target));
            }
        }
        for (results::TextTable& table : tuningTables(run_)) {
            writer_.add(std::move(table));
        }
    }

    void addChart(const results::TargetTuning& target, const std::string& title, View view,
                  FigureOptions options) {
        options.view = view;
        options.target = target.target;
        writer_.add({{}, qt(title), "", std::move(options)});
    }

    void addCourse(const results::TargetTuning& target) {
        const std::span runs(&run_, 1);
        FigureOptions options = options_;
        for (const results::Variant& variant : variantsOf(runs)) {
            if (variant.first().target != target.target) {
                options.hidden.insert(variant.label());
            }
        }
        const std::vector<results::Variant> shown = shownVariants(runs, options);
        if (shown.empty() || results::isOneOff(runs, "")) {
            return;
        }
        std::string title = "The baseline";
        if (shown.size() > 1) {
            title = target.verdict == results::TargetTuning::Verdict::Improved
                        ? "Before and after"
                        : "The baseline and its best rival";
        }
        addChart(target, title, View::Course, options);
    }

    void addSearch(const results::TargetTuning& target) {
        if (triedCount(run_, target) == 0) {
            return;
        }
        addChart(target, "The search", View::Search, options_);
        addChart(target, "Which settings matter", View::Settings, options_);
    }

    void addMethod() {
        writer_.add(TextKind::Heading, "How it was measured");
        for (const std::string& note : results::notesOf({&run_, 1})) {
            writer_.add(TextKind::Body, note);
        }
        for (const results::TargetTuning& target : tuning_.targets) {
            addCommand(target.title + ", to run the baseline's rounds by hand:",
                       target.baselineCommand);
            addCommand(target.title + ", to run the finalist's:",
                       target.changes.empty() ? "" : target.finalistCommand);
            addCommand(target.title + ", to serve a store with the answer's settings:",
                       target.serveCommand);
        }
        addCommand("To repeat the whole search:", run_.summary.command);
        writer_.addSetup();
    }

    const results::Run& run_;
    const results::Tuning& tuning_;
    FigureOptions options_;
    ReportWriter writer_;
};

} // namespace

Report tuningReport(const results::Run& run, const FigureOptions& options, const Theme& theme,
                    const results::ChartEdits& edits) {
    if (run.openedTrial) { // It would take the answer's place.
        const auto closed = std::make_shared<results::Run>(run);
        closed->openedTrial.reset();
        Report report = tuningReport(*closed, options, theme, edits);
        report.ownRun = closed;
        return report;
    }
    return TuningReportBuilder(run, options, theme, edits).build();
}

} // namespace fernbench::charts
