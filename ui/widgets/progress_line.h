// Runs one long job off the window's thread, and shows its progress with a button that cancels it.
#pragma once

#include "engine/base/progress.h"
#include "ui/model/background.h"

#include <QTimer>
#include <QWidget>

#include <atomic>
#include <memory>

class QLabel;
class QProgressBar;
class QPushButton;

namespace fernbench::ui {

/// It is hidden while there is no job.
class ProgressLine final : public QWidget {
public:
    /// After Cancel it hides and calls `whenCancelled`. Without that, it offers to start again.
    explicit ProgressLine(std::function<void()> whenCancelled = {});
    ~ProgressLine() override { job_->isCancelled = true; }

    /// Cancels the job before. `work` takes a `Progress`, and must own all that it uses. `done`
    /// gets its result, unless it was cancelled.
    template <typename Work, typename Done>
    void start(const QString& title, const Work& work, const Done& done) {
        begin(title, [this, title, work, done] { start(title, work, done); });
        inBackground(
            this,
            [work, job = job_] {
                return work([job](double share) {
                    job->share = share;
                    return !job->isCancelled;
                });
            },
            [this, done, job = job_](const auto& result) {
                if (!job->isCancelled) {
                    clear();
                    done(result);
                }
            });
    }

    /// For a job that is mostly over at once, so that the line does not flicker.
    void hideUnlessSlow() { hide(); }

    /// Cancels the job, and forgets it.
    void clear();

private:
    struct Job {
        std::atomic<double> share = 0;
        std::atomic<bool> isCancelled = false;
    };

    void begin(const QString& title, std::function<void()> again);
    void toggle();

    std::shared_ptr<Job> job_ = std::make_shared<Job>();
    const std::function<void()> whenCancelled_;
    std::function<void()> again_;
    QTimer timer_;
    QLabel* title_;
    QProgressBar* bar_;
    QPushButton* button_;
};

} // namespace fernbench::ui
