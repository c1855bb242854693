#include "ui/setup/log_dialog.h"

#include "charts/figure/lettering.h"
#include "engine/base/text.h"
#include "harness/inference/log_profile.h"
#include "harness/plan/coverage.h"
#include "harness/replay/replay_profile.h"
#include "harness/workload/making/profile_draft.h"
#include "ui/model/digest_model.h"
#include "ui/setup/scratch_dialog.h"
#include "ui/widgets/file_line.h"
#include "ui/widgets/progress_line.h"
#include "ui/widgets/widgets.h"

#include <QGridLayout>
#include <QHeaderView>
#include <QSpinBox>
#include <QTableView>

namespace fernbench::ui {

namespace {

using charts::qt;

enum SpeedChoice { FlatOut, Serial, Paced };

QString summaryOf(const workload::LogDigest& digest) {
    std::string text = results::counted(digest.statements, "statement") + " in " +
                       results::counted(digest.classes.size(), "class", "classes");
    if (digest.spanSeconds > 0) {
        text += ", over " + formatFigure(digest.spanSeconds, results::Unit::Seconds);
    }
    return qt(digest.facts.server.empty() ? text : text + ", logged by " + digest.facts.server);
}

Result<workload::ProfileSource> inferredProfile(const replay::ReplayChoice& choice,
                                                const std::string& name, int scale,
                                                const Progress& progress) {
    workload::ProfileDraft draft = FB_TRY(workload::ProfileDraft::open(
        FB_TRY(inference::profileForLog({choice.log, choice.dump, choice.database}, progress))));
    draft.setParameter(std::string(inference::scaleParameter), std::to_string(scale));
    std::vector<std::string> command{"profiles", choice.log, "--schema", choice.dump};
    if (!choice.database.empty()) {
        command.insert(command.end(), {"--database", choice.database});
    }
    return workload::ProfileSource{name, command, draft.text()};
}

QLabel* labelFor(QWidget* field, const QString& text) {
    auto* label = new QLabel(text);
    label->setBuddy(field);
    return label;
}

} // namespace

LogDialog::LogDialog(std::vector<std::string> targets, QWidget* parent)
    : QDialog(parent), targets_(std::move(targets)), log_(new QLineEdit), dump_(new QLineEdit),
      database_(makeChoice("Database")), progress_(new ProgressLine), making_(new ProgressLine),
      classes_(new DigestModel(this)), summary_(plainLabel(Tone::Heading)),
      warnings_(plainLabel(Tone::Caution)), coverage_(plainLabel(Tone::Normal)),
      notes_(plainLabel(Tone::Muted)), problem_(plainLabel(Tone::Problem)),
      advice_(plainLabel(Tone::Normal)),
      speed_(makeChoice("Speed", {"Flat out", "Serial", "Its own pace, times"})),
      factor_(new QDoubleSpinBox), replayButton_(makeButton("replayLog", "&Replay")),
      scale_(new QSpinBox), profileButton_(makeButton("makeProfile", "&Make a profile")) {
    setWindowTitle("Your query log");
    resize(QSize(980, 640).boundedTo(parent->size() - QSize(40, 40)));
    summary_->setObjectName("logSummary");
    problem_->setObjectName("logProblem");
    advice_->setObjectName("logAdvice");
    auto* column = new QVBoxLayout(this);
    column->addLayout(makeFileRows());
    column->addWidget(summary_);
    column->addWidget(makeClassTable(), 5);
    column->addWidget(makeFindings(), 2);
    column->addWidget(problem_);
    column->addWidget(progress_);
    column->addWidget(making_);
    column->addWidget(advice_);
    column->addLayout(makeOffers());
    pause_.setSingleShot(true);
    pause_.setInterval(400);
    connect(&pause_, &QTimer::timeout, this, &LogDialog::followFiles);
    showOffers();
}

QLayout* LogDialog::makeFileRows() {
    log_->setObjectName("logFile");
    log_->setAccessibleName("Log");
    log_->setPlaceholderText("A slow or general log of MySQL, Percona Server or MariaDB");
    dump_->setObjectName("dumpFile");
    dump_->setAccessibleName("Dump");
    dump_->setPlaceholderText("The tables and their rows, from when the log began");
    database_->setEditable(true);
    database_->setInsertPolicy(QComboBox::NoInsert);
    database_->setCompleter(nullptr);
    database_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    database_->setFixedWidth(170);
    database_->lineEdit()->setPlaceholderText("The busiest");
    database_->setToolTip("A run has one schema. Statements on other databases are left out.");
    for (QLineEdit* line : {log_, dump_, database_->lineEdit()}) {
        line->setAcceptDrops(false); // A dropped file is the dialog's, and not a URL to paste.
        connect(line, &QLineEdit::textChanged, this, [this] {
            pause_.start();
            showOffers();
        });
    }
    auto* grid = new QGridLayout;
    grid->addWidget(labelFor(log_, "&Log"), 0, 0);
    grid->addWidget(withBrowseButton(log_, "All files (*)"), 0, 1, 1, 3);
    grid->addWidget(labelFor(dump_, "&Dump"), 1, 0);
    grid->addWidget(withBrowseButton(dump_, "All files (*)"), 1, 1);
    grid->addWidget(labelFor(database_, "Data&base"), 1, 2);
    grid->addWidget(database_, 1, 3);
    return grid;
}

QWidget* LogDialog::makeClassTable() {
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

QWidget* LogDialog::makeFindings() {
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

QLayout* LogDialog::makeOffers() {
    speed_->setToolTip(plainTip(
        "Flat out gives each connection a client that never waits. Serial sends one statement at a "
        "time, and compares the rows and the answers. A pace keeps the log's own pauses."));
    factor_->setObjectName("factor");
    factor_->setAccessibleName("Multiple of the log's pace");
    factor_->setRange(0.01, 10'000);
    factor_->setValue(1);
    scale_->setObjectName("scale");
    scale_->setAccessibleName("Scale");
    scale_->setToolTip("Multiplies the profile's rows, and the ranges of their keys.");
    scale_->setRange(1, 10'000);
    scale_->setSuffix("×");
    profileButton_->setToolTip(plainTip("Infers the log's mix, its transactions and the "
                                        "distributions of their values. No text is copied."));
    QPushButton* closer = makeButton("closeLog", "Close");
    auto* row = new QHBoxLayout;
    row->addWidget(labelFor(speed_, "&Speed"));
    row->addWidget(speed_);
    row->addWidget(factor_);
    row->addWidget(replayButton_);
    row->addSpacing(28);
    row->addWidget(labelFor(scale_, "S&cale"));
    row->addWidget(scale_);
    row->addWidget(profileButton_);
    row->addStretch();
    row->addWidget(closer);
    connect(speed_, &QComboBox::currentIndexChanged, this, &LogDialog::showOffers);
    connect(replayButton_, &QPushButton::clicked, this, [this] {
        emit replayChosen(*replay_, choice().speed);
        accept();
    });
    connect(profileButton_, &QPushButton::clicked, this, &LogDialog::makeProfile);
    connect(closer, &QPushButton::clicked, this, &QDialog::reject);
    for (ProgressLine* line : {progress_, making_}) {
        connect(this, &QDialog::finished, line, &ProgressLine::clear);
    }
    return row;
}

void LogDialog::setLog(const QString& path) {
    log_->setText(path);
    read_.log.clear(); // The file may have grown.
    followFiles();
}

void LogDialog::setDump(const QString& path) {
    dump_->setText(path);
    read_.dump.clear();
    followFiles();
}

replay::ReplayChoice LogDialog::choice() const {
    const int speed = speed_->currentIndex();
    return {.log = pathIn(*log_),
            .dump = pathIn(*dump_),
            .speed = speed == Paced ? fmt::format("{}", factor_->value())
                                    : (speed == Serial ? "serial" : "max"),
            .database = database_->currentText().trimmed().toStdString()};
}

template <typename T>
bool LogDialog::isFine(const Result<T>& result) {
    if (!result) {
        showText(*problem_, inWindowWords(result.error().message));
    }
    return result.has_value();
}

void LogDialog::showOffers() {
    const bool isReady = replay_ && !pause_.isActive();
    replayButton_->setEnabled(isReady);
    profileButton_->setEnabled(isReady);
    factor_->setVisible(speed_->currentIndex() == Paced);
    if (log_->text().isEmpty()) {
        showText(*advice_, "Drop a slow or general log here, or browse for one.");
    } else if (dump_->text().isEmpty()) {
        showText(*advice_, "Now the dump is needed: drop it here, or browse for it.");
    } else {
        showText(*advice_, "Either choice fills the form, where you choose the targets and the "
                           "settings, and press Run.");
    }
}

void LogDialog::followFiles() {
    pause_.stop();
    const replay::ReplayChoice wanted = choice();
    const bool isOtherLog = wanted.log != read_.log;
    if (isOtherLog || wanted.dump != read_.dump || wanted.database != read_.database) {
        read_ = {.log = wanted.log, .dump = wanted.dump, .database = wanted.database};
        replay_.reset();
        making_->clear();
        showText(*coverage_, {});
        showText(*notes_, {});
        if (isOtherLog) {
            digest();
        } else if (hasDigest_) {
            prepareReplay();
        }
    }
    showOffers();
}

void LogDialog::digest() {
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
            classes_->list(*found);
            showText(*summary_, summaryOf(*found));
            showText(*warnings_, inWindowWords(join(found->notes(), "\n")));
            listDatabases(*found);
            prepareReplay();
        });
}

void LogDialog::listDatabases(const workload::LogDigest& found) {
    const QSignalBlocker quiet(database_->lineEdit());
    const QString typed = database_->currentText();
    database_->clear();
    for (const auto& [name, statements] : found.schemas) {
        if (!name.empty()) {
            database_->addItem(qt(name));
        }
    }
    database_->setCurrentIndex(-1);
    database_->setEditText(typed);
}

void LogDialog::prepareReplay() {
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
                showOffers();
                findCoverage(*profile);
            }
        });
}

void LogDialog::findCoverage(const workload::Profile& profile) {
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
                showText(*coverage_, inWindowWords(join(found->lines(), "\n")));
                showText(*notes_, inWindowWords(join(all, "\n")));
            }
        });
}

void LogDialog::makeProfile() {
    showText(*problem_, {});
    making_->start(
        "Making the profile",
        [files = read_, name = replay_->name, scale = scale_->value()](const Progress& progress) {
            return inferredProfile(files, name, scale, progress);
        },
        [this](const Result<workload::ProfileSource>& source) {
            if (isFine(source)) {
                emit profileMade(*source);
                accept();
            }
        });
}

} // namespace fernbench::ui
