// Who holds the lock of each key, by a 64-bit hash. Two keys with one hash would only wait for each
// other needlessly.
#pragma once

#include "engine/base/result.h"

#include <tsl/robin_map.h>

#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

namespace fernbench::table {

/// Any thread may call any method. A call nearly always touches a single cache line.
template <typename Owner>
class KeyOwners {
public:
    /// Gives the key to `owner` if it is free. Returns who had it before.
    Owner* take(std::uint64_t hash, Owner* owner) {
        Shard& shard = shardOf(hash);
        const std::lock_guard lock(shard);
        if (Owner* holder = shard.find(hash)) {
            return holder;
        }
        if (shard.count < shard.first.size()) {
            shard.first[shard.count++] = {hash, owner};
            return nullptr;
        }
        if (!shard.rest) {
            shard.rest = std::make_unique<Map>();
        }
        shard.rest->emplace(hash, owner);
        return nullptr;
    }

    /// Null if the key is free.
    Owner* find(std::uint64_t hash) const {
        Shard& shard = shardOf(hash);
        const std::lock_guard lock(shard);
        return shard.find(hash);
    }

    void release(std::uint64_t hash) {
        constexpr std::size_t keptBuckets = 16;
        Shard& shard = shardOf(hash);
        const std::lock_guard lock(shard);
        for (std::size_t i = 0; i < shard.count; ++i) {
            if (shard.first[i].first == hash) {
                shard.first[i] = shard.first[--shard.count];
                return;
            }
        }
        FB_CHECK(shard.rest && shard.rest->erase(hash) == 1);
        if (shard.rest->empty() && shard.rest->bucket_count() > keptBuckets) {
            shard.rest.reset();
        }
    }

private:
    using Map = tsl::robin_map<std::uint64_t, Owner*>;
    static constexpr int shardBits = 10;

    /// It is its own lock, since a mutex would leave no room in the line.
    struct alignas(64) Shard {
        void lock() {
            while (isBusy.exchange(true, std::memory_order_acquire)) {
                std::this_thread::yield();
            }
        }
        void unlock() { isBusy.store(false, std::memory_order_release); }

        Owner* find(std::uint64_t hash) const {
            for (std::size_t i = 0; i < count; ++i) {
                if (first[i].first == hash) {
                    return first[i].second;
                }
            }
            if (!rest) {
                return nullptr;
            }
            const auto found = rest->find(hash);
            return found != rest->end() ? found->second : nullptr;
        }

        std::atomic<bool> isBusy = false;
        std::uint32_t count = 0;
        std::array<std::pair<std::uint64_t, Owner*>, 3> first{};
        std::unique_ptr<Map> rest;
    };

    Shard& shardOf(std::uint64_t hash) const { return shards_[hash >> (64 - shardBits)]; }

    mutable std::vector<Shard> shards_ = std::vector<Shard>(std::size_t{1} << shardBits);
};

} // namespace fernbench::table
