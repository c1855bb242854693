#include "ui/setup/profile_editor.h"

#include "charts/figure/lettering.h"
#include "engine/base/text.h"
#include "harness/import/schema_file.h"
#include "ui/model/background.h"
#include "ui/setup/generator_page.h"
#include "ui/setup/phase_page.h"
#include "ui/setup/scratch_dialog.h"
#include "ui/setup/transaction_page.h"
#include "ui/widgets/code_editor.h"
#include "ui/widgets/file_line.h"
#include "ui/widgets/progress_line.h"

#include <QDialogButtonBox>
#include <QLabel>
#include <QMessageBox>
#include <QRegularExpression>
#include <QSaveFile>
#include <QTabWidget>

namespace fernbench::ui {

namespace {

constexpr auto draftName = "the profile";

/// Draws many values of each column, since a generator may fail only now and then.
Status tryGenerators(const workload::Workload& workload) {
    for (std::size_t table = 0; table < workload.profile.tables.size(); ++table) {
        for (std::size_t column = 0; workload.plannedRows(table) > 0 &&
                                     column < workload.profile.tables[table].columns.size();
             ++column) {
            FB_TRY(previewDistribution(workload, table, column));
        }
    }
    return {};
}

} // namespace

ProfileEditor::ProfileEditor(const workload::Experiment& start, QWidget* parent)
    : QDialog(parent), start_{.profile = start.profile, .dataFile = start.dataFile},
      pages_(new QTabWidget), title_(new QLineEdit), schema_(new CodeEditor("Schema")),
      openDump_(makeButton("openSchema", "Open a dump…")), reading_(new ProgressLine),
      notices_(plainLabel(Tone::Muted)),
      generators_(new GeneratorPage(draft_, [this] { check(); })),
      transactions_(new TransactionPage(draft_)),
      phases_(new PhasePage(draft_, [this] { check(); })), toml_(new CodeEditor("TOML")),
      problem_(plainLabel(Tone::Problem)) {
    setWindowTitle(start.profile.text.empty() ? "New profile" : "Edit profile");
    resize(QSize(1040, 720).boundedTo(parent->size() - QSize(40, 40)));
    if (auto opened = workload::ProfileDraft::open(start.profile.text);
        opened && !start.profile.text.empty()) {
        draft_ = *std::move(opened);
    }
    originalText_ = draft_.text();
    pages_->setObjectName("pages");
    pages_->addTab(makeSchemaPage(), "Tables");
    pages_->addTab(generators_, "Generators");
    pages_->addTab(transactions_, "Transactions");
    pages_->addTab(phases_, "Phases and mix");
    pages_->addTab(toml_, "TOML");
    problem_->setObjectName("editorProblem");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Save | QDialogButtonBox::Cancel);
    buttons->button(QDialogButtonBox::Save)->setText("Save as…");
    auto* column = new QVBoxLayout(this);
    column->addWidget(pages_, 1);
    column->addWidget(problem_);
    column->addWidget(buttons);

    pause_.setSingleShot(true);
    pause_.setInterval(400);
    connect(&pause_, &QTimer::timeout, this, &ProfileEditor::takeTyping);
    connect(schema_, &QPlainTextEdit::textChanged, this,
            [this] { noteTyping(*schema_->parentWidget()); });
    connect(toml_, &QPlainTextEdit::textChanged, this, [this] { noteTyping(*toml_); });
    connect(transactions_, &TransactionPage::typed, this, [this] { noteTyping(*transactions_); });
    connect(transactions_, &TransactionPage::checkWanted, this, &ProfileEditor::takeTyping);
    connect(pages_, &QTabWidget::currentChanged, this, &ProfileEditor::turnPage);
    connect(title_, &QLineEdit::textEdited, this,
            [this](const QString& text) { draft_.setTitle(text.toStdString()); });
    connect(buttons, &QDialogButtonBox::accepted, this, &ProfileEditor::askToSave);
    connect(buttons, &QDialogButtonBox::rejected, this, &ProfileEditor::reject);
    schema_->showCode(draft_.schemaText());
    if (!draft_.dumpPath().empty() && !draft_.transactions().empty()) {
        pages_->setCurrentWidget(transactions_);
    }
    reload();
}

