// Gives a private server its rows through one `LOAD DATA`, which reads them from a named pipe.
#pragma once

#include "harness/targets/mysql/client/sql_client.h"
#include "harness/targets/process/child_process.h"

#include <future>

namespace fernbench::targets {

class LoadClient final : public SqlClient {
public:
    struct Plan {
        std::size_t table = 0;
        std::string pipe; ///< A path that the server may read, with nothing there yet.
        /// Statements for before and after the load; empty for none.
        std::string before;
        std::string after;
    };

    LoadClient(ClientConnection session, const std::vector<schema::TableSchema>& tables, Plan plan)
        : SqlClient(std::move(session), tables), plan_(std::move(plan)),
          table_(tables[plan_.table]) {}

    /// The transaction is one insert. Its rows are committed by `finish`.
    Result<std::uint64_t> execute(workload::Transaction& transaction) override;
    Status finish() override;

private:
    Status begin();
    Status load();
    /// The error of a statement that has ended before its rows did.
    Status checkRunning(std::chrono::milliseconds patience);

    Plan plan_;
    const schema::TableSchema& table_;
    std::string lines_;
    std::future<Status> statement_; ///< Before the pipe, whose closing it waits for.
    Descriptor writer_;
    Descriptor spareReader_; ///< So that a write after the server has failed raises no signal.
};

} // namespace fernbench::targets
