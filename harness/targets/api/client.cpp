#include "harness/targets/api/client.h"

#include <random>
#include <thread>

namespace fernbench::targets {

bool Client::pauseToRetry(int attempts) {
    constexpr int attemptLimit = 1000;
    thread_local std::minstd_rand random(std::random_device{}());
    std::this_thread::sleep_for(
        std::chrono::microseconds(random() % (50U << std::min(attempts, 10))));
    retries_ += attempts < attemptLimit ? 1 : 0;
    return attempts < attemptLimit;
}

} // namespace fernbench::targets
