#include "charts/export/report.h"

#include "charts/export/report_writer.h"
#include "charts/export/tuning_report.h"
#include "charts/views/shape_picture.h"
#include "charts/views/tuning/tuning_options.h"
#include "engine/base/text.h"
#include "harness/results/analysis/findings.h"
#include "harness/results/analysis/limits.h"
#include "harness/results/analysis/notes.h"
#include "harness/results/analysis/overtaking.h"
#include "harness/results/analysis/replay_words.h"
#include "harness/results/tables/decision_tables.h"
#include "harness/results/tables/figure_tables.h"
#include "harness/results/tables/operation_tables.h"
#include "harness/results/tables/phase_tables.h"
#include "harness/results/tables/setup_tables.h"

#include <algorithm>

namespace fernbench::charts {

namespace {

using Kind = Report::Text::Kind;
using Place = ReportChart::Place;

std::vector<ReportChart> chartsOfViews(std::span<const results::Run> runs, FigureOptions options) {
    std::vector<ReportChart> charts;
    for (std::size_t view = 0; view < allViews().size(); ++view) {
        options.view = static_cast<View>(view);
        if (const auto chartsOf = allViews()[view].reportCharts) {
            for (ReportChart& chart : chartsOf(runs, options)) {
                charts.push_back(std::move(chart));
            }
        }
    }
    return charts;
}

class ReportBuilder : ReportWriter {
public:
    ReportBuilder(std::span<const results::Run> runs, const FigureOptions& options,
                  const Theme& theme, const results::ChartEdits& edits)
        : ReportWriter(runs, theme, edits), runs_(runs),
          options_{.phase = options.phase,
                   .axis = options.axis,
                   .logarithmic = options.logarithmic,
                   .index = options.index,
                   .inRows = false},
          charts_(chartsOfViews(runs, options_)) {}

    Report build() && {
        addSummary();
        const bool isReplay = runs_.front().summary.replay.has_value();
        if (isReplay) { // Its classes are the answer.
            addOperations();
            add(Kind::Heading, "Over time");
        }
        addCharts(Place::Behaviour);
        addCharts(Place::Resources);
        if (!isReplay) {
            addOperations();
        }
        if (!results::isOneOff(runs_, options_.phase) && hasCountedStalls()) {
            addStalls();
        }
        addDetails();
        addMethod();
        return std::move(*this).finish();
    }

private:
    void addCharts(Place place) {
        for (const ReportChart& chart : charts_) {
            if (chart.place == place) {
                add(chart);
            }
        }
    }

    void addSummary() {
        addOpening();
        const std::vector<std::string> differences = results::differences(runs_);
        add(Kind::Body,
            differences.empty() ? "" : "What differs: " + join(differences, "; ") + ".");
        add(Kind::Heading, "Findings");
        for (const results::Run& run : runs_) {
            if (run.summary.state != results::State::Finished) {
                add(Kind::Body, fmt::format("Run {} is marked as {}: {} of its {} trials finished.",
                                            run.summary.id, nameOf(run.summary.state),
                                            std::ranges::count(run.trials, results::State::Finished,
                                                               [](const results::Trial& trial) {
                                                                   return trial.summary.state;
                                                               }),
                                            run.trials.size()));
            }
            if (run.wentWrong()) {
                add(Kind::Body, results::whyFailed(run));
            }
        }
        for (const std::string& finding : results::findings(runs_, options_.phase)) {
            add(Kind::Body, finding);
        }
        if (runs_.size() == 1 && contenders(runs_, options_.phase).size() > 1 &&
            overtakingsIn(runs_, options_.phase).empty() &&
            !results::isOneOff(runs_, options_.phase)) {
            add(Kind::Body, "No overtaking was found.");
        }
        results::TextTable summary = results::summaryTable(runs_, options_.phase);
        summary.heads.front().clear();
        add(std::move(summary));
        for (results::TextTable& table : results::decisionTables(runs_, options_.phase)) {
            add(std::move(table));
        }
        addCharts(Place::Summary);
    }

    /// A watch without the privilege for it has not.
    bool hasCountedStalls() const {
        return std::ranges::any_of(entriesOf(runs_), [&](const results::Entry& entry) {
            const results::PhaseSummary* phase = entry.phase(options_.phase);
            return !entry.run->summary.isWatch ||
                   (phase != nullptr && results::isKnown(phase->stalls));
        });
    }

