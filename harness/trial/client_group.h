// The client threads of one phase, and what they count.
#pragma once

#include "harness/targets/api/target.h"
#include "harness/trial/logical_size.h"
#include "harness/trial/mix_operations.h"
#include "harness/trial/pacer.h"
#include "harness/trial/row_ledger.h"
#include "harness/trial/tally.h"

#include <deque>
#include <future>

namespace fernbench::run {

class ClientGroup {
public:
    /// Starts a thread for each client. The stream and the size must outlive the group. `rate` is
    /// the operations to offer each second; with zero, each follows the last at once. A ledger is
    /// told of each transaction, and ends the clients when it is closed. `places` has one for each
    /// of the profile's operations.
    ClientGroup(std::vector<std::unique_ptr<targets::Client>> clients,
                workload::PhaseStream& stream, LogicalSize& size, std::uint64_t rate,
                RowLedger* ledger, std::vector<OperationPlaces> places);
    ~ClientGroup() { stop(); }

    /// Makes each client end after its current transaction.
    void stop() { stopping_ = true; }
    /// Likewise, but one that waits for its turn is still done, so no row number goes unused.
    void finish() { finishing_ = true; }
    void setRate(std::uint64_t rate) { pacer_.setRate(rate); }
    /// Whether all have done their timed work, after waiting until this time at most.
    bool waitUntil(TimePoint time);
    /// The first error of any client.
    Status outcome();

    /// Since the last call.
    Tally takeTally();
    TimePoint lastCompletion() const { return counter_.lastCompletion(); }

private:
    struct Member {
        std::unique_ptr<targets::Client> client;
        std::size_t number = 0; ///< Its place among the members.
        /// When its transaction is or was due. The latest time while it has none.
        std::atomic<TimePoint> due = TimePoint::max();
        std::atomic<std::uint64_t> begun = 0;
        std::atomic<std::uint64_t> commits = 0;
        std::atomic<std::uint64_t> failures = 0;
        /// Before its thread ends, if it has the rest of an unwanted result to discard.
        std::once_flag once;
        std::promise<void> timedWork;
        std::future<void> timedWorkDone = timedWork.get_future();
        std::future<Status> work; ///< Last, so that it is waited for before the rest is destroyed.

        void endTimedWork() {
            std::call_once(once, [this] { timedWork.set_value(); });
        }
    };

    Status work(Member& member);
    Status transact(Member& member, workload::Transaction& transaction, TimePoint start);
    /// Returns the time from which the transaction's latency counts: when its last operation is
    /// due.
    TimePoint awaitTurn(Member& member, std::uint64_t operations);
    Status scan(Member& member, std::size_t table, TallyCounter::Ended ended);
    /// Counts the statements of the last attempt at a transaction in SQL, by their classes.
    void countStatements(const Member& member, const workload::Transaction& transaction, int error);

    workload::PhaseStream& stream_;
    LogicalSize& size_;
    RowLedger* ledger_;
    Pacer pacer_;
    const std::vector<OperationPlaces> places_;
    TallyCounter counter_;
    std::atomic<std::size_t> working_; ///< Clients that have not run out of work.

    std::atomic<bool> stopping_ = false;
    std::atomic<bool> finishing_ = false;
    std::deque<Member> members_;
};

} // namespace fernbench::run