QWidget* ProfileEditor::makeSchemaPage() {
    title_->setObjectName("title");
    title_->setAccessibleName("Title");
    notices_->setObjectName("schemaNotices");
    connect(openDump_, &QPushButton::clicked, this, &ProfileEditor::askForSchema);
    auto* head = new QHBoxLayout;
    head->addWidget(new QLabel("Title"));
    head->addWidget(title_, 1);
    head->addWidget(openDump_);
    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->addLayout(head);
    column->addWidget(schema_, 1);
    column->addWidget(reading_);
    column->addWidget(notices_);
    return page;
}

// A dump may hold gigabytes of rows, so the page gets only the tables that were read from it.
void ProfileEditor::askForSchema() {
    auto* dialog = new QFileDialog(this, "Open a dump", {}, schemaFileFilter);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this, [this](const QString& path) {
        reading_->start(
            "Reading the dump",
            [file = path.toStdString()](const Progress& progress) {
                return workload::readSchemaFile(file, {}, progress);
            },
            [this](const Result<schema::Dump>& read) {
                if (!read) {
                    showText(*problem_, inWindowWords(read.error().message));
                    return;
                }
                draft_.setSchema(*read);
                typedIn_ = nullptr;
                typingProblem_.clear();
                schema_->showCode(draft_.schemaText());
                showText(*notices_, inWindowWords(join(read->notices, "\n")));
                reload();
            });
    });
    dialog->open();
}

void ProfileEditor::turnPage() {
    if (typedIn_ != nullptr) {
        takeTyping();
    }
    if (typedIn_ != nullptr) { // Changes on another page would be at odds with what is typed there.
        pages_->setCurrentWidget(typedIn_);
        return;
    }
    toml_->showCode(draft_.text());
    transactions_->reload();
    check();
}

void ProfileEditor::noteTyping(QWidget& page) {
    typedIn_ = &page;
    withSql_.reset();
    pause_.start();
}

void ProfileEditor::takeTyping() {
    pause_.stop();
    const Status taken = typedIn_ != nullptr ? takeTypingOf(*typedIn_) : Status();
    typingProblem_ = taken ? "" : charts::qt(taken.error().message);
    typedIn_ = taken ? nullptr : typedIn_;
    reload();
}

Status ProfileEditor::takeTypingOf(const QWidget& page) {
    if (&page == transactions_) {
        return transactions_->store();
    }
    if (&page == toml_) {
        draft_ = FB_TRY(workload::ProfileDraft::open(toml_->code()));
        schema_->showCode(draft_.schemaText());
        return {};
    }
    const schema::Schema read =
        FB_TRY(within("the tables", workload::readPastedSchema(schema_->code())));
    draft_.setSchema(read);
    showText(*notices_, inWindowWords(join(read.notices, "\n")));
    return {};
}

void ProfileEditor::reload() {
    const std::string dump = draft_.dumpPath();
    schema_->setReadOnly(!dump.empty());
    openDump_->setEnabled(dump.empty());
    schema_->setPlaceholderText(dump.empty()
                                    ? "Paste the output of SHOW CREATE TABLE, for one table or "
                                      "several. It is read, never executed."
                                    : "The tables and their rows come from " + charts::qt(dump));
    pages_->setTabEnabled(pages_->indexOf(generators_), dump.empty());
    title_->setText(charts::qt(draft_.title()));
    generators_->reload();
    phases_->reload();
    check();
}

QString ProfileEditor::mistakeIn(const Error& error) const {
    for (const workload::DraftTransaction& one : draft_.transactions()) {
        if (trimmed(one.sql).empty() && pages_->currentWidget() != toml_) {
            return charts::qt("Type the statements of “" + one.name + "”.");
        }
    }
    return inWindowWords(error.message);
}

