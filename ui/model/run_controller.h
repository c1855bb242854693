// Runs an experiment, or watches a server, on a thread of its own, and passes its news to the
// store.
#pragma once

#include "harness/plan/briefing.h"
#include "harness/plan/control.h"
#include "harness/plan/request.h"
#include "harness/watch/watch.h"
#include "ui/model/run_store.h"

#include <QObject>
#include <QTimer>

#include <mutex>
#include <thread>
#include <variant>

namespace fernbench::ui {

class RunController final : public QObject {
    Q_OBJECT

public:
    using Job = std::variant<run::Request, watch::WatchRequest>;

    RunController(std::string program, RunStore& store, QObject* parent);
    /// Stops a run under way, and waits until it is saved and cleaned up.
    ~RunController() override;

    void start(Job job);
    /// The user's answer to `briefed`, for which the run waits.
    void answer(bool agrees) { (agrees ? isApproved_ : control_.stop) = true; }
    /// A second call does not wait for the trial to end by itself.
    void stop();
    void requestCheckpoint() { control_.checkpoint = true; }
    void change(std::string name, std::string value) {
        control_.change(std::move(name), std::move(value));
    }

    bool isRunning() const { return thread_.joinable(); }
    bool isStopping() const { return isRunning() && control_.stop; }
    /// Of the files that are read before the first trial; absent at other times.
    double shareRead() const { return hasBegun_ ? results::absent : control_.shareRead(); }

signals:
    void changed();
    void briefed(const fernbench::run::Briefing& briefing);
    /// An error means that the run did not begin.
    void ended(const fernbench::Status& begun);

private:
    /// On the run's thread.
    Result<results::Run> work(Job job);
    Status addStoredPassword(targets::ServerAddress& server);
    void collect();

    const std::string program_;
    RunStore& store_;
    bool hasBegun_ = false;
    bool wasReading_ = false;
    QTimer timer_;
    run::Control control_;
    std::atomic<bool> isApproved_ = false;

    std::mutex mutex_;
    std::vector<results::RunUpdate> updates_;
    std::optional<Result<results::Run>> outcome_;

    std::jthread thread_;
};

} // namespace fernbench::ui
