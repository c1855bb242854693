// Asks a target for its figures on a thread of its own, so that a slow answer delays no sample.
#pragma once

#include "harness/plan/control.h"
#include "harness/targets/api/target.h"

#include <condition_variable>
#include <thread>

namespace fernbench::run {

/// Turns the growth of the totals since `earlier` into readings and waits.
void addDifferences(targets::Observation& seen, const targets::Observation& earlier);

class Observer {
public:
    /// What became of a request to change a setting.
    struct Change {
        TimePoint time;
        std::string name;
        std::string value;
        Status outcome;
        const workload::SettingInfo* setting = nullptr; ///< Null unless it is a live one.
        workload::Settings after;
    };
    struct Seen {
        targets::Observation observation;
        std::vector<results::IndexShape> shapes;
        std::vector<Change> changes;
    };

    /// It also passes on requests for a checkpoint and for changes to the `live` settings.
    Observer(targets::Target& target, Control& control, workload::Settings settings,
             workload::SettingList live);

    /// What has been read since the last call. A reading is given once, never repeated.
    Seen take();
    /// Reads everything now, on the calling thread.
    void refresh();
    /// With a cell for each node.
    std::vector<results::IndexShape> shapesInFull();
    /// Has the target take the measurements that would disturb a phase.
    std::vector<results::PartSize> inspect();
    void describe(results::TrialSummary& summary);

private:
    void loop(const std::stop_token& stop);
    /// Gives the time that the shapes took.
    Duration read(bool withShapes);
    void change(const std::string& name, const std::string& value);

    targets::Target& target_;
    Control& control_;
    std::mutex targetMutex_;
    workload::Settings settings_;
    const workload::SettingList live_;

    std::mutex seenMutex_;
    Seen seen_;
    targets::Observation taken_; ///< The last one that was handed out.

    std::jthread thread_;
};

} // namespace fernbench::run
