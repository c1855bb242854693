#include "ui/results/export_dialog.h"

#include "charts/figure/lettering.h"
#include "ui/results/edit_form.h"
#include "ui/results/view_controls.h"
#include "ui/widgets/remembered.h"
#include "ui/widgets/widgets.h"

#include <QClipboard>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QGuiApplication>
#include <QPushButton>
#include <QSpinBox>

#include <utility>

namespace fernbench::ui {

using Content = charts::ExportOptions::Content;

ExportDialog::ExportDialog(std::vector<results::Run> runs, charts::FigureOptions shown,
                           QWidget* parent)
    : QDialog(parent), runs_(std::move(runs)), options_{std::move(shown)},
      content_(
          makeChoice("Content", {"Whole report", "One sheet with this view", "This chart alone"})),
      view_(makeChoice("Chart")), size_(makeChoice("Paper")),
      theme_(makeChoice("Theme", {"Light", "Dark", "Print, in greyscale"})),
      resolution_(new QSpinBox), page_(new QSpinBox), extent_(plainLabel(Tone::Muted)),
      problem_(plainLabel(Tone::Problem)), preview_(new QLabel) {
    constexpr int pauseMilliseconds = 90;
    setWindowTitle("Export");
    options_.figure.focusedTrial.reset();
    if (editsFor(runs_, options_).panels.contains("course")) {
        options_.figure.tracks.clear();
    }
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QPushButton* reset = buttons->addButton("&Reset edits", QDialogButtonBox::ResetRole);
    QPushButton* copy = buttons->addButton("&Copy", QDialogButtonBox::ActionRole);
    QPushButton* save = buttons->addButton("&Save…", QDialogButtonBox::ActionRole);
    reset->setObjectName("resetEdits");
    reset->setToolTip("Forgets the title, the caption, and all names, colours, panels and ranges");
    copy->setToolTip("Puts the page on show on the clipboard, as an image");
    save->setObjectName("save");
    save->setToolTip("Also offers the samples as CSV, the figures as JSON, and a bundle");
    auto* grid = new QGridLayout(this);
    grid->addWidget(makeChoices(), 0, 0);
    grid->addLayout(makePreview(), 0, 1);
    grid->addWidget(buttons, 1, 0, 1, 2);
    grid->setColumnStretch(1, 1);
    save->setDefault(true);

    pause_.setSingleShot(true);
    pause_.setInterval(pauseMilliseconds);
    connect(&pause_, &QTimer::timeout, this, &ExportDialog::makePages);
    connect(form_, &EditForm::edited, this, [this] {
        isEdited_ = true;
        pause_.start();
    });
    for (QComboBox* box : {content_, view_, size_, theme_}) {
        connect(box, &QComboBox::currentIndexChanged, this, &ExportDialog::takeChoices);
    }
    for (QSpinBox* box : {resolution_, page_}) {
        connect(box, &QSpinBox::valueChanged, this, &ExportDialog::showPage);
    }
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(reset, &QPushButton::clicked, form_, &EditForm::reset);
    connect(save, &QPushButton::clicked, this, &ExportDialog::askWhere);
    connect(copy, &QPushButton::clicked, this, [this] {
        if (isReady()) {
            QGuiApplication::clipboard()->setImage(
                toImage(pages_[page_->value() - 1], std::min(resolution_->value(), 600)));
            emit exported("Copied to the clipboard");
            accept();
        }
    });
    resize(QSize(1500, 900).boundedTo(parent->size() - QSize(40, 30)));
    takeChoices();
}

void ExportDialog::chooseReport() {
    content_->setCurrentIndex(static_cast<int>(Content::Report));
}

QWidget* ExportDialog::makeChoices() {
    for (const charts::ViewDescriptor& view : charts::allViews()) {
        view_->addItem(charts::qt(view.title));
    }
    offerViews(*view_, runs_);
    view_->setCurrentIndex(static_cast<int>(viewFor(runs_, options_.figure)));
    view_->setToolTip("A report has all views. This is the one whose panels and axes you edit.");
    for (const charts::SizePreset& preset : charts::sizePresets) {
        size_->addItem(charts::qt(preset.title));
    }
    size_->setCurrentIndex(1);
    for (QComboBox* box : {content_, size_, theme_}) {
        remember(*box, "export-" + box->objectName());
    }
    problem_->setObjectName("exportProblem");
    form_ = new EditForm(runs_, options_);
    QLabel* note = plainLabel(Tone::Muted, runs_.size() > 1 ? charts::qt(charts::comparisonNote)
                                                            : "The run remembers these edits.");
    note->setObjectName("editsNote");
    auto* choices = new QWidget;
    choices->setFixedWidth(410);
    auto* column = new QVBoxLayout(choices);
    column->setContentsMargins(0, 0, 6, 0);
    auto* form = new QFormLayout;
    column->addLayout(form);
    form->addRow("C&ontent", content_);
    form->addRow("&View", view_);
    form->addRow("S&ize", size_);
    form->addRow("T&heme", theme_);
    column->addWidget(form_, 1);
    column->addWidget(problem_);
    column->addWidget(note);
    return choices;
}

QLayout* ExportDialog::makePreview() {
    resolution_->setRange(24, 4800);
    resolution_->setValue(static_cast<int>(options_.dotsPerInch));
    resolution_->setSuffix(" dpi");
    page_->setObjectName("page");
    page_->setMinimum(1);
    preview_->setObjectName("preview");
    preview_->setAlignment(Qt::AlignCenter);
    preview_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    preview_->setStyleSheet("background: #7d878d;");
    auto* line = new QHBoxLayout;
    for (const auto& [title, box] :
         {std::pair("Preview pa&ge", page_), std::pair("P&NG resolution", resolution_)}) {
        auto* label = new QLabel(title);
        label->setBuddy(box);
        line->addWidget(label);
        line->addWidget(box);
        line->addSpacing(12);
    }
    line->addWidget(extent_, 1);
    auto* column = new QVBoxLayout;
    column->addWidget(preview_, 1);
    column->addLayout(line);
    return column;
}

void ExportDialog::takeChoices() {
    const std::array themes{charts::Theme::light(), charts::Theme::dark(), charts::Theme::print()};
    const auto content = static_cast<Content>(content_->currentIndex());
    const bool isOtherContent = std::exchange(options_.content, content) != content;
    options_.size = charts::sizePresets.at(size_->currentIndex());
    options_.theme = themes.at(theme_->currentIndex());
    size_->setEnabled(options_.content == Content::Chart);
    form_->showColors();
    if (const auto view = static_cast<charts::View>(view_->currentIndex());
        isOtherContent || options_.figure.view != view) {
        options_.figure.view = view;
        form_->showAxes();
    }
    makePages();
}

void ExportDialog::makePages() {
    pause_.stop();
    pages_ = charts::pagesOf(runs_, options_);
    form_->showLeftOut(pages_.front().panelsLeftOut);
    showText(*problem_, form_->problem());
    page_->setMaximum(static_cast<int>(pages_.size()));
    page_->setSuffix(QString(" of %1").arg(pages_.size()));
    page_->setEnabled(pages_.size() > 1);
    showPage();
}

bool ExportDialog::isReady() {
    if (pause_.isActive()) {
        makePages();
    }
    return form_->problem().isEmpty();
}

void ExportDialog::done(int result) {
    if (std::exchange(isEdited_, false)) {
        for (const results::Run& run : runs_) {
            emit edited(run.summary.id, run.summary.review.chart);
        }
    }
    QDialog::done(result);
}

void ExportDialog::showPage() {
    const charts::Drawing& page = pages_[page_->value() - 1];
    const QSizeF inches = page.size / page.unitsPerInch;
    const QSize pixels = (inches * resolution_->value()).toSize();
    showText(*extent_,
             QString("%1 by %2 mm")
                     .arg(std::round(inches.width() * 25.4))
                     .arg(std::round(inches.height() * 25.4)) +
                 (options_.content == Content::Report ? "."
                                                      : QString("; as a PNG, %1 by %2 pixels.")
                                                            .arg(pixels.width())
                                                            .arg(pixels.height())));
    const double shownWidth =
        page.size
            .scaled((preview_->size() - QSize(20, 20)).expandedTo({50, 50}), Qt::KeepAspectRatio)
            .width();
    QImage image = toImage(page, devicePixelRatioF() * shownWidth / inches.width());
    image.setDevicePixelRatio(devicePixelRatioF());
    preview_->setPixmap(QPixmap::fromImage(std::move(image)));
}

void ExportDialog::resizeEvent(QResizeEvent* /*event*/) {
    showPage();
}

void ExportDialog::askWhere() {
    if (!isReady()) {
        return;
    }
    options_.dotsPerInch = resolution_->value();
    const bool isOfOperations =
        options_.content != Content::Report && (options_.figure.view == charts::View::Operations ||
                                                options_.figure.view == charts::View::Classes);
    QStringList filters{"PDF document (*.pdf)", "HTML page (*.html)",
                        isOfOperations ? "CSV of this view (*.csv)" : "CSV samples (*.csv)",
                        "JSON figures (*.json)", "Fernbench bundle (*.fernrun)"};
    if (options_.content != Content::Report) {
        filters = QStringList{"PNG image (*.png)", "SVG drawing (*.svg)"} + filters;
    }
    const auto suffixOf = [](const QString& filter) { return filter.section('.', -1).chopped(1); };
    auto* dialog = new QFileDialog(this, "Export", remembered().value("exportFolder").toString());
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setNameFilters(filters);
    dialog->setDefaultSuffix(suffixOf(filters.front()));
    const results::RunSummary& first = runs_.front().summary;
    dialog->selectFile(
        charts::qt(fmt::format("{}-{}.", first.profile, first.id)).replace('/', '-') +
        dialog->defaultSuffix());
    connect(
        dialog, &QFileDialog::filterSelected, dialog,
        [dialog, suffixOf](const QString& filter) { dialog->setDefaultSuffix(suffixOf(filter)); });
    connect(opened(dialog), &QFileDialog::fileSelected, this, [this](const QString& path) {
        const Status status = charts::exportRuns(runs_, options_, path.toStdString());
        showText(*problem_, status ? "" : charts::qt(status.error().message));
        if (status) {
            remembered().setValue("exportFolder", QFileInfo(path).absolutePath());
            emit exported("Exported " + path);
            accept();
        }
    });
}

} // namespace fernbench::ui
