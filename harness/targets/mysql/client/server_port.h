// An operation's own statements on a server, prepared once and then given their values.
#pragma once

#include "harness/targets/api/sql_port.h"
#include "harness/targets/mysql/client/connection.h"

#include <unordered_map>

namespace fernbench::targets {

class ServerPort final : public SqlPort {
public:
    /// The connection must outlive it.
    explicit ServerPort(Connection& connection) : connection_(connection) {}

    Status prepare(const workload::OwnStatement& statement) override;
    Result<std::uint64_t> run(const workload::BoundStatement& bound, bool mustCount) override;
    Status control(const char* statement) override { return connection_.execute(statement); }

private:
    Connection& connection_;
    std::unordered_map<const workload::OwnStatement*, Connection::StatementId> prepared_;
    std::vector<Connection::Parameter> parameters_;
};

} // namespace fernbench::targets
