#include "harness/run/client_group.h"

#include "harness/results/stalls.h"

#include <algorithm>

namespace fernbench::run {

ClientGroup::ClientGroup(std::vector<std::unique_ptr<targets::Client>> clients,
                         workload::PhaseStream& stream, LogicalSize& size)
    : stream_(stream), size_(size), lastCompletion_(systemClock().now()) {
    for (auto& client : clients) {
        Member& member = members_.emplace_back();
        member.client = std::move(client);
        member.work = std::async(std::launch::async, [this, &member] {
            Status status = work(member);
            if (!status) {
                stop();
            }
            return status;
        });
    }
}

void ClientGroup::count(Member& member, std::uint64_t rows, std::optional<TimePoint> start) {
    const TimePoint now = systemClock().now();
    // Only a later time is stored, or a thread that was held up here would invent a gap.
    TimePoint previous = lastCompletion_;
    while (previous < now && !lastCompletion_.compare_exchange_weak(previous, now)) {
    }
    const std::lock_guard lock(member.mutex);
    member.tally.rows += rows;
    member.tally.longestGap = std::max(member.tally.longestGap, now - previous);
    if (toSeconds(now - previous) >= results::StallDetector::leastSeconds) {
        member.tally.longGaps.push_back({previous, now});
    }
    if (start) {
        member.tally.latencies.add(now - *start);
    }
}

Status ClientGroup::scan(Member& member, std::size_t table, TimePoint start) {
    constexpr std::uint64_t rowsPerCount = 1024;
    std::uint64_t uncounted = 0;
    FB_TRY(member.client->scan(table, [&](const schema::Row&) {
        if (++uncounted == rowsPerCount) {
            count(member, std::exchange(uncounted, 0), std::nullopt);
        }
        return !stopping_;
    }));
    count(member, uncounted, start);
    return {};
}

Status ClientGroup::work(Member& member) {
    for (workload::Transaction transaction; !stopping_ && FB_TRY(stream_.next(transaction));) {
        const TimePoint start = systemClock().now();
        const workload::Step& first = *transaction.statements.front().step;
        if (first.action == workload::Action::Scan) {
            FB_TRY(scan(member, first.table, start));
        } else {
            FB_TRY(member.client->execute(transaction));
            count(member, transaction.operations, start);
            size_.add(transaction);
        }
    }
    return {};
}

bool ClientGroup::waitUntil(TimePoint time) {
    return std::ranges::all_of(members_, [&](const Member& member) {
        return member.work.wait_until(time) == std::future_status::ready;
    });
}

Status ClientGroup::outcome() {
    for (Member& member : members_) {
        FB_TRY(member.work.get());
    }
    return {};
}

Tally ClientGroup::takeTally() {
    Tally all;
    for (Member& member : members_) {
        std::unique_lock lock(member.mutex);
        const Tally own = std::exchange(member.tally, {});
        lock.unlock();
        all.rows += own.rows;
        all.latencies.merge(own.latencies);
        all.longestGap = std::max(all.longestGap, own.longestGap);
        all.longGaps.insert(all.longGaps.end(), own.longGaps.begin(), own.longGaps.end());
    }
    return all;
}

} // namespace fernbench::run
