#include "harness/targets/mysql/client/server_session.h"

#include "engine/base/text.h"
#include "harness/targets/mysql/client/connection.h"

#include <array>
#include <atomic>

namespace fernbench::targets {
namespace {

/// Without the modes that change where a string ends. Statements were checked without them.
std::string withUsualQuoting(std::string_view modes) {
    constexpr auto unusual =
        std::to_array<std::string_view>({"ANSI_QUOTES", "NO_BACKSLASH_ESCAPES", "ANSI", "DB2",
                                         "MAXDB", "MSSQL", "ORACLE", "POSTGRESQL"});
    std::vector<std::string> kept = split(modes, ',');
    std::erase_if(kept,
                  [&](const std::string& mode) { return std::ranges::count(unusual, mode) > 0; });
    return join(kept, ",");
}

class ServerSession final : public SqlSession {
public:
    ServerSession(Connection connection, ServerAddress address, std::string id)
        : connection_(std::move(connection)), address_(std::move(address)), id_(std::move(id)) {}

    Result<SqlReply> read(std::string_view statement, const Reader& reader) override {
        SqlReply reply;
        const Connection::TextVisitor visit = [&](const Connection::TextRow& row) {
            ++reply.rows;
            reader.row(row);
            return true;
        };
        isBusy_ = true;
        Result<std::optional<std::uint64_t>> changed =
            isCancelled_ ? Failure(Error()) : connection_.run(statement, reader.names, visit);
        isBusy_ = false;
        if (!changed || isCancelled_) {
            return replyFor(changed ? Error() : std::move(changed.error()), isCancelled_);
        }
        reply.hasResult = !changed->has_value();
        reply.rows = changed->value_or(reply.rows);
        return reply;
    }

    // Killing only the query would miss one that is still on its way.
    void cancel() override {
        if (isCancelled_.exchange(true) || !isBusy_) {
            return;
        }
        if (auto other = Connection::open(address_)) {
            static_cast<void>(other->execute("KILL CONNECTION " + id_));
        }
    }

private:
    Connection connection_;
    const ServerAddress address_;
    const std::string id_;
    // Each thread sets its own before it reads the other, so one of them sees both.
    std::atomic<bool> isBusy_ = false;
    std::atomic<bool> isCancelled_ = false;
};

} // namespace

Result<std::unique_ptr<SqlSession>> openServerSession(const ServerAddress& address,
                                                      const std::string& schemaName,
                                                      const SessionOptions& options) {
    Connection connection = FB_TRY(Connection::open(address, {}, Connection::Counting::Changed));
    FB_TRY(connection.execute("USE " + schemaName));
    const Connection::TextRow facts =
        FB_TRY(connection.query("SELECT CONNECTION_ID(), @@GLOBAL.sql_mode")).at(0);
    const auto setUp = [&](std::chrono::seconds lockWait) {
        return connection.execute(fmt::format(
            "SET SESSION sql_mode = {0}, SESSION lock_wait_timeout = {1}, "
            "SESSION innodb_lock_wait_timeout = {1}",
            enclosed(withUsualQuoting(facts.at(1).value_or("")), '\''), lockWait.count()));
    };
    if (!setUp(options.lockWait)) { // MySQL refuses zero.
        FB_TRY(setUp(std::max(options.lockWait, std::chrono::seconds(1))));
    }
    return std::make_unique<ServerSession>(std::move(connection), address,
                                           facts.at(0).value_or(""));
}

} // namespace fernbench::targets
