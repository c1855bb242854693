#include "ui/setup/briefing_dialog.h"

#include "charts/figure/lettering.h"
#include "engine/base/text.h"
#include "ui/widgets/widgets.h"

#include <QDialogButtonBox>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QVBoxLayout>

namespace fernbench::ui {

BriefingDialog::BriefingDialog(const run::Briefing& briefing, bool isOfTuning, QWidget* parent)
    : QDialog(parent) {
    setWindowTitle("Before the run");
    auto* column = new QVBoxLayout(this);
    auto* page = new QWidget;
    auto* parts = new QVBoxLayout(page);
    parts->setContentsMargins({});
    QScrollArea* scroller = scrolling(page, "Notes");
    column->addWidget(scroller);
    const auto addPart = [parts](const char* name, const QString& title,
                                 const std::vector<std::string>& lines) {
        if (!lines.empty()) {
            QLabel* text = plainLabel(Tone::Normal, inWindowWords(join(lines, "\n")));
            text->setObjectName(name);
            parts->addWidget(plainLabel(Tone::Heading, title));
            parts->addWidget(text);
            parts->addSpacing(6);
        }
    };
    if (!briefing.schemaNotice.empty()) {
        addPart("schemaNotice", "Your server", {briefing.schemaNotice});
    }
    addPart("shareToRun", "What each target can run", briefing.coverage);
    addPart("serverNotes", "What affects the comparison", briefing.serverNotes);
    addPart("warnings", "This machine", briefing.warnings);
    if (briefing.shortSweep) {
        addPart("shortSweep", "The length of the trials", {briefing.shortSweep->warning});
    }
    if (!briefing.foreignLines.empty()) {
        addPart("consent", "SQL and server settings",
                {"These did not come with Fernbench. Run them only if you agree to each."});
        auto* lines = new QPlainTextEdit(charts::joined(briefing.foreignLines, "\n\n"));
        lines->setObjectName("foreignLines");
        lines->setAccessibleName("SQL and server settings");
        lines->setReadOnly(true);
        lines->setTabChangesFocus(true);
        column->addWidget(lines, 1);
    }
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* agree =
        buttons->addButton(isOfTuning ? "&Tune" : "&Run", QDialogButtonBox::AcceptRole);
    agree->setObjectName("agree");
    (briefing.needsConsent ? buttons->button(QDialogButtonBox::Cancel) : agree)->setDefault(true);
    if (briefing.shortSweep && !briefing.shortSweep->length.empty()) {
        QPushButton* lengthen =
            buttons->addButton(charts::qt("Run &trials of " + briefing.shortSweep->length),
                               QDialogButtonBox::ActionRole);
        lengthen->setObjectName("lengthen");
        agree->setText("&Run as it is");
        connect(lengthen, &QPushButton::clicked, this, [this] { done(lengthened); });
    }
    column->addWidget(buttons);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    constexpr int width = 640;
    constexpr int roomForTheRest = 300;
    const QMargins margins = column->contentsMargins();
    scroller->setFixedHeight(
        std::min(parts->totalHeightForWidth(width - margins.left() - margins.right()),
                 std::max(parent->height() - roomForTheRest, roomForTheRest)));
    resize(width, sizeHint().height());
}

} // namespace fernbench::ui
