#include "ui/dialogs/manual_window.h"

#include <QAction>
#include <QImage>
#include <QTextBlock>

namespace fernbench::ui {

namespace {

/// Qt sets Markdown's paragraphs close together.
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
    setContextMenuPolicy(Qt::ActionsContextMenu);
    addAction("Back", QKeySequence::Back, this, &QTextBrowser::backward);
    addAction("Contents", QKeySequence("Alt+Home"), this, &QTextBrowser::home);
    addAction("Copy", this, &QTextEdit::copy);
    addAction("Close", QKeySequence::Cancel, this, &QWidget::close);
    connect(this, &QTextBrowser::sourceChanged, this, [this] { spaceOut(*document()); });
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
