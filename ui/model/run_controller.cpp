#include "ui/model/run_controller.h"

#include "harness/plan/stoppable.h"
#include "harness/targets/mysql/client/client_file.h"
#include "harness/tuning/tuner.h"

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

RunController::RunController(std::string program, RunStore& store, QObject* parent)
    : QObject(parent), program_(std::move(program)), store_(store) {
    connect(&timer_, &QTimer::timeout, this, &RunController::collect);
}

RunController::~RunController() {
    control_.stop = true;
}

void RunController::start(Job job) {
    if (isRunning()) {
        return;
    }
    control_.stop = false;
    control_.abandon = false;
    hasBegun_ = false;
    thread_ = std::jthread([this, job = std::move(job)] {
        Result<results::Run> outcome = work(job);
        const std::lock_guard lock(mutex_);
        outcome_ = std::move(outcome);
        QMetaObject::invokeMethod(this, &RunController::collect, Qt::QueuedConnection);
    });
    timer_.start(refreshPeriod);
    emit changed();
}

Status RunController::addStoredPassword(targets::ServerAddress& server) {
    server = FB_TRY(unlessStopped(control_, [address = server] {
        return Result<targets::ServerAddress>(withStoredPassword(address));
    }));
    return {};
}

Result<results::Run> RunController::work(Job job) {
    results::History history = FB_TRY(results::History::open(store_.historyPath()));
    const auto listen = [this](const results::Run&, const results::RunUpdate& update) {
        const std::lock_guard lock(mutex_);
        updates_.push_back(update);
    };
    if (auto* watched = std::get_if<watch::WatchRequest>(&job)) {
        FB_TRY(addStoredPassword(watched->server));
        return watch::execute(*watched, history, control_, listen);
    }
    auto& request = std::get<run::Request>(job);
    FB_TRY(request.server ? addStoredPassword(*request.server) : Status());
    const auto approve = [this](const run::Briefing& briefing) -> Status {
        isApproved_ = false; // A run may ask twice.
        QMetaObject::invokeMethod(
            this, [this, briefing] { emit briefed(briefing); }, Qt::QueuedConnection);
        while (!isApproved_ && !control_.stop) {
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        }
        return control_.stop ? fail(ErrorCode::Cancelled, "stopped") : Status();
    };
    return tuning::runOrTune(std::move(request), program_, history, control_, listen, approve);
}

void RunController::stop() {
    control_.abandon = control_.stop.exchange(true);
    emit changed();
}

void RunController::collect() {
    std::unique_lock lock(mutex_);
    RunStore::LiveNews news{.updates = std::exchange(updates_, {})};
    std::optional<Result<results::Run>> outcome = std::exchange(outcome_, std::nullopt);
    lock.unlock();

    news.isOfNewRun = !news.updates.empty() && !std::exchange(hasBegun_, true);
    if (outcome) {
        timer_.stop();
        thread_.join();
        if (*outcome) {
            news.whole = std::move(**outcome);
        }
    }
    const bool isReading = results::isKnown(shareRead());
    if (std::exchange(wasReading_, isReading) || isReading || outcome || !news.updates.empty()) {
        const std::chrono::milliseconds start = threadTime();
        if (hasBegun_) {
            store_.updateLive(std::move(news));
        }
        emit changed();
        // By then it has been painted.
        QTimer::singleShot(1, this, [this, start] {
            timer_.setInterval(std::clamp(periodsPerDrawing * (threadTime() - start), refreshPeriod,
                                          longestPeriod));
        });
    }
    if (outcome) {
        emit ended(*outcome ? Status() : Failure(outcome->error()));
    }
}

} // namespace fernbench::ui
