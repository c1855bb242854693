// Asks a target for its figures on a thread of its own, so that a slow answer delays no sample.
#pragma once

#include "harness/run/control.h"
#include "harness/targets/target.h"

#include <condition_variable>
#include <thread>

namespace fernbench::run {

class Observer {
public:
    struct Seen {
        targets::Observation observation;
        std::vector<results::IndexShape> shapes;
    };

    /// It also passes on requests for a checkpoint.
    Observer(targets::Target& target, Control& control);

    /// What has been read since the last call. A reading is given once, never repeated.
    Seen take();
    /// Reads everything now, on the calling thread.
    void refresh();
    /// Has the target take the measurements that would disturb a phase.
    std::vector<results::PartSize> inspect();
    void describe(results::TrialSummary& summary);

private:
    void loop(const std::stop_token& stop);
    void read(bool withShapes);

    targets::Target& target_;
    Control& control_;
    std::mutex targetMutex_;
    std::mutex seenMutex_;
    Seen seen_;
    std::jthread thread_;
};

} // namespace fernbench::run
