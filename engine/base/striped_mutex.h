// A lock for what many threads read and few change. Each processor has a stripe of it, so readers
// on different processors write to no memory in common.
#pragma once

#include <sched.h>

#include <algorithm>
#include <bit>
#include <mutex>
#include <thread>
#include <vector>

namespace fernbench {

/// A reader locks one stripe, and may change that stripe's `Own`. A writer locks the whole, as it
/// would a plain mutex. Neither may lock it again meanwhile.
template <typename Own>
class StripedMutex {
public:
    struct alignas(128) Stripe {
        std::mutex mutex;
        Own own{};
    };

    /// That of the processor which the caller is on.
    Stripe& nearest() {
        return stripes_[static_cast<std::size_t>(sched_getcpu()) & (stripes_.size() - 1)];
    }
    std::vector<Stripe>& stripes() { return stripes_; }

    void lock() {
        for (Stripe& stripe : stripes_) {
            stripe.mutex.lock();
        }
    }
    void unlock() {
        for (Stripe& stripe : stripes_) {
            stripe.mutex.unlock();
        }
    }

private:
    /// A power of two. More would cost writers more than they would save readers.
    static std::size_t stripeCount() {
        static const std::size_t count =
            std::bit_ceil(std::clamp(std::thread::hardware_concurrency(), 1U, 16U));
        return count;
    }

    std::vector<Stripe> stripes_{stripeCount()};
};

} // namespace fernbench
