// Where readers have found buffers that waste their time. The background work looks there.
#pragma once

#include "engine/ft/write_batch.h"

#include <deque>
#include <mutex>

namespace fernbench::ft {

/// Any thread may call any method.
class SlowPaths {
public:
    /// From a tree's top to the leaf of a key.
    struct Path {
        TreeId tree{};
        std::string key;
    };

    /// It is forgotten if many are waiting, since readers will find it again.
    void add(TreeId tree, Bytes key) {
        const std::lock_guard lock(mutex_);
        if (bytes_ < limitBytes) {
            bytes_ += sizeof(Path) + key.size();
            paths_.push_back({tree, std::string(key)});
        }
    }

    std::optional<Path> take() {
        const std::lock_guard lock(mutex_);
        if (paths_.empty()) {
            return std::nullopt;
        }
        Path oldest = std::move(paths_.front());
        paths_.pop_front();
        bytes_ -= sizeof(Path) + oldest.key.size();
        return oldest;
    }

private:
    static constexpr std::size_t limitBytes = 16 * kibibyte;

    std::mutex mutex_;
    std::deque<Path> paths_;
    std::size_t bytes_ = 0;
};

} // namespace fernbench::ft
