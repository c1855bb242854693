// One connection to a target. Every target's clients get the same transactions.
#pragma once

#include "engine/base/clock.h"
#include "harness/results/answer.h"
#include "harness/workload/phase_stream.h"

#include <atomic>
#include <functional>
#include <memory>

namespace fernbench::targets {

class SqlPort;

/// Why a target that never `runsSql` is skipped.
constexpr std::string_view hasNoSql = "it has no SQL, so it cannot run the workload's statements";

// MySQL's numbers.
constexpr int lockWaitError = 1205;
constexpr int deadlockError = 1213;

/// Whether the server has rolled back the whole transaction: for a deadlock, a row that changed
/// after the snapshot, or a conflict in Group Replication.
constexpr bool losesTransaction(int errorNumber) {
    return errorNumber == deadlockError || errorNumber == 1020 || errorNumber == 3101;
}

/// That, or a lock wait that ran out. The transaction may be tried again.
constexpr bool isConflict(int errorNumber) {
    return losesTransaction(errorNumber) || errorNumber == lockWaitError;
}

/// Whether the target refused a statement for what it asked, as with a duplicate key, and can go
/// on. A lost server, a full or damaged disk and a cancelled call are not that.
bool isStatementError(const Error& error);

/// One thread at a time may use a client. It must end before its target does.
class Client {
public:
    /// Returns false to end the scan.
    using RowVisitor = std::function<bool(const schema::Row&)>;

    virtual ~Client() = default;
    /// Does all the statements atomically, and returns the number of rows read. No scans.
    /// After a deadlock or a lock wait that ran out, it tries them again.
    ///
    /// If they are an operation's own SQL, and the error `isStatementError`, they were rolled back
    /// and the client can go on. Its `serverNumber` is MySQL's on every target, and its message may
    /// quote values. SQL that the target cannot even prepare is no such error: it ends the trial.
    virtual Result<std::uint64_t> execute(workload::Transaction& transaction) = 0;
    virtual Status scan(std::size_t table, const RowVisitor& visit) = 0;
    /// One statement of a profile, which commits by itself. Its result is read to the end.
    virtual Result<results::Answer> runSql(const std::string& statement, bool writes) = 0;
    /// Builds the indexes that the table was made without.
    virtual Status addIndexes(std::size_t table) = 0;
    /// From another thread, makes one of those two, or own SQL, fail soon, if it is under way.
    virtual void cancel() {}
    /// Ends a phase's work, within its time.
    virtual Status finish() { return {}; }
    /// How often it has tried a transaction again. Any thread may ask.
    std::uint64_t retries() const { return retries_; }
    /// After `execute` of own SQL: how long each statement took that its last attempt sent. A
    /// statement that failed is the last. BEGIN and COMMIT are not among them.
    const std::vector<Duration>& statementTimes() const { return statementTimes_; }

protected:
    /// After a transaction's `attempts`th deadlock, waits for a random and growing time, so that
    /// the winner can finish. False if it is time to give up.
    bool pauseToRetry(int attempts);
    /// `execute` for an operation's own SQL.
    Result<std::uint64_t> executeSql(SqlPort& port, const workload::Transaction& transaction);

private:
    Result<std::uint64_t> attemptSql(SqlPort& port, const workload::Transaction& transaction,
                                     bool begins);

    std::vector<Duration> statementTimes_;
    std::atomic<std::uint64_t> retries_ = 0;
};

using Clients = std::vector<std::unique_ptr<Client>>;

} // namespace fernbench::targets
