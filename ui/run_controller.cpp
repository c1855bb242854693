#include "ui/run_controller.h"

#include "harness/run/runner.h"

namespace fernbench::ui {
namespace {
/// Drawing takes processor time from the engine that is being measured, so it is kept this rare.
constexpr std::chrono::milliseconds refreshPeriod{300};
} // namespace

RunController::RunController(std::string program, std::string historyPath, QObject* parent)
    : QObject(parent), program_(std::move(program)), historyPath_(std::move(historyPath)) {
    timer_.setInterval(refreshPeriod);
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
    timer_.start();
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
        emit changed();
    }
    if (outcome) {
        emit ended(*outcome ? QString() : QString::fromStdString(outcome->error().message));
    }
}

} // namespace fernbench::ui
