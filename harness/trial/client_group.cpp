#include "harness/trial/client_group.h"

#include <algorithm>
#include <thread>

namespace fernbench::run {

ClientGroup::ClientGroup(std::vector<std::unique_ptr<targets::Client>> clients,
                         workload::PhaseStream& stream, LogicalSize& size, std::uint64_t rate,
                         RowLedger* ledger, std::vector<OperationPlaces> places)
    : stream_(stream), size_(size), ledger_(ledger), pacer_(rate), places_(std::move(places)),
      counter_(clients.size()), working_(clients.size()) {
    for (auto& client : clients) {
        Member& member = members_.emplace_back();
        member.client = std::move(client);
        member.number = members_.size() - 1;
    }
    for (Member& member : members_) {
        member.work = std::async(std::launch::async, [this, &member] {
            Status status = work(member);
            --working_;
            if (status) {
                status = member.client->finish();
            }
            if (!status) {
                stop();
            }
            member.endTimedWork();
            return status;
        });
    }
}

Status ClientGroup::scan(Member& member, std::size_t table, TallyCounter::Ended ended) {
    constexpr std::uint64_t rowsPerCount = 1024;
    bool wasCutOff = false;
    ended.rows = 0;
    FB_TRY(member.client->scan(table, [&](const schema::Row&) {
        wasCutOff = stopping_ || finishing_;
        if (++ended.rows == rowsPerCount || wasCutOff) {
            counter_.count(member.number,
                           {.operation = ended.operation, .rows = std::exchange(ended.rows, 0)});
        }
        if (wasCutOff) {
            member.endTimedWork();
        }
        return !wasCutOff;
    }));
    if (!wasCutOff) {
        counter_.count(member.number, ended);
        ++member.commits;
    }
    return {};
}

TimePoint ClientGroup::awaitTurn(Member& member, std::uint64_t operations) {
    Pacer::Turn turn = pacer_.take(operations);
    member.due = turn.due;
    for (TimePoint now = systemClock().now(); !stopping_ && now < turn.due;
         now = systemClock().now()) {
        // Time in which nothing was asked of the target is no gap.
        if (std::ranges::all_of(members_,
                                [&](const Member& one) { return one.due.load() > now; })) {
            counter_.noteIdle(now);
        }
        std::this_thread::sleep_until(std::min(turn.due, now + std::chrono::milliseconds(20)));
        turn = pacer_.holds(turn) ? turn : pacer_.take(operations);
        member.due = turn.due;
    }
    return turn.due;
}

void ClientGroup::countStatements(const Member& member, const workload::Transaction& transaction,
                                  int error) {
    const std::span<const Duration> times = member.client->statementTimes();
    const OperationPlaces& places = places_[transaction.operation];
    for (std::size_t i = 0; i < std::min(times.size(), transaction.sql.size()); ++i) {
        counter_.countPart(member.number, places.statements.at(transaction.sql[i].statement),
                           times[i], i + 1 == times.size() ? error : 0);
    }
}

Status ClientGroup::transact(Member& member, workload::Transaction& transaction, TimePoint start) {
    TallyCounter::Ended ended{places_[transaction.operation].whole, start, transaction.operations};
    if (!transaction.isOwnSql() &&
        transaction.statements.front().step->action == workload::Action::Scan) {
        return scan(member, transaction.statements.front().step->table, ended);
    }
    const std::uint64_t retriesBefore = member.client->retries();
    if (const Result<std::uint64_t> done = member.client->execute(transaction); !done) {
        if (!transaction.isOwnSql() || !targets::isStatementError(done.error())) {
            return Failure(done.error());
        }
        ended.error = done.error().serverNumber;
    }
    ended.retries = member.client->retries() - retriesBefore;
    counter_.count(member.number, ended);
    if (transaction.isOwnSql()) {
        countStatements(member, transaction, ended.error);
    }
    if (ended.error != 0) {
        ++member.failures;
        return {};
    }
    ++member.commits;
    size_.add(transaction);
    if (ledger_ != nullptr) {
        ledger_->commit(transaction);
    }
    return {};
}

Status ClientGroup::work(Member& member) {
    for (workload::Transaction transaction;
         !stopping_ && !finishing_ && FB_TRY(stream_.next(transaction));) {
        const TimePoint start = awaitTurn(member, transaction.operations);
        if (stopping_ || (ledger_ != nullptr && !ledger_->begin(transaction))) {
            break;
        }

        ++member.begun;
        if (Status done = transact(member, transaction, start); !done) {
            // After a failed connection or disk, it may have been committed or not.
            member.failures += done.error().code == ErrorCode::Io ? 0 : 1;
            return done;
        }
        member.due = TimePoint::max();
        pacer_.noteDone(transaction.operations);
    }
    return {};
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
    Tally all = counter_.take(working_ > 0);
    for (Member& member : members_) {
        // The outcomes are read first, so that they never outnumber the attempts.
        const std::uint64_t retries = member.client->retries();
        all.commits += member.commits;
        all.failures += member.failures + retries;
        all.attempts += member.begun + retries;
    }
    all.backlog = pacer_.backlog(stream_.limit().value_or(UINT64_MAX));
    return all;
}

} // namespace fernbench::run
