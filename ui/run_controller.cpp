#include "ui/run_controller.h"

#include "harness/run/runner.h"

#include <algorithm>
#include <ctime>

namespace fernbench::ui {
namespace {
/// Drawing takes processor time from the engine that is being measured, so it is kept this rare,
/// and rarer where it would take more than a share of the time.
constexpr std::chrono::milliseconds refreshPeriod{300};
constexpr std::chrono::milliseconds longestPeriod{3000};
constexpr int periodsPerDrawing = 30;

std::chrono::milliseconds threadTime() {
    timespec used{};
    ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return std::chrono::milliseconds(used.tv_sec * 1000 + used.tv_nsec / 1'000'000);
}
} // namespace

RunController::RunController(std::string program, std::string historyPath, QObject* parent)
    : QObject(parent), program_(std::move(program)), historyPath_(std::move(historyPath)) {

    connect(&timer_, &QTimer::timeout, this, &RunController::collect);
}

RunController::~RunController() {
    control_.stop = true;
}

void RunController::start(run::Request request) {
    if (isRunning()) {
        return;
    }
    control_.stop = false;
    control_.abandon = false;
    hasBegun_ = false;
    thread_ = std::jthread([this, request = std::move(request)] {
        const auto work = [&]() -> Status {
            results::History history = FB_TRY(results::History::open(historyPath_));
            FB_TRY(run::execute(request, program_, history, control_,
                                [this](const results::Run&, const results::RunUpdate& update) {
                                    const std::lock_guard lock(mutex_);
                                    updates_.push_back(update);
                                }));
            return {};
        };
        Status outcome = work();
        const std::lock_guard lock(mutex_);
        outcome_ = std::move(outcome);
    });
    timer_.start(refreshPeriod);
    emit changed();
}

void RunController::stop() {
    control_.abandon = control_.stop.exchange(true);
    emit changed();
}

void RunController::collect() {
    std::unique_lock lock(mutex_);
    const std::vector<results::RunUpdate> updates = std::exchange(updates_, {});
    const std::optional<Status> outcome = std::exchange(outcome_, std::nullopt);
    lock.unlock();

    for (const results::RunUpdate& update : updates) {
        if (!std::exchange(hasBegun_, true)) {
            runs_.assign(1, {});
        }
        runs_.front().apply(update);
    }
    if (outcome) {
        timer_.stop();
        thread_.join();
    }
    if (outcome || !updates.empty()) {
        const std::chrono::milliseconds start = threadTime();
        emit changed();
        // By then it has been painted.
        QTimer::singleShot(1, this, [this, start] {
            timer_.setInterval(std::clamp(periodsPerDrawing * (threadTime() - start), refreshPeriod,
                                          longestPeriod));
        });
    }
    if (outcome) {
        emit ended(*outcome ? QString() : QString::fromStdString(outcome->error().message));
    }
}

} // namespace fernbench::ui
