#include "ui/data/data_view.h"

#include "charts/figure/lettering.h"
#include "harness/results/format.h"
#include "ui/data/care_dialog.h"
#include "ui/model/background.h"
#include "ui/model/table_list_model.h"
#include "ui/widgets/file_line.h"
#include "ui/widgets/remembered.h"
#include "ui/widgets/row_table.h"
#include "ui/widgets/widgets.h"

#include <QCheckBox>
#include <QFontDatabase>
#include <QPlainTextEdit>
#include <QSplitter>
#include <QStackedWidget>

namespace fernbench::ui {

using charts::qt;

DataView::DataView()
    : folder_(new QLineEdit(remembered().value("store").toString())),
      keeps_(new QCheckBox("Keep the next run's store there")), pages_(new QStackedWidget),
      tables_(new TableListModel(this)), statement_(new QPlainTextEdit),
      execute_(new QPushButton("Execute")), outcome_(plainLabel(Tone::Normal)),
      problem_(plainLabel(Tone::Problem)), readOnly_(plainLabel(Tone::Normal)), rows_(new RowTable),
      care_(makeCareRow()) {
    folder_->setObjectName("store");
    folder_->setAccessibleName("Store");
    folder_->setPlaceholderText("A store's folder, or a new one to keep a store in");
    keeps_->setObjectName("keepsStore");
    keeps_->setToolTip(plainTip("The fractal tree then works in that new folder, on that folder's "
                                "disk, and leaves its data there."));
    problem_->setObjectName("dataProblem");
    auto* open = new QPushButton("Open");
    auto* top = new QHBoxLayout;
    top->setContentsMargins(14, 10, 14, 4);
    top->addWidget(new QLabel("Store"));
    top->addWidget(withBrowseButton(folder_, {}), 1);
    top->addWidget(open);
    top->addWidget(keeps_);
    pages_->addWidget(makeEmptyPage("No store is open",
                                    "Tick \"Keep the next run's store there\" and run a "
                                    "profile, or open a store that was kept before."));
    pages_->addWidget(makeQueryPage());
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addLayout(top);
    column->addWidget(care_);
    column->addWidget(problem_);
    column->addWidget(pages_, 1);

    const auto openNamed = [this] { openStore(folder_->text()); };
    connect(open, &QPushButton::clicked, this, openNamed);
    connect(folder_, &QLineEdit::returnPressed, this, openNamed);
    connect(folder_, &QLineEdit::textChanged, this, [this] {
        pages_->setCurrentIndex(0);
        offerCare();
    });
    offerCare();
    connect(keeps_, &QCheckBox::clicked, this, [this](bool keeps) {
        const QString stem = folder_->text().isEmpty() ? QDir::homePath() + "/fernbench-store"
                                                       : qt(pathIn(*folder_));
        if (keeps) {
            folder_->setText(unusedPath(stem));
        }
    });
}

QWidget* DataView::makeCareRow() {
    auto* buttons = new QWidget;
    auto* row = new QHBoxLayout(buttons);
    row->setContentsMargins(14, 0, 14, 6);
    for (const CareJob& job : careJobs()) {
        QPushButton* button =
            makeButton(job.name, job.title + (job.copySuffix.isEmpty() ? "" : "…"));
        button->setToolTip(plainTip(job.advice));
        row->addWidget(button);
        connect(button, &QPushButton::clicked, this, [this, &job] {
            connect(opened(new CareDialog(job, pathIn(*folder_), this)), &CareDialog::copyWanted,
                    this, &DataView::openStore);
        });
    }
    row->addStretch();
    return buttons;
}

// The store need not be open, since a damaged one may not open at all.
void DataView::offerCare() {
    care_->setEnabled(pages_->isEnabled() && !isBusy_ && QFileInfo(qt(pathIn(*folder_))).isDir());
}

QWidget* DataView::makeQueryPage() {
    QListView* list = makeList(tables_, "storeTables", "Tables");
    statement_->setObjectName("statement");
    statement_->setAccessibleName("SQL statement");
    statement_->setPlaceholderText(
        "One SELECT, INSERT, UPDATE or DELETE, in SQLite's dialect. Ctrl+Enter executes it.");
    statement_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    statement_->setTabChangesFocus(true);
    statement_->setMaximumHeight(110);
    execute_->setObjectName("execute");
    addAction("Execute", QKeySequence("Ctrl+Return"), execute_, &QPushButton::click);
    addAction("Cancel", QKeySequence::Cancel, this, [this] {
        *cancelled_ = true;
    })->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    readOnly_->setObjectName("dataReadOnly");
    outcome_->setObjectName("dataOutcome");
    rows_->setObjectName("result");
    rows_->setAccessibleName("Result");

    auto* line = new QHBoxLayout;
    line->addWidget(execute_);
    line->addWidget(outcome_, 1);
    line->addStretch();
    auto* work = new QWidget;
    auto* column = new QVBoxLayout(work);
    column->setContentsMargins(8, 0, 0, 0);
    column->addWidget(readOnly_);
    column->addWidget(statement_);
    column->addLayout(line);
    column->addWidget(rows_, 1);
    auto* halves = new QSplitter;
    halves->setContentsMargins(14, 0, 14, 10);
    halves->setHandleWidth(1);
    halves->addWidget(list);
    halves->addWidget(work);
    halves->setStretchFactor(1, 1);
    halves->setSizes({170, 800});

    connect(execute_, &QPushButton::clicked, this, [this] {
        if (isBusy_) {
            *cancelled_ = true;
        } else {
            ask(statement_->toPlainText().trimmed());
        }
    });
    connect(list, &QListView::activated, this, [this](const QModelIndex& table) {
        statement_->setPlainText(tables_->queryAt(table.row()));
        ask(statement_->toPlainText());
    });
    return halves;
}

std::string DataView::storeToKeep() const {
    return keeps_->isChecked() ? pathIn(*folder_) : "";
}

void DataView::setRunUnderWay(bool isUnderWay) {
    pages_->setEnabled(!isUnderWay);
    pages_->setToolTip(isUnderWay ? "A statement would disturb the run under way." : "");
    offerCare();
}

void DataView::openStore(const QString& folder) {
    keeps_->setChecked(false);
    folder_->setText(folder);
    if (!folder.isEmpty()) {
        ask({});
    }
}

void DataView::ask(const QString& statement) {
    if (std::exchange(isBusy_, true)) {
        return;
    }
    *cancelled_ = false;
    offerCare();
    execute_->setText("Cancel");
    showText(*outcome_, "Working…");
    showText(*problem_, {});
    inBackground(
        this,
        [folder = pathIn(*folder_), text = statement.toStdString(), cancelled = cancelled_] {
            return run::askStore(folder, text, *cancelled);
        },
        [this, asked = folder_->text(),
         hadStatement = !statement.isEmpty()](const Result<run::StoreAnswer>& answer) {
            isBusy_ = false;
            offerCare();
            if (asked == folder_->text()) {
                showAnswer(answer, hadStatement);
            } else if (!keeps_->isChecked()) {
                openStore(folder_->text());
            }
        });
}

void DataView::showAnswer(const Result<run::StoreAnswer>& answer, bool hadStatement) {
    execute_->setText("Execute");
    const bool wasCancelled = !answer && answer.error().code == ErrorCode::Cancelled;
    showText(*problem_, answer || wasCancelled ? "" : qt(answer.error().message));
    rows_->setCells(answer ? answer->columns : std::vector<std::string>(),
                    answer ? answer->rows : std::vector<std::vector<sql::Cell>>());
    if (!answer) {
        showText(*outcome_, wasCancelled ? "Cancelled; nothing was changed." : "");
        return;
    }
    showText(*readOnly_,
             answer->whyReadOnly.empty() ? "" : qt("Warning: " + answer->whyReadOnly + "."));
    if (hadStatement) {
        showText(*outcome_,
                 qt(fmt::format("{}{} in {}{}.", results::counted(answer->rowCount, "row"),
                                answer->columns.empty() ? " changed" : "",
                                formatFigure(answer->seconds, results::Unit::Seconds),
                                answer->rows.size() < answer->rowCount && !answer->columns.empty()
                                    ? fmt::format("; the first {} are shown", answer->rows.size())
                                    : "")));
        return;
    }
    remembered().setValue("store", folder_->text());
    pages_->setCurrentIndex(1);
    tables_->setTables(answer->tables);
    if (tables_->rowCount() > 0 && statement_->toPlainText().isEmpty()) {
        statement_->setPlainText(tables_->queryAt(0));
    }
    showText(*outcome_, "The store is open.");
}

} // namespace fernbench::ui
