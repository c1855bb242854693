#include "harness/results/operation_figures.h"

#include "engine/base/bytes.h"
#include "engine/base/text.h"

#include <fmt/format.h>

namespace fernbench::results {
namespace {

template <typename Key>
std::uint64_t sumOfCounts(const std::map<Key, std::uint64_t>& counts) {
    std::uint64_t sum = 0;
    for (const auto& [key, count] : counts) {
        sum += count;
    }
    return sum;
}

} // namespace

std::uint64_t OperationFigures::errors() const {
    return sumOfCounts(errorsByNumber);
}

std::uint64_t OperationFigures::leftOut() const {
    return sumOfCounts(leftOutByReason);
}

void OperationFigures::addCounts(const OperationFigures& other) {
    succeeded += other.succeeded;
    retries += other.retries;
    for (const auto& [number, times] : other.errorsByNumber) {
        errorsByNumber[number] += times;
    }
    for (const auto& [reason, times] : other.leftOutByReason) {
        leftOutByReason[reason] += times;
    }
}

std::string keptFingerprint(std::string fingerprint) {
    constexpr std::size_t limitBytes = 4096;
    constexpr std::size_t endingBytes = 32;
    if (fingerprint.size() <= limitBytes) {
        return fingerprint;
    }
    std::size_t end = limitBytes - endingBytes;
    while (end > 0 && continuesCharacter(fingerprint[end])) {
        --end;
    }
    return fmt::format("{}… ({:016x})", fingerprint.substr(0, end), checksum(fingerprint));
}

} // namespace fernbench::results
