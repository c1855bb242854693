#include "ui/setup/transaction_page.h"

#include "charts/figure/lettering.h"
#include "engine/base/text.h"
#include "harness/plan/try_operation.h"
#include "ui/model/background.h"
#include "ui/setup/scratch_dialog.h"
#include "ui/widgets/code_editor.h"
#include "ui/widgets/widgets.h"

#include <QGridLayout>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>

#include <algorithm>

namespace fernbench::ui {

namespace {

std::string accountOf(const run::TriedOperation& tried) {
    std::vector<std::string> lines;
    for (const run::TriedStatement& statement : tried.statements) {
        lines.push_back(statement.text);
        for (const auto& [name, value] : statement.values) {
            lines.push_back(fmt::format("    :{} = {}", name, value));
        }
        lines.push_back((statement.hasFailed ? "    Failed: " : "    → ") + statement.outcome);
        if (!statement.rows.empty()) {
            lines.push_back("      " + join(statement.columns, " | "));
        }
        for (const std::vector<std::string>& row : statement.rows) {
            lines.push_back("      " + join(row, " | "));
        }
        lines.emplace_back();
    }
    lines.insert(lines.end(), tried.notes.begin(), tried.notes.end());
    return join(lines, "\n");
}

} // namespace

TransactionPage::TransactionPage(workload::ProfileDraft& draft)
    : draft_(draft), names_(new QListWidget), remove_(makeButton("removeTransaction", "&Remove")),
      name_(new QLineEdit), statements_(new CodeEditor("Statements")),
      parameters_(new CodeEditor("Parameters")), outcome_(new CodeEditor("Outcome")),
      hint_(plainLabel(Tone::Muted)) {
    names_->setObjectName("transactions");
    names_->setAccessibleName("Transactions");
    names_->setProperty("framed", true);
    names_->setFixedWidth(190);
    names_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    hint_->setObjectName("transactionHint");
    QPushButton* add = makeButton("addTransaction", "&Add");
    details_ = makeDetails();
    auto* grid = new QGridLayout(this);
    grid->addWidget(names_, 0, 0, 1, 2);
    grid->addWidget(add, 1, 0);
    grid->addWidget(remove_, 1, 1);
    grid->addWidget(details_, 0, 2, 2, 1);
    grid->addWidget(hint_, 2, 0, 1, 3);
    grid->setColumnStretch(2, 1);

    connect(names_, &QListWidget::currentRowChanged, this, &TransactionPage::choose);
    connect(add, &QPushButton::clicked, this, [this] {
        if (settle()) {
            list(draft_.addTransaction());
            emit checkWanted();
            statements_->setFocus();
        }
    });
    connect(remove_, &QPushButton::clicked, this, [this] {
        draft_.removeOperation(shown_.name);
        list({});
        emit checkWanted();
    });
}

QWidget* TransactionPage::makeDetails() {
    name_->setObjectName("transactionName");
    name_->setAccessibleName("Name");
    statements_->setLineWrapMode(QPlainTextEdit::WidgetWidth);
    statements_->setPlaceholderText("SELECT balance FROM accounts WHERE id = :payer FOR UPDATE;\n"
                                    "UPDATE accounts SET balance = balance - 5 WHERE id = :payer;");
    parameters_->setLineWrapMode(QPlainTextEdit::WidgetWidth);
    parameters_->setPlaceholderText("payer = zipfian(1, rows)");
    outcome_->setReadOnly(true);
    outcome_->setLineWrapMode(QPlainTextEdit::WidgetWidth);
    outcome_->setPlaceholderText("Runs it on a scratch store of the fractal tree, and shows the "
                                 "values that were drawn and what each statement did.");
    QPushButton* tryIt = makeButton("try", "&Try once");
    connect(tryIt, &QPushButton::clicked, this, &TransactionPage::tryOnce);
    const auto noteTyping = [this] {
        hasTyping_ = true;
        emit typed();
    };
    connect(name_, &QLineEdit::textEdited, this, noteTyping);
    connect(statements_, &QPlainTextEdit::textChanged, this, noteTyping);
    connect(parameters_, &QPlainTextEdit::textChanged, this, noteTyping);

    auto* head = new QHBoxLayout;
    head->addWidget(new QLabel("Name"));
    head->addWidget(name_, 1);
    auto* details = new QWidget;
    auto* grid = new QGridLayout(details);
    grid->setContentsMargins(6, 0, 0, 0);
    grid->addLayout(head, 0, 0);
    grid->addWidget(new QLabel("Statements"), 1, 0);
    grid->addWidget(new QLabel("Parameters"), 1, 1);
    grid->addWidget(statements_, 2, 0);
    grid->addWidget(parameters_, 2, 1);
    grid->addWidget(tryIt, 3, 0, Qt::AlignLeft);
    grid->addWidget(outcome_, 4, 0, 1, 2);
    grid->setColumnStretch(0, 3);
    grid->setColumnStretch(1, 2);
    return details;
}

void TransactionPage::reload() {
    list(std::string(shown_.name));
}

void TransactionPage::list(const std::string& chosen) {
    const std::vector<workload::DraftTransaction> all = draft_.transactions();
    const auto found = std::ranges::find(all, chosen, &workload::DraftTransaction::name);
    const int row = found != all.end() ? static_cast<int>(found - all.begin()) : 0;
    const QSignalBlocker quiet(names_);
    names_->clear();
    for (const workload::DraftTransaction& one : all) {
        names_->addItem(charts::qt(one.name));
    }
    names_->setCurrentRow(row);
    hasTyping_ = false;
    choose(row);
}

void TransactionPage::choose(int row) {
    const bool mayLeave = !hasTyping_ || settle();
    const std::vector<workload::DraftTransaction> all = draft_.transactions();
    if (!mayLeave) {
        const QSignalBlocker quiet(names_);
        names_->setCurrentRow(static_cast<int>(
            std::ranges::find(all, shown_.name, &workload::DraftTransaction::name) - all.begin()));
        return;
    }
    const bool isThere = row >= 0 && row < std::ssize(all);
    shown_ = isThere ? all[row] : workload::DraftTransaction();
    trying_->stop = true;
    name_->setText(charts::qt(shown_.name));
    statements_->showCode(shown_.sql);
    parameters_->showCode(shown_.parameters);
    outcome_->showCode({});
    statements_->setReadOnly(shown_.hasBlocks);
    parameters_->setReadOnly(shown_.hasBlocks);
    details_->setEnabled(isThere);
    remove_->setEnabled(isThere);
    showText(*hint_, shown_.hasBlocks
                         ? "This one repeats some of its statements. Change it on the TOML page."
                         : "A transaction is MySQL statements with :parameters, which are drawn "
                           "once and bound. A new one gets the weight 1 in the main phase's mix.");
    if (isThere && !names_->signalsBlocked()) {
        emit checkWanted();
    }
}

bool TransactionPage::settle() {
    emit checkWanted();
    return !hasTyping_;
}

Status TransactionPage::store() {
    if (!hasTyping_) {
        return {};
    }
    workload::DraftTransaction given{name_->text().trimmed().toStdString(), statements_->code(),
                                     parameters_->code(), shown_.hasBlocks};
    FB_TRY(draft_.setTransaction(shown_.name, given));
    for (QListWidgetItem* item : names_->findItems(charts::qt(shown_.name),
                                                   Qt::MatchFixedString | Qt::MatchCaseSensitive)) {
        item->setText(charts::qt(given.name));
    }
    shown_ = std::move(given);
    hasTyping_ = false;
    return {};
}

void TransactionPage::setWorkload(std::shared_ptr<const workload::Workload> workload) {
    workload_ = std::move(workload);
}

QString TransactionPage::markPlaceOf(int line) {
    const workload::TypedLine own =
        line > 0 ? draft_.lineIn(shown_, line).value_or(workload::TypedLine())
                 : workload::TypedLine();
    statements_->markLine(own.isOfParameters ? 0 : own.number);
    parameters_->markLine(own.isOfParameters ? own.number : 0);
    return own.number == 0 ? QString()
                           : QString("line %1 of the %2")
                                 .arg(own.number)
                                 .arg(own.isOfParameters ? "parameters" : "statements");
}

QString TransactionPage::withoutName(QString mistake) const {
    return mistake.remove(charts::qt(" operation " + shown_.name + ":"));
}

void TransactionPage::tryOnce() {
    trying_->stop = true;
    if (!settle() || !workload_) {
        outcome_->showCode("It can be tried once the mistake below is mended.");
        return;
    }
    trying_ = std::make_shared<run::Control>();
    outcome_->showCode("Trying…");
    inBackground(
        this,
        [workload = workload_, name = shown_.name, attempt = attempts_++, control = trying_] {
            return run::tryOperation(*workload, name, attempt, *control, scratchRoot());
        },
        [this, control = trying_](const Result<run::TriedOperation>& tried) {
            if (control->stop) {
                return;
            }
            outcome_->showCode(tried ? accountOf(*tried)
                                     : inWindowWords(tried.error().message).toStdString());
            if (tried && std::ranges::any_of(tried->statements, &run::TriedStatement::hasFailed)) {
                outcome_->moveCursor(QTextCursor::End); // That statement is the last.
            }
        });
}

} // namespace fernbench::ui
