// Tells a server that hangs from one that only stalls, by asking it for nothing each second.
#pragma once

#include "engine/base/clock.h"
#include "harness/targets/api/server_address.h"

#include <functional>
#include <thread>

namespace fernbench::targets {

/// `alarm` is called once, on that thread, if the server has given no answer for so long. A refusal
/// is an answer.
std::jthread startWatchdog(ServerAddress address, Duration patience, std::function<void()> alarm);

} // namespace fernbench::targets
