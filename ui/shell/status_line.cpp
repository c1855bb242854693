#include "ui/shell/status_line.h"

#include "charts/figure/lettering.h"
#include "harness/results/analysis/entries.h"
#include "harness/results/analysis/time_left.h"
#include "harness/results/analysis/tuning_answer.h"
#include "ui/widgets/widgets.h"

#include <QProgressBar>

#include <fmt/format.h>

#include <cmath>

namespace fernbench::ui {

namespace {

constexpr int progressSteps = 1000;

std::string stallUnderWay(const results::Trial& trial) {
    const results::Span* last =
        trial.spans.empty() || trial.samples.empty() ? nullptr : &trial.spans.back();
    return last != nullptr && last->kind == results::Span::Kind::Stall &&
                   last->end - last->start >= 2 && last->end > trial.samples.back().seconds - 0.5
               ? fmt::format(", stalled for {:.0f} s", last->end - last->start)
               : "";
}

} // namespace

StatusLine::StatusLine() : status_(plainLabel(Tone::Normal, "Ready")), progress_(new QProgressBar) {
    status_->setObjectName("status");
    status_->setWordWrap(false);
    status_->setIndent(10);
    status_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    progress_->setObjectName("phaseProgress");
    progress_->setRange(0, progressSteps);
    progress_->setTextVisible(false);
    progress_->setAccessibleName("Progress of the phase");
    progress_->setFixedWidth(260);
    addWidget(status_, 1);
    addPermanentWidget(progress_);
}

void StatusLine::tell(const QString& text) {
    status_->setText(text);
}

void StatusLine::showShare(double share) {
    progress_->setVisible(results::isKnown(share));
    progress_->setValue(static_cast<int>(std::fmax(share, 0) * progressSteps));
}

void StatusLine::showProgress(const results::Run* run) {
    const results::Trial* trial = run != nullptr ? run->runningTrial() : nullptr;
    showShare(trial != nullptr ? trial->summary.progress : results::absent);
    if (run != nullptr && run->summary.tuning) {
        tell(charts::qt(
            results::tuningProgress(*run) +
            (trial != nullptr ? "  ·  " + trial->summary.message + stallUnderWay(*trial) : "")));
    } else if (trial != nullptr) {
        const std::string place = results::sweepProgress(*run);
        tell(charts::qt(labelOf(trial->summary) + ": " + trial->summary.message +
                        stallUnderWay(*trial) + (place.empty() ? "" : "  ·  " + place)));
    }
}

} // namespace fernbench::ui