    void addOperations() {
        std::vector<results::TextTable> tables = results::operationTables(runs_);
        add(Kind::Heading, tables.empty() ? "" : "Operations and classes of statement");
        for (results::TextTable& table : tables) {
            add(std::move(table));
        }
    }

    void addStalls() {
        constexpr std::size_t listed = 18;
        results::TextTable causes = results::causeTable(runs_, options_.phase);
        add(Kind::Heading, "Stalls");
        add(Kind::Body,
            fmt::format(
                "{} {}",
                areWatches(runs_)
                    ? "A watched server's stalls are judged from its counters, once a second."
                    : "A stall is a gap of 100 ms or more between two commits, and at "
                      "least four times the usual gap.",
                causes.rows.empty() ? "None was recorded."
                                    : "None was recorded in a trial that is not listed."));
        add(std::move(causes));
        add(results::stallTable(runs_, options_.phase, listed));
    }

    /// Two abreast.
    void addTrees() {
        constexpr double gap = 40;
        const FigureOptions options = leadersOnly(runs_, options_);
        std::vector<ShapePicture> trees;
        for (const results::Variant& variant : shownVariants(runs_, options)) {
            FigureOptions alone = options;
            for (const results::Variant& other : variantsOf(runs_)) {
                alone.hidden.insert(other.label());
            }
            alone.hidden.erase(variant.label());
            if (ShapePicture tree(runs_, alone); !tree.isEmpty()) {
                trees.push_back(std::move(tree));
            }
        }
        for (std::size_t first = 0; first < trees.size(); first += 2) {
            const std::array pair{trees[first],
                                  first + 1 < trees.size() ? trees[first + 1] : ShapePicture()};
            const QSizeF half((Report::width - gap) / 2,
                              std::max(pair[0].height(), pair[1].height()));
            addBlock(Report::Chart{
                first == 0 ? "The shape of " + qt(indexFor(runs_, options)) + " at the end" : "",
                "",
                {{Report::width, half.height()}, [pair, half, own = theme()](QPainter& painter) {
                     pair[0].paint(painter, {{0, 0}, half}, own);
                     pair[1].paint(painter, {{half.width() + gap, 0}, half}, own);
                 }}});
        }
    }

    void addDetails() {
        addTrees();
        add(Kind::Heading, "Figures");
        add(results::markTable(runs_));
        if (hasVariants(runs_, options_)) {
            add(results::trialTable(runs_, options_.phase));
        }
        add(results::transactionTable(runs_, options_.phase));
        addCharts(Place::Figures);
        for (results::TextTable& table : results::tablesOf(runs_)) {
            addBlock(std::move(table));
        }
    }

    void addMethod() {
        add(Kind::Heading, "Fairness");

        for (const std::string& note : results::notesOf(runs_)) {
            add(Kind::Body, note);
        }
        add(Kind::Heading, "Method");
        if (std::ranges::any_of(runs_, [](const results::Run& run) {
                return !run.summary.recipe.empty() && !run.summary.isWatch;
            })) {
            add(Kind::Body,
                std::string("Fernbench runs its trials in turn, each in a new process ") +
                    (playsLog(runs_, "")
                         ? "on the dump's tables and rows, and with the log's statements"
                         : "on empty tables and with the same stream of transactions") +
                    "; every other round of repeats goes backwards. It "
                    "samples the clients every 100 ms by the clock. Rates leave out the warm-up, "
                    "and "
                    "the drain is the timed finishing of deferred work.");
        }
        for (const results::Run& run : runs_) {
            add(Kind::Aside,
                run.summary.command.empty()
                    ? ""
                    : (runs_.size() > 1
                           ? fmt::format("To repeat run {}:", run.summary.id)
                           : (run.summary.isWatch ? "To watch again:" : "To repeat it:")));
            add(Kind::Command, results::commandOf(run.summary));
        }
        addSetup();
    }

    std::span<const results::Run> runs_;
    FigureOptions options_;
    std::vector<ReportChart> charts_;
};

} // namespace

Report buildReport(std::span<const results::Run> runs, const FigureOptions& options,
                   const Theme& theme, const results::ChartEdits& edits) {
    if (isTuning(runs)) {
        return tuningReport(runs.front(), options, theme, edits);
    }
    return ReportBuilder(runs, options, theme, edits).build();
}

} // namespace fernbench::charts
