// The window's status bar: what the run under way is doing, and how far its phase has got.
#pragma once

#include "harness/results/record.h"

#include <QStatusBar>

class QLabel;
class QProgressBar;

namespace fernbench::ui {

class StatusLine final : public QStatusBar {
public:
    StatusLine();

    void tell(const QString& text);
    /// Null while no run is under way, or none has begun yet.
    void showProgress(const results::Run* run);
    /// Hides the bar if the share is absent.
    void showShare(double share);

private:
    QLabel* status_;
    QProgressBar* progress_;
};

} // namespace fernbench::ui
