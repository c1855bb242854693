#include "harness/targets/mysql/innodb_target.h"

#include "engine/base/text.h"
#include "harness/targets/mysql/innodb_probe.h"
#include "harness/targets/mysql/private_server.h"
#include "harness/targets/mysql/sql_client.h"
#include "harness/targets/process/process_figures.h"

namespace fernbench::targets {
namespace {

using results::Metric;
using Variables = std::map<std::string, std::string>;

Result<Variables> readVariables(Connection& connection, const workload::Settings& settings) {
    std::vector<std::string> names{"version",
                                   "innodb_buffer_pool_size",
                                   "innodb_flush_log_at_trx_commit",
                                   "innodb_flush_method",
                                   "innodb_log_file_size",
                                   "innodb_redo_log_capacity",
                                   "innodb_io_capacity",
                                   "innodb_doublewrite",
                                   "innodb_change_buffering",
                                   "log_bin"};
    for (const auto& [name, value] : settings.inGroups({"server"})) {
        names.push_back(name.substr(name.find('.') + 1));
    }
    Variables variables;
    const auto rows = FB_TRY(connection.query("SHOW GLOBAL VARIABLES WHERE Variable_name IN ('" +
                                              join(names, "', '") + "')"));
    for (const auto& row : rows) {
        variables[row[0].value_or("")] = row[1].value_or("");
    }
    return variables;
}

/// Where the server's own settings differ from what the other targets were given.
std::vector<std::string> fairnessNotes(Variables variables, const workload::Settings& settings,
                                       bool isMariaDb) {
    std::vector<std::string> notes;
    const double pool = std::strtod(variables["innodb_buffer_pool_size"].c_str(), nullptr);
    if (std::abs(pool / static_cast<double>(settings.bytes("memory")) - 1) > 0.05) {
        notes.push_back(fmt::format("Its buffer pool is {}, where the memory setting is {}.",
                                    results::formatFigure(pool, results::Unit::Bytes),
                                    settings.text("memory")));
    }
    const std::string& flush = variables["innodb_flush_log_at_trx_commit"];
    const bool syncsEachCommit = flush != "0" && flush != "2";
    if (syncsEachCommit != (settings.text("durability") == "commit") ||
        settings.text("durability") == "none") {
        notes.push_back(fmt::format("It syncs its log {}, where the durability setting is {}.",
                                    syncsEachCommit ? "at each commit" : "each second",
                                    settings.text("durability")));
    }
    if (variables["innodb_flush_method"].starts_with("O_DIRECT") != settings.isOn("direct_io")) {
        notes.push_back(fmt::format("Its flush method is {}, where direct I/O is {}.",
                                    variables["innodb_flush_method"], settings.text("direct_io")));
    }
    if (variables["log_bin"] == "ON") {
        notes.emplace_back("It also writes a binary log.");
    }
    const std::string& buffering = variables["innodb_change_buffering"];
    if (buffering.empty() || buffering == "none") {
        notes.emplace_back(isMariaDb
                               ? "Its change buffer is off, as in all current versions of MariaDB."
                               : "Its change buffer is off.");
    } else {
        notes.push_back(fmt::format("Its change buffer is set to {}.", buffering));
    }
    return notes;
}

class InnodbTarget final : public Target {
public:
    InnodbTarget(std::unique_ptr<PrivateServer> server, ServerAddress address,
                 Connection connection, Variables variables, const TargetSetup& setup)
        : setup_(setup), server_(std::move(server)), address_(std::move(address)),
          connection_(std::move(connection)), variables_(std::move(variables)),
          isMariaDb_(variables_["version"].find("MariaDB") != std::string::npos),
          notes_(fairnessNotes(variables_, setup.settings, isMariaDb_)) {
        if (!server_) {
            notes_.push_back(
                fmt::format("It ran on {}, with that server's own settings.", address_.url()));
        }
    }

    ~InnodbTarget() override { static_cast<void>(InnodbTarget::close()); }

    void describe(results::TrialSummary& summary) override {
        const std::string& version = variables_["version"];
        summary.version =
            (isMariaDb_ ? "MariaDB " : "MySQL ") + version.substr(0, version.find('-'));
        summary.serverVariables = variables_;
        summary.notes = notes_;
        if (usedLoad_) {
            summary.notes.emplace_back("It took the bulk load as batched inserts.");
        }
        if (probe_) {
            summary.notes.insert(summary.notes.end(), probe_->notes().begin(),
                                 probe_->notes().end());
        }
        if (!summary.phases.empty() && summary.phases.back().diskBytes < 64 * mebibyte) {
            summary.notes.emplace_back(
                "Its files grow by megabytes at a time, which overstates so small a table.");
        }
        summary.peakMemoryBytes = serverFigures().peakResidentBytes;
    }

