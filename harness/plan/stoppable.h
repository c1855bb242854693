// Waiting for a call that cannot be interrupted, such as one to a server that hangs.
#pragma once

#include "engine/base/result.h"
#include "harness/plan/control.h"

#include <future>
#include <thread>

namespace fernbench::run {

/// After a stop it fails with `Cancelled` and leaves `work` to end by itself, so that must own all
/// it uses.
template <typename Work>
std::invoke_result_t<Work> unlessStopped(const Control& control, Work work) {
    std::packaged_task task(std::move(work));
    auto outcome = task.get_future();
    std::thread thread(std::move(task));
    while (outcome.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
        if (control.stop) {
            thread.detach();
            return fail(ErrorCode::Cancelled, "stopped");
        }
    }
    thread.join();
    return outcome.get();
}

} // namespace fernbench::run
