// Statements in MySQL's dialect for our engine, within the process.
#pragma once

#include "engine/mysql/session/session.h"
#include "harness/targets/api/sql_port.h"
#include "harness/targets/api/sql_session.h"

#include <atomic>
#include <unordered_map>

namespace fernbench::targets {

/// The type that a bound value has after crossing the socket.
mysql::Type parameterTypeOf(const schema::Value& value);

/// It is in the database `main`. It gives what a client of `serve` would get.
class FtSession final : public SqlSession {
public:
    FtSession(mysql::Instance& instance, const SessionOptions& options);

    Result<SqlReply> read(std::string_view statement, const Reader& reader) override;
    /// Only parses and plans it.
    Result<SqlReply> check(std::string_view statement);
    void cancel() override;

    mysql::Variables& variables() { return session_.context().variables; }

private:
    Result<SqlReply> refusal(Error error) const;

    mysql::Session session_;
    std::atomic<bool> isCancelled_ = false;
};

/// For an operation's own statements. It is in the database `main`.
class FtPort final : public SqlPort {
public:
    FtPort(mysql::Instance& instance, bool uniqueChecks, bool blindUpserts);

    Status prepare(const workload::OwnStatement& statement) override;
    Result<std::uint64_t> run(const workload::BoundStatement& bound, bool mustCount) override;
    Status control(const char* statement) override;
    /// From any thread, and for good.
    void cancel();

private:
    mysql::Session session_;
    std::unordered_map<const workload::OwnStatement*, std::uint32_t> prepared_;
    std::vector<mysql::Typed> parameters_;
};

} // namespace fernbench::targets