bool ProfileEditor::check() {
    // A mistake's line must be one of the text on show.
    start_.profile = {
        draftName, {}, pages_->currentWidget() == toml_ ? toml_->code() : draft_.text()};
    auto prepared = prepare(start_);
    const bool isBlank = draft_.schemaText().empty() && draft_.dumpPath().empty();
    showProblem(!typingProblem_.isEmpty() || prepared || isBlank ? typingProblem_
                                                                 : mistakeIn(prepared.error()));
    const auto right = prepared && typingProblem_.isEmpty()
                           ? std::make_shared<const workload::Workload>(*std::move(prepared))
                           : nullptr;
    generators_->preview(right);
    transactions_->setWorkload(right);
    withSql_ = right;
    checkSql();
    return right != nullptr;
}

void ProfileEditor::checkSql() {
    if (!withSql_ || std::exchange(isCheckingSql_, true)) {
        return;
    }
    inBackground(
        this, [checked = withSql_] { return run::checkOwnSql(*checked, scratchRoot()); },
        [this, checked = withSql_](const Result<std::vector<run::StatementFault>>& faults) {
            isCheckingSql_ = false;
            if (checked == withSql_) {
                showFaults(faults);
            } else {
                checkSql();
            }
        });
}

void ProfileEditor::showFaults(const Result<std::vector<run::StatementFault>>& faults) {
    if (!faults) {
        showProblem("The SQL was not checked: " + inWindowWords(faults.error().message));
    } else if (!faults->empty()) {
        const auto grave = std::ranges::find(*faults, false, &run::StatementFault::isOnlyOurs);
        showProblem(inWindowWords(grave != faults->end()
                                      ? grave->message
                                      : faults->front().message +
                                            ". So only the other engines can run it."));
    }
}

void ProfileEditor::showProblem(const QString& message) {
    static const QRegularExpression place(QString("^%1: line (\\d+)").arg(draftName));
    const QRegularExpressionMatch match = place.match(message);
    const int line = match.captured(1).toInt();
    toml_->markLine(pages_->currentWidget() == toml_ ? line : 0);
    const QString own =
        transactions_->markPlaceOf(pages_->currentWidget() == transactions_ ? line : 0);
    showText(*problem_,
             own.isEmpty() ? message
                           : own + transactions_->withoutName(message.mid(match.capturedLength())));
}

void ProfileEditor::askToSave() {
    if (typedIn_ != nullptr) {
        takeTyping();
    }
    if (!check()) {
        showText(*problem_, problem_->text().isEmpty()
                                ? "Paste a table's definition first, or open a dump."
                                : problem_->text());
        return;
    }
    inBackground(
        this,
        [experiment = start_]() -> Status { return tryGenerators(FB_TRY(prepare(experiment))); },
        [this](const Status& tried) {
            if (tried) {
                askForPath();
            } else {
                showProblem(inWindowWords(tried.error().message));
            }
        });
}

void ProfileEditor::askForPath() {
    auto* dialog = new QFileDialog(this, "Save profile", "profile.toml", "Profiles (*.toml)");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix("toml");
    connect(dialog, &QFileDialog::fileSelected, this, &ProfileEditor::save);
    dialog->open();
}

void ProfileEditor::save(const QString& path) {
    const QByteArray bytes = QByteArray::fromStdString(draft_.text());
    if (QSaveFile file(path);
        !file.open(QIODevice::WriteOnly) || file.write(bytes) != bytes.size() || !file.commit()) {
        showText(*problem_, "Cannot write " + path + ": " + file.errorString());
        return;
    }
    emit saved(path);
    accept();
}

void ProfileEditor::reject() {
    if (typedIn_ == nullptr && draft_.text() == originalText_) {
        QDialog::reject();
        return;
    }
    auto* question = new QMessageBox(QMessageBox::Question, windowTitle(),
                                     "Discard the changes to this profile?",
                                     QMessageBox::Discard | QMessageBox::Cancel, this);
    question->setAttribute(Qt::WA_DeleteOnClose);
    connect(question, &QMessageBox::finished, this, [this](int button) {
        if (button == QMessageBox::Discard) {
            done(Rejected);
        }
    });
    question->open();
}

} // namespace fernbench::ui
