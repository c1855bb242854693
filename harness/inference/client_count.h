// Estimates how many clients were at work together, from the order of a log's statements.

#pragma once

#include <cstdint>
#include <map>

namespace fernbench::inference {

/// Within each stretch of the log, a connection is at work from its first statement to its last. So
/// a pool counts with its size, and brief connections count only while they overlap.
class ClientCount {
public:
    void add(std::uint64_t connection);
    /// The number that was at work during the median statement; at least one.
    std::uint64_t finish();

private:
    struct Life {
        std::uint64_t first = 0;
        std::uint64_t last = 0;
    };

    void closeStretch();

    std::uint64_t inStretch_ = 0;
    std::map<std::uint64_t, Life> lives_;
    /// By the number of clients, the statements that ran while so many were at work.
    std::map<std::uint64_t, std::uint64_t> statements_;
    std::uint64_t all_ = 0;
};

} // namespace fernbench::inference
