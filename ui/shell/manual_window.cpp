#include "ui/shell/manual_window.h"

#include "ui/widgets/appearance.h"

#include <QAction>
#include <QImage>
#include <QRegularExpression>
#include <QTextBlock>
#include <QTextTable>
#include <QToolBar>

namespace fernbench::ui {

namespace {

/// Qt sets Markdown's paragraphs and cells close together, and gives its headings no anchors.
void spaceOut(QTextDocument& document) {
    QTextCursor edit(&document);
    edit.beginEditBlock();
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        QTextBlockFormat format = block.blockFormat();
        QTextCursor cursor(block);
        if (cursor.currentTable() == nullptr &&
            !format.hasProperty(QTextFormat::BlockCodeLanguage)) {
            format.setTopMargin(format.headingLevel() > 1 ? 20
                                                          : (block.textList() != nullptr ? 3 : 9));
            format.setBottomMargin(block.textList() != nullptr ? 3 : 9);
            cursor.setBlockFormat(format);
        }
        if (format.headingLevel() > 0) {
            QTextCharFormat anchor;
            anchor.setAnchor(true);
            anchor.setAnchorNames({block.text()
                                       .toLower()
                                       .remove(QRegularExpression(R"([^\w -])"))
                                       .replace(' ', '-')});
            cursor.movePosition(QTextCursor::NextCharacter, QTextCursor::KeepAnchor);
            cursor.mergeCharFormat(anchor);
        }
    }
    for (QTextFrame* frame : document.rootFrame()->childFrames()) {
        if (auto* table = qobject_cast<QTextTable*>(frame)) {
            QTextTableFormat format = table->format();
            format.setCellPadding(4);
            format.setCellSpacing(0);
            format.setBorderCollapse(true);
            format.setBorderBrush(currentTheme().border);
            format.setBorderStyle(QTextFrameFormat::BorderStyle_Solid);
            table->setFormat(format);
        }
    }
    edit.endEditBlock();
}

} // namespace

ManualWindow::ManualWindow(QWidget* parent) : QTextBrowser(parent) {
    setWindowFlag(Qt::Window);
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle("Fernbench manual");
    setAccessibleName("Manual");
    setOpenExternalLinks(true);
    resize(QSize(960, 860).boundedTo(parent->size()));
    document()->setDocumentMargin(24);
    auto* bar = new QToolBar(this);
    bar->addAction("Back", QKeySequence::Back, this, &QTextBrowser::backward);
    bar->addAction("Contents", QKeySequence("Alt+Home"), this,
                   [this] { setSource(QUrl("qrc:/manual/README.md#documentation")); });
    bar->addAction("Close", QKeySequence::Cancel, this, &QWidget::close);
    setViewportMargins(0, bar->sizeHint().height(), 0, 0);
    connect(this, &QTextBrowser::sourceChanged, this, [this](const QUrl& page) {
        spaceOut(*document());
        scrollToAnchor(page.fragment());
    });
    setSource(QUrl("qrc:/manual/README.md"));
}

QVariant ManualWindow::loadResource(int type, const QUrl& name) {
    QVariant found = QTextBrowser::loadResource(type, name);
    if (type != QTextDocument::ImageResource) {
        return found;
    }
    QImage picture = QImage::fromData(found.toByteArray());
    if (const int room = width() - 80; picture.width() > room) {
        picture = picture.scaledToWidth(static_cast<int>(room * devicePixelRatioF()),
                                        Qt::SmoothTransformation);
        picture.setDevicePixelRatio(devicePixelRatioF());
    }
    return picture;
}

} // namespace fernbench::ui
