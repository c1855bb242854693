#include "ui/setup/log_findings.h"

#include "charts/figure/lettering.h"
#include "engine/base/text.h"
#include "harness/import/query_log/digest.h"
#include "harness/plan/coverage.h"
#include "harness/replay/replay_profile.h"
#include "ui/model/digest_model.h"
#include "ui/setup/scratch_dialog.h"
#include "ui/widgets/progress_line.h"
#include "ui/widgets/widgets.h"

#include <QHeaderView>
#include <QTableView>
#include <QVBoxLayout>

#include <algorithm>

namespace fernbench::ui {

namespace {

QString summaryOf(const workload::LogDigest& digest) {
    std::string text = results::counted(digest.statements, "statement") + " in " +
                       results::counted(digest.classes.size(), "class", "classes");
    if (digest.spanSeconds > 0) {
        text += ", over " + formatFigure(digest.spanSeconds, results::Unit::Seconds);
    }
    return charts::qt(digest.facts.server.empty() ? text
                                                  : text + ", logged by " + digest.facts.server);
}

} // namespace

LogFindings::LogFindings(std::vector<std::string> targets)
    : targets_(std::move(targets)), progress_(new ProgressLine), classes_(new DigestModel(this)),
      summary_(plainLabel(Tone::Heading)), warnings_(plainLabel(Tone::Caution)),
      coverage_(plainLabel(Tone::Normal)), notes_(plainLabel(Tone::Muted)),
      problem_(plainLabel(Tone::Problem)) {
    summary_->setObjectName("logSummary");
    problem_->setObjectName("logProblem");
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addWidget(summary_);
    column->addWidget(makeClassTable(), 5);
    column->addWidget(makeRemarks(), 2);
    column->addWidget(problem_);
    column->addWidget(progress_);
}

QWidget* LogFindings::makeClassTable() {
    auto* table = new QTableView;
    table->setObjectName("logClasses");
    table->setAccessibleName("Classes of statement");
    table->setModel(classes_);
    table->setWordWrap(false);
    table->setTabKeyNavigation(false);
    table->setSelectionBehavior(QAbstractItemView::SelectRows);
    table->setSelectionMode(QAbstractItemView::SingleSelection);
    table->verticalHeader()->hide();
    table->verticalHeader()->setDefaultSectionSize(22);
    table->horizontalHeader()->setDefaultSectionSize(78);
    table->horizontalHeader()->setHighlightSections(false);
    table->horizontalHeader()->setStretchLastSection(true);
    return table;
}

QWidget* LogFindings::makeRemarks() {
    warnings_->setObjectName("logWarnings");
    coverage_->setObjectName("logCoverage");
    notes_->setObjectName("logNotes");
    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins({});
    for (QLabel* label : {warnings_, coverage_, notes_}) {
        column->addWidget(label);
    }
    column->addStretch();
    return scrolling(page, "Warnings, and what each target can run");
}

void LogFindings::showProblem(std::string_view message) {
    showText(*problem_, inWindowWords(message));
}

template <typename T>
bool LogFindings::isFine(const Result<T>& result) {
    if (!result) {
        showProblem(result.error().message);
    }
    return result.has_value();
}

void LogFindings::cancel() {
    progress_->clear();
}

bool LogFindings::follow(const replay::ReplayChoice& wanted) {
    const bool isOtherLog = wanted.log != read_.log;
    if (!isOtherLog && wanted.dump == read_.dump && wanted.database == read_.database) {
        return false;
    }
    read_.log = wanted.log;
    read_.dump = wanted.dump;
    read_.database = wanted.database;
    replay_.reset();
    coverageLines_.clear();
    showText(*coverage_, {});
    showText(*notes_, {});
    if (isOtherLog) {
        digest();
    } else if (hasDigest_) {
        prepareReplay();
    }
    return true;
}

void LogFindings::digest() {
    hasDigest_ = false;
    classes_->list({});
    for (QLabel* label : {summary_, warnings_, problem_}) {
        showText(*label, {});
    }
    progress_->clear();
    if (read_.log.empty()) {
        return;
    }
    progress_->start(
        "Reading the log",
        [path = read_.log](const Progress& progress) {
            return workload::digestLog(path, progress);
        },
        [this](const Result<workload::LogDigest>& found) {
            if (!isFine(found)) {
                return;
            }
            hasDigest_ = true;
            read_.logSchemas = found->schemas;
            classes_->list(*found);
            showText(*summary_, summaryOf(*found));
            showText(*warnings_, inWindowWords(join(found->notes(), "\n")));
            emit logRead();
            prepareReplay();
        });
}

void LogFindings::prepareReplay() {
    progress_->clear();
    showText(*problem_, {});
    if (read_.dump.empty()) {
        return;
    }
    progress_->start(
        "Reading the dump",
        [files = read_](const Progress& progress) { return replay::profileFor(files, progress); },
        [this](const Result<workload::ProfileSource>& source) {
            if (!isFine(source)) {
                return;
            }
            if (const auto profile = workload::readProfile(source->text, source->origin());
                isFine(profile)) {
                replay_ = *source;
                emit replayReady();
                findCoverage(*profile);
            }
        });
}

void LogFindings::findCoverage(const workload::Profile& profile) {
    showText(*notes_, inWindowWords(join(profile.notes, "\n")));
    progress_->start(
        "Finding what each target can run",
        [profile, names = targets_](const Progress& progress) {
            return run::coverageOf(profile, names, scratchRoot(), progress);
        },
        [this, own = profile.notes](const Result<run::Coverage>& found) {
            if (isFine(found)) {
                std::vector<std::string> all = own;
                for (const std::string& note : found->notes) {
                    if (!warnings_->text().contains(inWindowWords(note))) {
                        addOnce(all, note);
                    }
                }
                coverageLines_ = found->lines();
                showText(*coverage_, inWindowWords(join(coverageLines_, "\n")));
                std::ranges::copy(own, std::back_inserter(coverageLines_));
                std::ranges::copy(found->notes, std::back_inserter(coverageLines_));
                showText(*notes_, inWindowWords(join(all, "\n")));
            }
        });
}

} // namespace fernbench::ui
