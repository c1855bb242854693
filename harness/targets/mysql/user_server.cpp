#include "harness/targets/mysql/user_server.h"

#include "engine/base/text.h"
#include "harness/targets/api/target.h"
#include "harness/targets/mysql/engines/innodb.h"
#include "harness/targets/mysql/fairness.h"

#include <algorithm>

namespace fernbench::targets {

namespace {

constexpr std::chrono::seconds lookPatience{10};
constexpr std::chrono::seconds dropPatience{600};

Result<std::vector<std::string>> firstColumn(Connection& connection, const std::string& sql) {
    const auto rows = FB_TRY(connection.query(sql));
    std::vector<std::string> values;
    values.reserve(rows.size());
    for (const auto& row : rows) {
        values.push_back(row.at(0).value_or(""));
    }
    return values;
}

/// Whether a function of named locks gives 1, as it is taken to where the server refuses it.
Result<bool> lockAllows(Connection& connection, const std::string& call) {
    const auto answer = firstColumn(connection, "SELECT " + call);
    if (!answer && answer.error().kind == ErrorKind::ServerLost) {
        return Failure(answer.error());
    }
    return !answer || answer->at(0) == "1";
}

Result<std::vector<std::string>> unclaimedSchemas(Connection& connection) {
    std::vector<std::string> names = FB_TRY(firstColumn(
        connection, "SELECT SCHEMA_NAME FROM information_schema.SCHEMATA WHERE SCHEMA_NAME LIKE "
                    "'fernbench%' ORDER BY 1"));
    // The connection that holds a claim is idle, and so may have been closed by a proxy.
    const auto inUse =
        FB_TRY(firstColumn(connection, "SELECT DB FROM information_schema.PROCESSLIST"));
    std::vector<std::string> unclaimed;
    for (std::string& name : names) {
        if (isSchemaName(name) && std::ranges::count(inUse, name) == 0 &&
            FB_TRY(lockAllows(connection, fmt::format("IS_FREE_LOCK('{}')", name)))) {
            unclaimed.push_back(std::move(name));
        }
    }
    return unclaimed;
}

/// The server tells a schema that is not there from one that is forbidden.
Status checkMayWork(Connection& connection, const ServerAddress& address) {
    if (const Status used = connection.execute("USE " + newSchemaName());
        !used && isForbidden(used.error())) {
        Failure refusal = invalid(
            "the account {} may not make its schema; it needs GRANT ALL ON `fernbench\\_%`.*",
            address.user);
        refusal.value().serverNumber = used.error().serverNumber;
        return refusal;
    }
    return {};
}

void notePrivileges(std::vector<std::string>& notes, Connection& connection) {
    // It needs the same privilege as the table of tablespaces, and has only five rows.
    if (const auto counted = connection.query("SELECT 1 FROM information_schema.INNODB_CMP");
        !counted && isForbidden(counted.error())) {
        notes.emplace_back(
            "Without PROCESS, there will be no size on disk and no compression ratio.");
    }
    // There is no such table, so the only question is which error comes.
    if (const Status flushed =
            connection.execute("FLUSH TABLES " + newSchemaName() + ".t FOR EXPORT");
        !flushed && isForbidden(flushed.error())) {
        notes.emplace_back("Without RELOAD, its deferred work will not be drained.");
    }
    if (!connection.query("SELECT 1 FROM mysql.innodb_index_stats LIMIT 1")) {
        notes.emplace_back(
            "Without SELECT ON mysql.innodb_index_stats, there will be no tree shape.");
    }
}

std::string transportOf(const ServerAddress& address, const std::string& cipher) {
    if (cipher.empty()) {
        return address.socket.empty() ? "not encrypted" : "through its socket";
    }
    std::string_view check = "a verified certificate";
    if (address.tls == ServerAddress::Tls::Required) {
        check = "a certificate that was not checked";
    } else if (address.tls == ServerAddress::Tls::VerifyAuthority) {
        check = "a certificate from the named authority, for any host";
    }
    return fmt::format("over TLS ({}) with {}", cipher, check);
}

} // namespace

Result<ServerReport> inspectServer(const ServerAddress& address,
                                   const workload::Settings& settings) {
    Connection connection = FB_TRY(Connection::open(address, lookPatience));
    const ServerEnginePtr innodb = innodbEngine();
    const Variables variables = FB_TRY(readVariables(connection, *innodb, settings));
    FB_TRY(checkMayWork(connection, address));
    const std::string cipher = FB_TRY(connection.cipher());
    ServerReport report{versionOf(variables) + ", " + transportOf(address, cipher),
                        fairnessNotes(*innodb, variables, settings),
                        FB_TRY(unclaimedSchemas(connection))};
    std::ranges::copy(sharedServerNotes(connection, *innodb, settings),
                      std::back_inserter(report.notes));
    notePrivileges(report.notes, connection);
    return report;
}

Status claimSchema(Connection& connection, const std::string& name) {
    // The trial before may not have let go yet.
    return FB_TRY(lockAllows(connection, fmt::format("GET_LOCK('{}', 5)", name)))
               ? Status()
               : fail(ErrorCode::AlreadyOpen, "the schema {} is in use", name);
}

Result<std::vector<std::string>> leftSchemas(const ServerAddress& address) {
    Connection connection = FB_TRY(Connection::open(address, lookPatience));
    return unclaimedSchemas(connection);
}

Status dropLeftSchema(const ServerAddress& address, const std::string& name) {
    if (std::ranges::count(FB_TRY(leftSchemas(address)), name) == 0) {
        return invalid("the schema {} is in use, or is none that Fernbench left", name);
    }
    return dropSchema(address, name);
}

Status dropSchema(const ServerAddress& address, const std::string& name) {
    FB_CHECK(isSchemaName(name));
    Connection connection = FB_TRY(Connection::open(address, dropPatience));
    const auto running = firstColumn(
        connection, fmt::format("SELECT ID FROM information_schema.PROCESSLIST WHERE DB = '{}' AND "
                                "COMMAND <> 'Sleep' AND USER = SUBSTRING_INDEX(USER(), '@', 1)",
                                name));
    for (const std::string& id : running.value_or(std::vector<std::string>())) {
        static_cast<void>(connection.execute("KILL QUERY " + id)); // It may have ended since.
    }
    FB_TRY(connection.execute("SET SESSION lock_wait_timeout = 30"));
    return connection.execute("DROP DATABASE IF EXISTS " + name);
}

std::string mayBeLeft(const std::string& name) {
    return fmt::format("the schema {} may be left (to remove it: {})", name, howToClean);
}

} // namespace fernbench::targets
