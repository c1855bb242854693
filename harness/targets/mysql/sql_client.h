// Runs a workload's transactions on a server, as prepared statements with many rows each.
#pragma once

#include "harness/targets/mysql/connection.h"
#include "harness/targets/target.h"

namespace fernbench::targets {

class SqlClient final : public Client {
public:
    /// The connection has its schema chosen. `tables` must outlive the client.
    SqlClient(Connection connection, const std::vector<schema::TableSchema>& tables)
        : connection_(std::move(connection)), tables_(tables) {}

    /// A transaction that loses a deadlock is tried again.
    Result<std::uint64_t> execute(workload::Transaction& transaction) override;
    Status scan(std::size_t table, const RowVisitor& visit) override;

private:
    using Rows = std::span<const schema::Row>;

    Result<std::uint64_t> attempt(const workload::Transaction& transaction);
    /// How many of these rows the next statement takes.
    std::size_t rowsPerStatement(const workload::Step& step, Rows rows) const;
    Result<std::uint64_t> send(const workload::Step& step, Rows rows);

    Connection connection_;
    const std::vector<schema::TableSchema>& tables_;
    /// By step and by the number of values bound.
    std::map<std::pair<const workload::Step*, std::size_t>, Connection::StatementId> prepared_;
    std::vector<Connection::Parameter> parameters_;
};

} // namespace fernbench::targets
