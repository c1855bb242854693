// How a long operation reports its progress, and is cancelled.
#pragma once

#include "engine/base/result.h"

#include <algorithm>
#include <functional>

namespace fernbench {

/// Called now and then on the caller's thread, with the share that is done, from 0 to 1. Returning
/// false makes the operation fail with `Cancelled`. It may be empty.
using Progress = std::function<bool(double share)>;

inline Status report(const Progress& progress, double done, double total = 1) {
    if (progress && !progress(total > 0 ? std::min(done / total, 1.0) : 1)) {
        return fail(ErrorCode::Cancelled, "it was cancelled");
    }
    return {};
}

/// For a step that makes up the stretch from `start` to `end` of the whole.
inline Progress partOf(const Progress& whole, double start, double end) {
    return [=](double share) { return !whole || whole(start + share * (end - start)); };
}

} // namespace fernbench
