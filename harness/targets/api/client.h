// One connection to a target. Every target's clients get the same transactions.
#pragma once

#include "harness/results/answer.h"
#include "harness/workload/phase_stream.h"

#include <atomic>
#include <functional>
#include <memory>

namespace fernbench::targets {

/// One thread at a time may use a client. It must end before its target does.
class Client {
public:
    /// Returns false to end the scan.
    using RowVisitor = std::function<bool(const schema::Row&)>;

    virtual ~Client() = default;
    /// Does all the statements atomically, and returns the number of rows read. No scans.
    virtual Result<std::uint64_t> execute(workload::Transaction& transaction) = 0;
    virtual Status scan(std::size_t table, const RowVisitor& visit) = 0;
    /// One statement of a profile, which commits by itself. Its result is read to the end.
    virtual Result<results::Answer> runSql(const std::string& statement, bool writes) = 0;
    /// Builds the indexes that the table was made without.
    virtual Status addIndexes(std::size_t table) = 0;
    /// From another thread, makes one of those two fail soon, if it is under way.
    virtual void cancel() {}
    /// Ends a phase's work, within its time.
    virtual Status finish() { return {}; }
    /// How often it has tried a transaction again. Any thread may ask.
    std::uint64_t retries() const { return retries_; }

protected:
    /// After a transaction's `attempts`th deadlock, waits for a random and growing time, so that
    /// the winner can finish. False if it is time to give up.
    bool pauseToRetry(int attempts);

private:
    std::atomic<std::uint64_t> retries_ = 0;
};

using Clients = std::vector<std::unique_ptr<Client>>;

} // namespace fernbench::targets
