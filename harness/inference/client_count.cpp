#include "harness/inference/client_count.h"

#include <vector>

namespace fernbench::inference {

void ClientCount::add(std::uint64_t connection) {
    constexpr std::uint64_t stretchStatements = 50'000;
    lives_.try_emplace(connection, Life{inStretch_}).first->second.last = inStretch_;
    if (++inStretch_ == stretchStatements) {
        closeStretch();
    }
}

void ClientCount::closeStretch() {
    std::vector<std::int64_t> changes(inStretch_ + 1);
    for (const auto& [connection, life] : lives_) {
        ++changes[life.first];
        --changes[life.last + 1];
    }
    std::int64_t working = 0;
    for (std::uint64_t statement = 0; statement < inStretch_; ++statement) {
        working += changes[statement];
        ++statements_[static_cast<std::uint64_t>(working)];
    }
    all_ += inStretch_;
    inStretch_ = 0;
    lives_.clear();
}

std::uint64_t ClientCount::finish() {
    closeStretch();
    std::uint64_t passed = 0;
    for (const auto& [clients, statements] : statements_) {
        passed += statements;
        if (2 * passed >= all_) {
            return clients;
        }
    }
    return 1;
}

} // namespace fernbench::inference
