#include "ui/widgets/progress_line.h"

#include "ui/widgets/widgets.h"

#include <QHBoxLayout>
#include <QProgressBar>

#include <utility>

namespace fernbench::ui {

ProgressLine::ProgressLine(std::function<void()> whenCancelled)
    : whenCancelled_(std::move(whenCancelled)), title_(plainLabel(Tone::Normal)),
      bar_(new QProgressBar), button_(makeButton("cancelJob", "Cancel")) {
    title_->setObjectName("job");
    title_->setWordWrap(false);
    bar_->setObjectName("jobProgress");
    bar_->setAccessibleName("Progress");
    bar_->setRange(0, 1000);
    bar_->setTextVisible(false);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(10);
    row->addWidget(title_);
    row->addWidget(bar_, 1);
    row->addWidget(button_);
    timer_.setInterval(100);
    connect(&timer_, &QTimer::timeout, this, [this] {
        bar_->setValue(static_cast<int>(job_->share * bar_->maximum()));
        show();
    });
    connect(button_, &QPushButton::clicked, this, &ProgressLine::toggle);
    hide();
}

void ProgressLine::begin(const QString& title, std::function<void()> again) {
    job_->isCancelled = true;
    job_ = std::make_shared<Job>();
    again_ = std::move(again);
    showText(*title_, title + "…");
    bar_->setValue(0);
    button_->setText("Cancel");
    timer_.start();
    show();
}

void ProgressLine::clear() {
    job_->isCancelled = true;
    timer_.stop();
    hide();
}

void ProgressLine::toggle() {
    if (whenCancelled_) {
        clear();
        whenCancelled_();
        return;
    }
    if (job_->isCancelled.exchange(true)) {
        std::exchange(again_, {})();
        return;
    }
    timer_.stop();
    title_->setText(title_->text().chopped(1) + " was cancelled");
    button_->setText("Start again");
}

} // namespace fernbench::ui
