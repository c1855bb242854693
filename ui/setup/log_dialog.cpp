#include "ui/setup/log_dialog.h"

#include "charts/figure/lettering.h"
#include "harness/inference/log_profile.h"
#include "harness/workload/making/profile_draft.h"
#include "ui/setup/log_findings.h"
#include "ui/widgets/file_line.h"
#include "ui/widgets/progress_line.h"
#include "ui/widgets/widgets.h"

#include <QGridLayout>
#include <QSpinBox>

namespace fernbench::ui {

namespace {

using charts::qt;

enum SpeedChoice { FlatOut, Serial, Paced };

Result<workload::ProfileSource> inferredProfile(const replay::ReplayChoice& choice,
                                                const std::string& name, int scale,
                                                const Progress& progress) {
    workload::ProfileDraft draft =
        FB_TRY(workload::ProfileDraft::open(FB_TRY(inference::profileForLog(
            {choice.log, choice.dump, choice.database, choice.logSchemas}, progress))));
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
    : QDialog(parent), log_(new QLineEdit), dump_(new QLineEdit), database_(makeChoice("Database")),
      findings_(new LogFindings(std::move(targets))), making_(new ProgressLine),
      advice_(plainLabel(Tone::Normal)),
      speed_(makeChoice("Speed", {"Flat out", "Serial", "Its own pace, times"})),
      factor_(new QDoubleSpinBox), replayButton_(makeButton("replayLog", "&Replay")),
      scale_(new QSpinBox), profileButton_(makeButton("makeProfile", "&Make a profile")) {
    setWindowTitle("Your query log");
    resize(QSize(980, 640).boundedTo(parent->size() - QSize(40, 40)));
    advice_->setObjectName("logAdvice");
    auto* column = new QVBoxLayout(this);
    column->addLayout(makeFileRows());
    column->addWidget(findings_, 1);
    column->addWidget(making_);
    column->addWidget(advice_);
    column->addLayout(makeOffers());
    pause_.setSingleShot(true);
    pause_.setInterval(400);
    connect(&pause_, &QTimer::timeout, this, &LogDialog::followFiles);
    connect(findings_, &LogFindings::logRead, this, &LogDialog::listDatabases);
    connect(findings_, &LogFindings::replayReady, this, &LogDialog::showOffers);
    connect(this, &QDialog::finished, this, [this] {
        pause_.stop();
        findings_->cancel();
        making_->clear();
    });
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
        emit coverageSeen(findings_->coverageLines());
        emit replayChosen(*findings_->replaySource(), choice().speed);
        accept();
    });
    connect(profileButton_, &QPushButton::clicked, this, &LogDialog::makeProfile);
    connect(closer, &QPushButton::clicked, this, &QDialog::reject);
    return row;
}

void LogDialog::setLog(const QString& path) {
    log_->setText(path);
    findings_->forgetLog(); // The file may have grown.
    followFiles();
}

void LogDialog::setDump(const QString& path) {
    dump_->setText(path);
    findings_->forgetDump();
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

void LogDialog::showOffers() {
    const bool isReady = findings_->replaySource() && !pause_.isActive();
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
    if (findings_->follow(choice())) {
        making_->clear();
    }
    showOffers();
}

void LogDialog::listDatabases() {
    const QSignalBlocker quiet(database_->lineEdit());
    const QString typed = database_->currentText();
    database_->clear();
    for (const auto& [name, statements] : findings_->files().logSchemas) {
        if (!name.empty()) {
            database_->addItem(qt(name));
        }
    }
    database_->setCurrentIndex(-1);
    database_->setEditText(typed);
}

void LogDialog::makeProfile() {
    findings_->showProblem({});
    making_->start(
        "Making the profile",
        [files = findings_->files(), name = findings_->replaySource()->name,
         scale = scale_->value()](const Progress& progress) {
            return inferredProfile(files, name, scale, progress);
        },
        [this](const Result<workload::ProfileSource>& source) {
            if (!source) {
                findings_->showProblem(source.error().message);
                return;
            }
            emit profileMade(*source);
            accept();
        });
}

} // namespace fernbench::ui
