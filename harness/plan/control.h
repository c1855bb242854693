// Requests to a run, or to a trial, from another thread or from a signal handler.
#pragma once

#include "engine/base/progress.h"
#include "harness/results/record.h"

#include <atomic>
#include <mutex>
#include <utility>

namespace fernbench::run {

struct Control {
    /// End after the transactions under way, and keep what was measured.
    std::atomic<bool> stop = false;
    /// Do not wait for that: kill the worker.
    std::atomic<bool> abandon = false;
    /// Cleared when it has been passed on.
    std::atomic<bool> checkpoint = false;

    /// Asks the trial under way to change a setting. Not for a signal handler.
    void change(std::string name, std::string value) {
        const std::lock_guard lock(mutex_);
        changes_.emplace_back(std::move(name), std::move(value));
    }
    results::Choices takeChanges() {
        const std::lock_guard lock(mutex_);
        return std::exchange(changes_, {});
    }

    /// For reading the user's files before the first trial. A stop cancels that.
    Progress reading() const {
        return [this](double share) {
            shareRead_ = share < 1 ? share : results::absent;
            return !stop;
        };
    }
    /// Absent until that reading has begun, and once it has reported its end.
    double shareRead() const { return shareRead_; }

private:
    mutable std::atomic<double> shareRead_ = results::absent;
    std::mutex mutex_;
    results::Choices changes_;
};

} // namespace fernbench::run
