#include "ui/setup/load_dialog.h"

#include "charts/figure/lettering.h"
#include "engine/base/text.h"
#include "ui/widgets/file_line.h"
#include "ui/widgets/progress_line.h"
#include "ui/widgets/row_table.h"
#include "ui/widgets/widgets.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>

namespace fernbench::ui {

LoadDialog::LoadDialog(const QString& file, QWidget* parent)
    : QDialog(parent),
      bulk_(new QCheckBox("Use the bulk loader and LOAD DATA, in place of inserts")),
      rows_(new RowTable), notices_(plainLabel(Tone::Muted)), problem_(plainLabel(Tone::Problem)),
      progress_(new ProgressLine([this] { offerLoad(true); })),
      buttons_(new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel)) {
    setWindowTitle("Load data");
    resize(QSize(980, 660).boundedTo(parent->size() - QSize(40, 40)));
    pause_.setSingleShot(true);
    pause_.setInterval(200);
    auto* form = new QFormLayout;
    file_ =
        addLine(*form, "File", "Separated by commas, semicolons, tabs or pipes", dataFileFilter);
    schema_ = addLine(*form, "Schema", "Optional: without it, the columns are inferred",
                      schemaFileFilter);
    table_ = addLine(*form, "Table", "Optional: named after the file");
    indexes_ = addLine(*form, "Indexes", "Optional: year, month; carrier");
    form->addRow(QString(), bulk_);
    const std::array halves{new QFormLayout, new QFormLayout};
    for (const workload::CsvOptionInfo& info : workload::csvOptionTable()) {
        addOption(*halves.at(2 * options_.size() / workload::csvOptionTable().size()), info);
    }

    auto* fields = new QHBoxLayout;
    fields->setSpacing(18);
    fields->addLayout(form, 2);
    for (QFormLayout* half : halves) {
        fields->addLayout(half, 1);
    }
    for (QFormLayout* part : {form, halves[0], halves[1]}) {
        part->setSpacing(6);
    }
    notices_->setObjectName("loadNotices");
    problem_->setObjectName("loadProblem");
    auto* column = new QVBoxLayout(this);
    column->addWidget(
        plainLabel(Tone::Normal,
                   "Loads a CSV file into each chosen target, and compares what they then hold."));
    column->addLayout(fields);
    column->addWidget(rows_, 1);
    column->addWidget(notices_);
    column->addWidget(problem_);
    column->addWidget(progress_);
    column->addWidget(buttons_);

    buttons_->button(QDialogButtonBox::Ok)->setText("Load");
    connect(&pause_, &QTimer::timeout, this, &LoadDialog::preview);
    connect(buttons_, &QDialogButtonBox::accepted, this, &LoadDialog::read);
    connect(buttons_, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(this, &QDialog::finished, progress_, &ProgressLine::clear);
    file_->setText(file);
}

QLineEdit* LoadDialog::addLine(QFormLayout& form, const QString& title, const QString& hint,
                               const QString& filter) {
    auto* editor = new QLineEdit;
    editor->setObjectName(title.toLower());
    editor->setAccessibleName(title);
    editor->setPlaceholderText(hint);
    connect(editor, &QLineEdit::textChanged, &pause_, qOverload<>(&QTimer::start));
    form.addRow(title, filter.isEmpty() ? editor : withBrowseButton(editor, filter));
    return editor;
}

void LoadDialog::addOption(QFormLayout& form, const workload::CsvOptionInfo& info) {
    QWidget* editor = nullptr;
    if (info.choices.empty()) {
        QLineEdit* line = addLine(form, charts::qt(info.title), {});
        options_.emplace_back(info.name, [line] { return line->text(); });
        editor = line;
    } else {
        auto* box = new QComboBox;
        box->addItems(QStringList{"automatic"} + charts::qt(info.choices).split(','));
        box->setEditable(info.takesOtherText);
        box->setInsertPolicy(QComboBox::NoInsert);
        connect(box, &QComboBox::currentTextChanged, &pause_, qOverload<>(&QTimer::start));
        form.addRow(charts::qt(info.title), box);
        options_.emplace_back(info.name, [box] {
            return box->currentText() != box->itemText(0) ? box->currentText() : QString();
        });
        editor = box;
    }
    editor->setObjectName(charts::qt(info.name));
    editor->setAccessibleName(charts::qt(info.title));
    editor->setToolTip(plainTip(charts::qt(info.help)));
}

workload::LoadRequest LoadDialog::request() const {
    workload::LoadRequest request{.file = file_->text().toStdString(),
                                  .schemaFile = schema_->text().toStdString(),
                                  .table = table_->text().trimmed().toStdString(),
                                  .isBulk = bulk_->isChecked()};
    for (const QString& index : indexes_->text().split(';')) {
        if (!index.trimmed().isEmpty()) {
            request.indexes.push_back(index.trimmed().toStdString());
        }
    }
    for (const auto& [name, value] : options_) {
        if (!value().isEmpty()) {
            request.choices.emplace_back(name, value().toStdString());
        }
    }
    return request;
}

void LoadDialog::preview() {
    constexpr std::size_t shownRows = 30;
    offerLoad(true);
    progress_->start(
        "Reading the first rows",
        [request = request()](const Progress& progress) {
            return request.file.empty() ? workload::LoadPreview()
                                        : previewLoad(request, shownRows, progress);
        },
        [this](const Result<workload::LoadPreview>& found) {
            workload::LoadPreview shown = found.value_or(workload::LoadPreview());
            if (!shown.isOfWholeFile) {
                shown.notices.emplace_back("These types hold for the start of the file. Load reads "
                                           "all of it first, and widens them if need be.");
            }
            rows_->setRows(shown.table, shown.rows);
            showText(*notices_, inWindowWords(join(shown.notices, " ")));
            showText(*problem_, found ? "" : inWindowWords(found.error().message));
        });
    progress_->hideUnlessSlow();
}

void LoadDialog::offerLoad(bool isOffered) {
    buttons_->button(QDialogButtonBox::Ok)->setEnabled(isOffered);
}

void LoadDialog::read() {
    const workload::LoadRequest wanted = request();
    pause_.stop();
    progress_->clear();
    if (wanted.file.empty()) {
        showText(*problem_, "Choose a file to load.");
        return;
    }
    offerLoad(false);
    progress_->start(
        "Reading the file",
        [wanted](const Progress& progress) { return profileForLoad(wanted, progress); },
        [this, file = wanted.file](const Result<workload::ProfileSource>& source) {
            offerLoad(true);
            if (!source) {
                showText(*problem_, inWindowWords(source.error().message));
            } else {
                emit ready(*source, file);
                accept();
            }
        });
}

} // namespace fernbench::ui
