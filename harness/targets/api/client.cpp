#include "harness/targets/api/client.h"

#include "harness/targets/api/sql_port.h"

#include <algorithm>
#include <array>
#include <random>
#include <thread>

namespace fernbench::targets {
namespace {

/// A full disk, a file not written, a failed engine, no memory (twice), a full table, a packet that
/// ends the connection, a failed commit, a crashed table (twice), an interruption, a damaged index.
constexpr std::array breakdownNumbers{1021, 1026, 1030, 1037, 1041, 1114,
                                      1153, 1180, 1194, 1195, 1317, 1712};

/// For what would fail again with any values, and so is not to be counted and passed over.
Failure asTrialsEnd(const Error& error, const workload::OwnStatement& statement) {
    return Failure(Error{.code = error.code,
                         .message = fmt::format("{}: {}", statement.place, error.message),
                         .kind = error.kind});
}

} // namespace

bool isStatementError(const Error& error) {
    const int number = error.serverNumber;
    // Those below 1000 are the system's or an engine's, and those from 2000 to 2999 the client's.
    return number >= 1000 && number / 1000 != 2 && error.kind != ErrorKind::ServerLost &&
           error.kind != ErrorKind::DiskFull && std::ranges::count(breakdownNumbers, number) == 0;
}

bool Client::pauseToRetry(int attempts) {
    constexpr int attemptLimit = 1000;
    thread_local std::minstd_rand random(std::random_device{}());
    std::this_thread::sleep_for(
        std::chrono::microseconds(random() % (50U << std::min(attempts, 10))));
    retries_ += attempts < attemptLimit ? 1 : 0;
    return attempts < attemptLimit;
}

Result<std::uint64_t> Client::attemptSql(SqlPort& port, const workload::Transaction& transaction,
                                         bool begins) {
    statementTimes_.clear();
    FB_TRY(begins ? port.control("BEGIN") : Status());
    std::uint64_t read = 0;
    for (const workload::BoundStatement& bound : transaction.sql) {
        // Not sooner, since MySQL takes a user variable's type from its value at this moment.
        if (const Status prepared = port.prepare(*bound.statement); !prepared) {
            return isConflict(prepared.error().serverNumber)
                       ? Failure(prepared.error())
                       : asTrialsEnd(prepared.error(), *bound.statement);
        }
        const TimePoint start = systemClock().now();
        // Only what is no measured operation, such as a condition, is asked for its count.
        const Result<std::uint64_t> rows = port.run(bound, transaction.operations == 0);
        statementTimes_.push_back(systemClock().now() - start);
        if (!rows) {
            return rows.error().code == ErrorCode::Unavailable
                       ? asTrialsEnd(rows.error(), *bound.statement)
                       : Failure(rows.error());
        }
        read += *rows;
    }
    FB_TRY(begins ? port.control(transaction.rollsBack ? "ROLLBACK" : "COMMIT") : Status());
    return read;
}

Result<std::uint64_t> Client::executeSql(SqlPort& port, const workload::Transaction& transaction) {
    // A lone statement commits by itself, which saves two round trips.
    const bool begins = transaction.sql.size() > (transaction.rollsBack ? 0U : 1U);
    for (int attempts = 1;; ++attempts) {
        Result<std::uint64_t> outcome = attemptSql(port, transaction, begins);
        if (outcome) {
            return outcome;
        }
        if (Status ended = begins ? port.control("ROLLBACK") : Status();
            !ended && isStatementError(outcome.error())) {
            return Failure(std::move(ended.error()));
        }
        if (!isConflict(outcome.error().serverNumber) || !pauseToRetry(attempts)) {
            return outcome;
        }
    }
}

} // namespace fernbench::targets