    Status createTables(const std::vector<schema::TableSchema>& tables) override {
        const std::string& name = setup_.schemaName;
        // Binary and without padding, so that text compares as it does in our engine.
        FB_TRY(within("cannot make the schema " + name,
                      connection_.execute(fmt::format(
                          "CREATE DATABASE {} CHARACTER SET utf8mb4 COLLATE utf8mb4_{}_bin", name,
                          isMariaDb_ ? "nopad" : "0900"))));
        schemaName_ = name;
        FB_TRY(connection_.execute("USE " + schemaName_));
        tables_ = tables;
        for (schema::TableSchema table : tables_) {
            for (schema::Index& index : table.indexes) {
                if (std::exchange(index.clustering, false)) {
                    notes_.push_back(fmt::format(
                        "It has no clustering indexes, so {} is a plain one.", index.name));
                }
            }
            FB_TRY(
                within("table " + table.name,
                       connection_.execute(table.toSql() + " ENGINE=InnoDB ROW_FORMAT=DYNAMIC")));
        }
        probe_.emplace(FB_TRY(openInSchema()), isMariaDb_, schemaName_,
                       server_ ? server_->dataDirectory() : "", tables_);
        writtenAtStart_ = serverFigures().writtenBytes;
        return {};
    }

    Result<std::unique_ptr<Client>> connect() override {
        return std::make_unique<SqlClient>(FB_TRY(openInSchema()), tables_);
    }

    Result<std::unique_ptr<Client>> connectForLoad(std::size_t /*table*/) override {
        usedLoad_ = true;
        return connect();
    }

    Observation observe() override {
        Observation seen{probe_->read()};
        const ProcessFigures figures = serverFigures();
        seen.readings[Metric::WrittenBytes] = figures.writtenBytes - writtenAtStart_;
        seen.readings[Metric::MemoryBytes] = figures.residentBytes;
        return seen;
    }

    std::vector<results::IndexShape> shapes() override { return probe_->shapes(); }

    // This writes the tables' dirty pages and merges their buffered changes, and nothing else's.
    Status drain() override {
        std::vector<std::string> names;
        names.reserve(tables_.size());
        for (const schema::TableSchema& table : tables_) {
            names.push_back(schema::quotedName(table.name));
        }
        Status flushed = connection_.execute("FLUSH TABLES " + join(names, ", ") + " FOR EXPORT");
        FB_TRY(connection_.execute("UNLOCK TABLES"));
        if (!flushed && !server_) {
            return fail(ErrorCode::Unsupported, "{}", flushed.error().message);
        }
        return flushed;
    }

    void inspect() override { probe_->inspect(); }

    Status close() override {
        return std::exchange(schemaName_, {}).empty() ? Status() : cleanUpInnodb(setup_);
    }

private:
    Result<Connection> openInSchema() const {
        Connection connection = FB_TRY(Connection::open(address_));
        FB_TRY(connection.execute("USE " + schemaName_));
        FB_TRY(connection.execute(fmt::format("SET SESSION unique_checks = {:d}",
                                              setup_.settings.isOn("unique_checks"))));
        return connection;
    }

    ProcessFigures serverFigures() const {
        return server_ ? figuresOfProcess(server_->processId()) : ProcessFigures();
    }

    TargetSetup setup_;
    std::unique_ptr<PrivateServer> server_;
    ServerAddress address_;
    Connection connection_;
    Variables variables_;
    bool isMariaDb_;
    std::vector<std::string> notes_;
    std::string schemaName_;
    std::vector<schema::TableSchema> tables_;
    std::optional<InnodbProbe> probe_;
    double writtenAtStart_ = 0;
    bool usedLoad_ = false;
};

} // namespace

Result<std::string> testServer(const ServerAddress& address) {
    Connection connection = FB_TRY(Connection::open(address));
    return FB_TRY(readVariables(connection, {}))["version"];
}

Status cleanUpInnodb(const TargetSetup& setup) {
    if (!setup.server) {
        return {};
    }
    // A new connection, since the old one may be what failed.
    const std::string failure = "the schema " + setup.schemaName + " may be left on the server";
    Connection connection = FB_TRY(within(failure, Connection::open(*setup.server)));
    FB_TRY(within(failure, connection.execute("SET SESSION lock_wait_timeout = 30")));
    return within(failure, connection.execute("DROP DATABASE IF EXISTS " + setup.schemaName));
}

Status checkInnodb(const TargetSetup& setup) {
    if (!setup.server) {
        return PrivateServer::check(setup.settings);
    }
    if (const auto own = setup.settings.inGroups({"server"}); !own.empty()) {
        return invalid(
            "{} applies only to the private server; Fernbench never changes the settings of yours",
            own.begin()->first);
    }
    if (const auto version = testServer(*setup.server); !version) {
        return invalid("{}", version.error().message);
    }
    return {};
}

Result<std::unique_ptr<Target>> startInnodb(const TargetSetup& setup) {
    std::unique_ptr<PrivateServer> server;
    if (!setup.server) {
        server = FB_TRY(PrivateServer::start(setup.scratch, setup.settings));
    }
    ServerAddress address = server ? server->address() : *setup.server;
    Connection connection = FB_TRY(Connection::open(address));
    Variables variables = FB_TRY(readVariables(connection, setup.settings));
    return std::make_unique<InnodbTarget>(std::move(server), std::move(address),
                                          std::move(connection), std::move(variables), setup);
}

} // namespace fernbench::targets
