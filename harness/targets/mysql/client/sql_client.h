// Runs a workload's transactions on a server, as prepared statements with many rows each.
#pragma once

#include "harness/targets/api/target.h"
#include "harness/targets/mysql/client/connection.h"
#include "harness/targets/mysql/client/server_port.h"

namespace fernbench::targets {

/// A connection with the trial's schema chosen, and what it takes to interrupt it.
struct ClientConnection {
    Connection connection;
    ServerAddress address;
    std::string id;
    bool hasClusteringIndexes = false; ///< Without them, such an index is built as a plain one.

    static Result<ClientConnection> open(const ServerAddress& address,
                                         const std::string& schemaName, bool uniqueChecks);
};

class SqlClient : public Client {
public:
    /// `tables` must outlive the client.
    SqlClient(ClientConnection session, const std::vector<schema::TableSchema>& tables)
        : session_(std::move(session)), tables_(tables), port_(session_.connection) {}

    /// A transaction that loses a deadlock is tried again.
    Result<std::uint64_t> execute(workload::Transaction& transaction) override;
    Status scan(std::size_t table, const RowVisitor& visit) override;
    Result<results::Answer> runSql(const std::string& statement, bool writes) override;
    Status addIndexes(std::size_t table) override;
    void cancel() override;

protected:
    Connection& connection() { return session_.connection; }

private:
    using Rows = std::span<const schema::Row>;
    /// A connection starts in the first, in which steps run too. Own SQL needs the second.
    enum class Dialect : std::uint8_t { LikeSqlite, MySql };

    /// It costs a round trip only if the dialect changes.
    Status speak(Dialect dialect);
    /// Whether it inserts a zero that MySQL's usual modes would replace with the next number.
    bool insertsZeroKey(const workload::Transaction& transaction) const;
    Result<std::uint64_t> attempt(const workload::Transaction& transaction);
    /// How many of these rows the next statement takes.
    std::size_t rowsPerStatement(const workload::Step& step, Rows rows) const;
    Result<std::uint64_t> send(const workload::Statement& statement, Rows rows);

    ClientConnection session_;
    const std::vector<schema::TableSchema>& tables_;
    /// By step and by the number of values bound.
    std::map<std::pair<const workload::Step*, std::size_t>, Connection::StatementId> prepared_;
    std::vector<Connection::Parameter> parameters_;
    ServerPort port_;
    Dialect dialect_ = Dialect::LikeSqlite;
};

} // namespace fernbench::targets
