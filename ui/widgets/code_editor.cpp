#include "ui/widgets/code_editor.h"

#include "charts/figure/lettering.h"
#include "ui/widgets/appearance.h"

#include <QFontDatabase>
#include <QTextBlock>

namespace fernbench::ui {

CodeEditor::CodeEditor(const QString& name) {
    setObjectName(name.toLower());
    setAccessibleName(name);
    setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    setTabChangesFocus(true);
    setLineWrapMode(NoWrap);
}

void CodeEditor::showCode(const std::string& text) {
    const QSignalBlocker quiet(this);
    setPlainText(charts::qt(text));
    markLine(0);
}

void CodeEditor::markLine(int line) {
    QList<QTextEdit::ExtraSelection> marks;
    if (line > 0 && line <= blockCount()) {
        const charts::Theme theme = currentTheme();
        QTextEdit::ExtraSelection& mark = marks.emplace_back();
        mark.cursor = QTextCursor(document()->findBlockByNumber(line - 1));
        mark.cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
        mark.format.setBackground(theme.faded(theme.alarm, 0.2));
    }
    setExtraSelections(marks);
}

} // namespace fernbench::ui
