// What a worker is to do. It crosses a socket, so that no password is among a process's arguments.
#pragma once

#include "engine/base/result.h"
#include "harness/plan/request.h"

#include <string>

namespace fernbench::run {

struct Order {
    enum class Job { Trial, Recover, CleanUp };

    Request request; ///< With one target.
    std::string scratch;
    Job job = Job::Trial;

    std::string encode() const;
    static Result<Order> decode(const std::string& bytes);

    /// How long its worker may take to stop. A kept store has to be made whole first.
    Duration stopPatience() const;
};

} // namespace fernbench::run
