#include "ui/data/care_dialog.h"

#include "charts/figure/lettering.h"
#include "engine/base/text.h"
#include "ui/widgets/file_line.h"
#include "ui/widgets/progress_line.h"
#include "ui/widgets/widgets.h"

#include <QCheckBox>
#include <QPlainTextEdit>
#include <QVBoxLayout>

#include <mutex>

namespace fernbench::ui {

using charts::qt;

std::span<const CareJob> careJobs() {
    using Report = Result<run::CareReport>;
    static const std::vector<CareJob> jobs{
        {"checkStore", "Check", "Checking",
         "Reads the whole store, and verifies its checksums, its rows and its indexes.", "",
         [](const CareRequest& asked, const Progress& progress) {
             return run::checkStore(asked.store, run::openKeptStore(asked.store), progress);
         }},
        {"optimizeStore", "Optimize", "Optimizing",
         "Flushes the store's buffers, and shrinks its file.", "",
         [](const CareRequest& asked, const Progress& progress) -> Report {
             const auto store = FB_TRY(run::openKeptStore(asked.store));
             return run::optimizeStore(asked.store, *store, progress);
         }},
        {"backUpStore", "Back up", "Backing up",
         "Writes a consistent copy of the store into a new folder.", "-backup",
         [](const CareRequest& asked, const Progress& progress) -> Report {
             const auto store = FB_TRY(run::openKeptStore(asked.store));
             return run::backUpStore(asked.store, *store, asked.copy, progress);
         }},
        {"salvageStore", "Salvage", "Salvaging",
         "Copies all that can be read of a damaged store into a new folder, and names what "
         "cannot. The store is left untouched.",
         "-salvaged",
         [](const CareRequest& asked, const Progress& progress) {
             return run::salvageStore(asked.store, asked.copy,
                                      {.keepsDoubtful = asked.keepsDoubtful}, progress);
         },
         true},
    };
    return jobs;
}

CareDialog::CareDialog(const CareJob& job, std::string store, QWidget* parent)
    : QDialog(parent), job_(job), store_(std::move(store)), copy_(new QLineEdit),
      copyRow_(new QWidget), keepsDoubtful_(new QCheckBox("&Keep doubtful rows")),
      progress_(new ProgressLine([this] {
          showText(*verdict_, job_.doing + " was cancelled.");
          offerStart(true);
      })),
      verdict_(plainLabel(Tone::Heading)), problem_(plainLabel(Tone::Problem)),
      report_(new QPlainTextEdit), start_(makeButton("startCare", job.title)),
      openCopy_(makeButton("openCopy", "&Open the copy")) {
    setWindowTitle(job.title + " " + QFileInfo(qt(store_)).fileName());
    resize(QSize(760, 420).boundedTo(parent->window()->size() - QSize(40, 40)));
    copy_->setObjectName("copyFolder");
    copy_->setAccessibleName("New folder");
    keepsDoubtful_->setObjectName("keepsDoubtful");
    keepsDoubtful_->setToolTip(
        plainTip("They can be read, but a damaged part may have changed or deleted them."));
    verdict_->setObjectName("careVerdict");
    problem_->setObjectName("careProblem");
    report_->setObjectName("careReport");
    report_->setAccessibleName("Report");
    report_->setReadOnly(true);
    report_->setTabChangesFocus(true);
    auto* row = new QHBoxLayout(copyRow_);
    row->setContentsMargins({});
    row->addWidget(new QLabel("New folder"));
    row->addWidget(withBrowseButton(copy_, {}), 1);
    row->addWidget(keepsDoubtful_);
    keepsDoubtful_->setVisible(job.meetsDoubtfulRows);
    auto* column = new QVBoxLayout(this);
    column->addWidget(plainLabel(Tone::Normal, job.advice));
    column->addWidget(copyRow_);
    column->addWidget(progress_);
    column->addWidget(verdict_);
    column->addWidget(problem_);
    column->addWidget(report_, 1);
    column->addLayout(makeButtons());
    orderTabStops(*copy_, *column);
    connect(this, &QDialog::finished, progress_, &ProgressLine::clear);
    copyRow_->setVisible(makesCopy());
    if (makesCopy()) {
        copy_->setText(unusedPath(qt(store_) + job.copySuffix));
    } else {
        start();
    }
}

QLayout* CareDialog::makeButtons() {
    QPushButton* closer = makeButton("closeCare", "Close");
    auto* row = new QHBoxLayout;
    row->addStretch();
    row->addWidget(openCopy_);
    row->addWidget(start_);
    row->addWidget(closer);
    start_->setDefault(true);
    openCopy_->hide();
    connect(copy_, &QLineEdit::textChanged, openCopy_, &QWidget::hide);
    connect(copy_, &QLineEdit::textChanged, this, [this] { offerStart(true); });
    connect(start_, &QPushButton::clicked, this, &CareDialog::start);
    connect(openCopy_, &QPushButton::clicked, this, [this] {
        emit copyWanted(qt(pathIn(*copy_)));
        accept();
    });
    connect(closer, &QPushButton::clicked, this, &QDialog::reject);
    return row;
}

void CareDialog::offerStart(bool isOffered) {
    copyRow_->setEnabled(isOffered);
    start_->setEnabled(isOffered && !(makesCopy() && copy_->text().isEmpty()));
}

void CareDialog::start() {
    offerStart(false);
    showText(*verdict_, {});
    showText(*problem_, {});
    report_->clear();
    progress_->start(
        job_.doing,
        [work = job_.work,
         asked = CareRequest{store_, pathIn(*copy_), keepsDoubtful_->isChecked()}](
            const Progress& progress) {
            static std::mutex turn; // A cancelled job has the store open until it has ended.
            const std::lock_guard lock(turn);
            return work(asked, progress);
        },
        [this](const Result<run::CareReport>& found) { showReport(found); });
}

void CareDialog::showReport(const Result<run::CareReport>& found) {
    offerStart(true);
    if (!found) {
        const bool needsSalvage =
            found.error().code == ErrorCode::Damaged && !job_.meetsDoubtfulRows;
        showText(*problem_, inWindowWords(found.error().message) +
                                (needsSalvage ? ". Salvage saves what can be read." : ""));
        return;
    }
    showText(found->isSound ? *verdict_ : *problem_, qt(found->verdict));
    report_->setPlainText(charts::visible(qt(join(found->lines, "\n"))));
    openCopy_->setVisible(makesCopy());
    start_->setEnabled(!makesCopy());
}

} // namespace fernbench::ui
