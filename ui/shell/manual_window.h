// The manual, which is compiled into the program.
#pragma once

#include <QTextBrowser>

namespace fernbench::ui {

class ManualWindow final : public QTextBrowser {
    Q_OBJECT

public:
    explicit ManualWindow(QWidget* parent);

    /// Pictures are made to fit.
    QVariant loadResource(int type, const QUrl& name) override;
};

} // namespace fernbench::ui
