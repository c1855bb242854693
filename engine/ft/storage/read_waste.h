// The time that reads have lost to a run or an arena: looking into it in vain, merging it with
// others, or passing over its deletes. Once that would have paid for flushing it, it is flushed.
// So a tree that is mostly read comes to be read like a B-tree.
#pragma once

#include <atomic>
#include <cstdint>

namespace fernbench::ft {

/// Rough times in nanoseconds. Only their ratios matter.
namespace cost {
constexpr std::uint64_t deadMessage = 20;
constexpr std::uint64_t filterProbe = 15;
constexpr std::uint64_t blockSearch = 250;
constexpr std::uint64_t cursorSource = 600;
constexpr std::uint64_t unpackedByte = 1;
constexpr std::uint64_t diskRead = 50'000;
/// A flush is done in the background, so readers pay only about a third of its time.
constexpr std::uint64_t flushedByte = 2;
constexpr std::uint64_t flushJob = 30'000;
} // namespace cost

class ReadWaste {
public:
    void add(std::uint64_t time) { total_.fetch_add(time, std::memory_order_relaxed); }
    std::uint64_t total() const { return total_.load(std::memory_order_relaxed); }

    /// Whether it has grown by `step` since this last gave true.
    bool hasGrownBy(std::uint64_t step) {
        const std::uint64_t now = total();
        if (now < noted_.load(std::memory_order_relaxed) + step) {
            return false;
        }
        noted_.store(now, std::memory_order_relaxed);
        return true;
    }

private:
    std::atomic<std::uint64_t> total_ = 0;
    std::atomic<std::uint64_t> noted_ = 0;
};

} // namespace fernbench::ft
