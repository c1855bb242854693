#include "harness/trial/tally.h"

#include "harness/results/stalls.h"

#include <algorithm>
#include <utility>

namespace fernbench::run {

void OperationTally::merge(const OperationTally& other) {
    succeeded += other.succeeded;
    latencies.merge(other.latencies);
    time += other.time;
    retries += other.retries;
    for (const auto& [number, count] : other.errorsByNumber) {
        errorsByNumber[number] += count;
    }
    for (const auto& [reason, count] : other.leftOutByReason) {
        leftOutByReason[reason] += count;
    }
}

// Only a later time is stored, or a thread that was held up here would invent a gap.
TimePoint TallyCounter::noteCompletion(TimePoint now) {
    TimePoint previous = lastCompletion_;
    while (previous < now && !lastCompletion_.compare_exchange_weak(previous, now)) {
    }
    return previous;
}

void TallyCounter::count(std::size_t client, const Ended& ended) {
    Own& own = clients_[client];
    const std::uint64_t rows = ended.error == 0 ? ended.rows : 0;
    const std::lock_guard lock(own.mutex);
    const TimePoint now = systemClock().now();
    const TimePoint previous = noteCompletion(now);
    const std::uint64_t rowsBefore = rows_.fetch_add(rows);
    own.tally.longestGap = std::max(own.tally.longestGap, now - previous);
    if (toSeconds(now - previous) >= results::StallDetector::leastSeconds) {
        own.tally.longGaps.push_back({previous, now, rowsBefore});
    }
    // The sums over the operations are left to `take`, so that each is counted only once here.
    OperationTally& operation = own.tally.operations[ended.operation];
    operation.succeeded += rows;
    operation.retries += ended.retries;
    if (ended.error != 0) {
        ++operation.errorsByNumber[ended.error];
    } else if (ended.start) {
        operation.latencies.add(now - *ended.start);
        operation.time += now - *ended.start;
    }
}

void TallyCounter::countPart(std::size_t client, std::size_t operation, Duration time, int error) {
    Own& own = clients_[client];
    const std::lock_guard lock(own.mutex);
    OperationTally& part = own.parts[operation];
    if (error != 0) {
        ++part.errorsByNumber[error];
        return;
    }
    ++part.succeeded;
    part.latencies.add(time);
    part.time += time;
}

void TallyCounter::leaveOut(std::size_t client, std::size_t operation, const std::string& reason) {
    Own& own = clients_[client];
    const std::lock_guard lock(own.mutex);
    ++own.tally.operations[operation].leftOutByReason[reason];
}

Tally TallyCounter::take(bool isWorking) {
    Tally all;
    for (Own& own : clients_) {
        std::unique_lock lock(own.mutex);
        Tally tally = std::exchange(own.tally, {});
        std::map<std::size_t, OperationTally> parts = std::exchange(own.parts, {});
        lock.unlock();
        all.longestGap = std::max(all.longestGap, tally.longestGap);
        all.longGaps.insert(all.longGaps.end(), tally.longGaps.begin(), tally.longGaps.end());
        for (const auto& [place, operation] : tally.operations) {
            all.rows += operation.succeeded;
            all.latencies.merge(operation.latencies);
        }
        for (std::map<std::size_t, OperationTally>* some : {&tally.operations, &parts}) {
            all.operations.merge(*some); // It leaves behind those that another client had too.
            for (const auto& [place, operation] : *some) {
                all.operations[place].merge(operation);
            }
        }
    }
    if (isWorking) {
        const TimePoint now = systemClock().now();
        const std::uint64_t rows = rows_;
        all.openGap = {lastCompletion_, now, rows};
    }
    return all;
}

} // namespace fernbench::run
