#include "ui/results/export_dialog.h"

#include "charts/figure/lettering.h"
#include "ui/widgets/remembered.h"
#include "ui/widgets/widgets.h"

#include <QClipboard>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QGuiApplication>
#include <QPushButton>
#include <QSpinBox>

namespace fernbench::ui {

using Content = charts::ExportOptions::Content;

ExportDialog::ExportDialog(std::vector<results::Run> runs, charts::FigureOptions shown,
                           QWidget* parent)
    : QDialog(parent), runs_(std::move(runs)), shown_(std::move(shown)),
      content_(
          makeChoice("Content", {"Whole report", "One sheet with this view", "This chart alone"})),
      size_(makeChoice("Paper")),
      theme_(makeChoice("Theme", {"Light", "Dark", "Print, in greyscale"})),
      resolution_(new QSpinBox), page_(new QSpinBox), extent_(plainLabel(Tone::Muted)),
      problem_(plainLabel(Tone::Problem)), preview_(new QLabel) {
    setWindowTitle("Export");
    for (const charts::SizePreset& preset : charts::sizePresets) {
        size_->addItem(charts::qt(preset.title));
    }
    size_->setCurrentIndex(1);
    for (QComboBox* box : {content_, size_, theme_}) {
        remember(*box, "export-" + box->objectName());
    }
    resolution_->setRange(24, 4800);
    resolution_->setValue(static_cast<int>(charts::ExportOptions().dotsPerInch));
    resolution_->setSuffix(" dpi");
    page_->setObjectName("page");
    page_->setMinimum(1);
    problem_->setObjectName("exportProblem");
    preview_->setObjectName("preview");
    preview_->setAlignment(Qt::AlignCenter);
    preview_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    preview_->setStyleSheet("background: #7d878d;");

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QPushButton* save = buttons->addButton("Save…", QDialogButtonBox::ActionRole);
    QPushButton* copy = buttons->addButton("Copy", QDialogButtonBox::ActionRole);
    save->setObjectName("save");
    save->setDefault(true);
    copy->setToolTip("Puts the page on show on the clipboard, as an image");
    auto* choices = new QWidget;
    choices->setFixedWidth(310);
    auto* form = new QFormLayout;
    form->addRow("Content", content_);
    form->addRow("Size", size_);
    form->addRow("Theme", theme_);
    form->addRow("PNG resolution", resolution_);
    form->addRow("Preview page", page_);
    auto* column = new QVBoxLayout(choices);
    column->addLayout(form);
    column->addWidget(extent_);
    column->addWidget(plainLabel(Tone::Muted,
                                 "Save also offers the samples as CSV, the figures as JSON, and a "
                                 "bundle that another Fernbench can import and run again."));
    column->addWidget(problem_);
    column->addStretch();
    column->addWidget(buttons);
    auto* row = new QHBoxLayout(this);
    row->addWidget(choices);
    row->addWidget(preview_, 1);

    for (QComboBox* box : {content_, size_, theme_}) {
        connect(box, &QComboBox::currentIndexChanged, this, &ExportDialog::makePages);
    }
    for (QSpinBox* box : {resolution_, page_}) {
        connect(box, &QSpinBox::valueChanged, this, &ExportDialog::showPage);
    }
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(save, &QPushButton::clicked, this, &ExportDialog::askWhere);
    connect(copy, &QPushButton::clicked, this, [this] {
        QGuiApplication::clipboard()->setImage(
            toImage(pages_[page_->value() - 1], std::min(resolution_->value(), 600)));
        emit exported("Copied to the clipboard");
        accept();
    });
    resize(QSize(1200, 860).boundedTo(parent->size() - QSize(40, 40)));
    makePages();
}

charts::ExportOptions ExportDialog::options() const {
    const std::array themes{charts::Theme::light(), charts::Theme::dark(), charts::Theme::print()};
    return {shown_, static_cast<Content>(content_->currentIndex()),
            charts::sizePresets.at(size_->currentIndex()), themes.at(theme_->currentIndex()),
            static_cast<double>(resolution_->value())};
}

void ExportDialog::makePages() {
    pages_ = charts::pagesOf(runs_, options());
    size_->setEnabled(options().content == Content::Chart);
    page_->setMaximum(static_cast<int>(pages_.size()));
    page_->setSuffix(QString(" of %1").arg(pages_.size()));
    page_->setEnabled(pages_.size() > 1);
    showPage();
}

void ExportDialog::showPage() {
    const charts::Drawing& page = pages_[page_->value() - 1];
    const QSizeF inches = page.size / page.unitsPerInch;
    const QSize pixels = (inches * resolution_->value()).toSize();
    showText(*extent_,
             QString("%1 by %2 mm")
                     .arg(std::round(inches.width() * 25.4))
                     .arg(std::round(inches.height() * 25.4)) +
                 (options().content == Content::Report ? "."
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
    QStringList filters{"PDF document (*.pdf)", "HTML page (*.html)", "CSV samples (*.csv)",
                        "JSON figures (*.json)", "Fernbench bundle (*.fernrun)"};
    if (options().content != Content::Report) {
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
        const Status status = charts::exportRuns(runs_, options(), path.toStdString());
        showText(*problem_, status ? "" : charts::qt(status.error().message));
        if (status) {
            remembered().setValue("exportFolder", QFileInfo(path).absolutePath());
            emit exported("Exported " + path);
            accept();
        }
    });
}

} // namespace fernbench::ui
