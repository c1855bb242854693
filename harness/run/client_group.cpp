#include "harness/run/client_group.h"

#include "harness/results/stalls.h"

#include <algorithm>
#include <thread>

namespace fernbench::run {

ClientGroup::ClientGroup(std::vector<std::unique_ptr<targets::Client>> clients,
                         workload::PhaseStream& stream, LogicalSize& size, std::uint64_t rate)
    : stream_(stream), size_(size), rate_(static_cast<double>(rate)) {
    for (auto& client : clients) {
        Member& member = members_.emplace_back();
        member.client = std::move(client);
        member.work = std::async(std::launch::async, [this, &member] {
            Status status = work(member);
            if (!status) {
                stop();
            }
            member.endTimedWork();
            return status;
        });
    }
}

// Only a later time is stored, or a thread that was held up here would invent a gap.
TimePoint ClientGroup::noteCompletion(TimePoint now) {
    TimePoint previous = lastCompletion_;
    while (previous < now && !lastCompletion_.compare_exchange_weak(previous, now)) {
    }
    return previous;
}

void ClientGroup::count(Member& member, std::uint64_t rows, std::optional<TimePoint> start) {
    const std::lock_guard lock(member.mutex);
    const TimePoint now = systemClock().now();
    const TimePoint previous = noteCompletion(now);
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
    bool wasCutOff = false;
    FB_TRY(member.client->scan(table, [&](const schema::Row&) {
        wasCutOff = stopping_;
        if (++uncounted == rowsPerCount || wasCutOff) {
            count(member, std::exchange(uncounted, 0), std::nullopt);
        }
        if (wasCutOff) {
            member.endTimedWork();
        }
        return !wasCutOff;
    }));
    if (!wasCutOff) {
        count(member, uncounted, start);
    }
    return {};
}

TimePoint ClientGroup::awaitTurn(std::uint64_t operations) {
    if (rate_ == 0) {
        return systemClock().now();
    }
    const TimePoint due =
        start_ + fromSeconds(static_cast<double>(scheduled_ += operations) / rate_);
    while (!stopping_ && systemClock().now() < due) {
        std::this_thread::sleep_until(
            std::min(due, systemClock().now() + std::chrono::milliseconds(20)));
        if (busy_ == 0) { // Time in which nothing was asked of the target is no gap.
            noteCompletion(systemClock().now());
        }
    }
    return due;
}

Status ClientGroup::work(Member& member) {
    for (workload::Transaction transaction; !stopping_ && FB_TRY(stream_.next(transaction));) {
        const TimePoint start = awaitTurn(transaction.operations);
        if (stopping_) {
            break;
        }
        ++busy_;
        const workload::Step& first = *transaction.statements.front().step;
        if (first.action == workload::Action::Scan) {
            FB_TRY(scan(member, first.table, start));
        } else {
            FB_TRY(member.client->execute(transaction));
            count(member, transaction.operations, start);
            size_.add(transaction);
        }
        --busy_;
        done_ += transaction.operations;
    }
    return member.client->finish();
}

bool ClientGroup::waitUntil(TimePoint time) {
    return std::ranges::all_of(members_, [&](const Member& member) {
        return member.timedWorkDone.wait_until(time) == std::future_status::ready;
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
    if (busy_ > 0) {
        all.waitingSince = lastCompletion_;
    }
    if (rate_ > 0) {
        const double due = std::min(std::floor(rate_ * toSeconds(systemClock().now() - start_)),
                                    static_cast<double>(stream_.limit().value_or(UINT64_MAX)));
        all.backlog = std::max(0.0, due - static_cast<double>(done_));
    }
    return all;
}

} // namespace fernbench::run
