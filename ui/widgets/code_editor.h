// A field for SQL or TOML, in which one line can be marked as faulty.
#pragma once

#include <QPlainTextEdit>

#include <string>

namespace fernbench::ui {

class CodeEditor final : public QPlainTextEdit {
public:
    /// Its object name is its name in lower case.
    explicit CodeEditor(const QString& name);

    std::string code() const { return toPlainText().toStdString(); }
    /// Unlike typing, it signals no change.
    void showCode(const std::string& text);
    /// Lines count from one. Zero removes the mark.
    void markLine(int line);
};

} // namespace fernbench::ui
