#include "harness/targets/mysql/server_target.h"

#include "engine/base/text.h"
#include "harness/targets/mysql/client/load_client.h"
#include "harness/targets/mysql/connection/watchdog.h"
#include "harness/targets/mysql/engines/innodb_probe.h"
#include "harness/targets/mysql/engines/rocks_probe.h"
#include "harness/targets/mysql/server/fairness.h"
#include "harness/targets/mysql/server/private_server.h"
#include "harness/targets/mysql/server/server_settings.h"
#include "harness/targets/mysql/server/user_server.h"
#include "harness/targets/mysql/table_maker.h"
#include "harness/targets/process/process_figures.h"

namespace fernbench::targets {

namespace {

using Family = ServerEngine::Family;

/// Drops the setup's schema from the user's server, if it is there.
Status dropSchemaOf(const TargetSetup& setup) {
    return setup.server
               ? within(mayBeLeft(setup.schemaName), dropSchema(*setup.server, setup.schemaName))
               : Status();
}

class ServerTarget final : public Target {
public:
    ServerTarget(ServerEngine engine, std::unique_ptr<PrivateServer> server, ServerAddress address,
                 Connection connection, Variables variables, const TargetSetup& setup)
        : engine_(std::move(engine)), setup_(setup), server_(std::move(server)),
          address_(std::move(address)), connection_(std::move(connection)),
          variables_(std::move(variables)), isMariaDb_(isMariaDb(variables_)),
          notes_(fairnessNotes(engine_, variables_, setup.settings)) {
        if (!server_) {
            notes_.push_back(
                fmt::format("It ran on {}, with that server's own settings.", address_.url()));
            if (!address_.isLocal()) {
                notes_.emplace_back("It ran on another machine, so its hardware differs and its "
                                    "latency includes the network.");
            }
            notes_.emplace_back(
                "Its processor time, memory and bytes written cannot be read, since its process is "
                "not Fernbench's. Its counters are those of the whole server.");
            std::ranges::copy(sharedServerNotes(connection_, engine_.family, setup.settings),
                              std::back_inserter(notes_));
        }
        if (setup.onHang) {
            watchdog_ = startWatchdog(address_, setup.settings.duration("patience"), setup.onHang);
        }
    }
    ~ServerTarget() override { static_cast<void>(ServerTarget::close()); }

    void describe(results::TrialSummary& summary) override {
        summary.version = versionOf(variables_);
        summary.serverVariables = variables_;
        summary.notes = notes_;
        if (isOwnInnodb()) {
            summary.liveSettings = {"memory", "durability"};
        }
        if (!loadNote_.empty()) {
            summary.notes.push_back(loadNote_);
        }
        if (probe_) {
            summary.notes.insert(summary.notes.end(), probe_->notes().begin(),
                                 probe_->notes().end());
        }
        if (engine_.family == Family::Innodb && !summary.phases.empty() &&
            summary.phases.back().diskBytes < 64 * mebibyte) {
            summary.notes.emplace_back(
                "Its files grow by megabytes at a time, which overstates so small a table.");
        }
        summary.peakMemoryBytes = serverFigures().peakResidentBytes;
    }

    Status createTables(const std::vector<TablePlan>& tables) override {
        TableMaker maker(connection_, engine_, setup_, isMariaDb_, notes_);
        FB_TRY(maker.checkEngine());
        FB_TRY(claimSchema(connection_, setup_.schemaName));
        // An earlier trial of this run may have failed to drop it.
        FB_TRY(connection_.execute("DROP DATABASE IF EXISTS " + setup_.schemaName));
        // Binary and without padding, so that text compares as it does in our engine.
        const std::string_view collation =
            engine_.family == Family::Rocks ? "bin" : (isMariaDb_ ? "nopad_bin" : "0900_bin");
        FB_TRY(within("cannot make the schema " + setup_.schemaName,
                      connection_.execute(
                          fmt::format("CREATE DATABASE {} CHARACTER SET utf8mb4 COLLATE utf8mb4_{}",
                                      setup_.schemaName, collation))));
        hasSchema_ = true;
        FB_TRY(connection_.execute("USE " + setup_.schemaName));
        for (const TablePlan& table : tables) {
            tables_.push_back(table.definition);
            FB_TRY(maker.createTable(table));
        }
        FB_TRY(makeProbe());
        writtenAtStart_ = serverFigures().writtenBytes;
        return {};
    }

    Result<std::unique_ptr<Client>> connect() override {
        return std::make_unique<SqlClient>(FB_TRY(openSession()), tables_);
    }

    Result<Clients> connectForLoad(std::size_t table, std::size_t count) override {
        if (!server_) {
            loadNote_ = "It took the bulk load as batched inserts, since LOAD DATA is kept to the "
                        "private server.";
            return Target::connectForLoad(table, count);
        }
        LoadClient::Plan plan{table};
        loadNote_ =
            count == 1
                ? "It took the bulk load as one LOAD DATA"
                : fmt::format("It took the bulk load as {} LOAD DATA statements at once", count);
        // These modes sort keys and build trees from below, for one statement alone.
        // They do not check a secondary index for duplicates.
        const bool maySort =
            count == 1 && (!setup_.settings.isOn("unique_checks") ||
                           std::ranges::none_of(tables_[table].indexes, &schema::Index::unique));
        if (maySort && engine_.family == Family::Innodb && isMariaDb_) {
            plan.before = "SET SESSION unique_checks = 0, foreign_key_checks = 0";
        } else if (maySort && engine_.family == Family::Rocks) {
            plan.before = "SET SESSION rocksdb_bulk_load_allow_unsorted = 1, "
                          "rocksdb_bulk_load_allow_sk = 1, rocksdb_bulk_load = 1";
            plan.after = "SET SESSION rocksdb_bulk_load = 0";
        }
        loadNote_ +=
            fmt::format("{}; the rows are counted as it reads them, and committed at the end.",
                        plan.before.empty() ? "" : ", in its bulk mode");
        Clients clients;
        while (clients.size() < count) {
            plan.pipe = fmt::format("{}/{}-{}", server_->loadDirectory(), table, clients.size());
            clients.push_back(std::make_unique<LoadClient>(FB_TRY(openSession()), tables_, plan));
        }
        return clients;
    }

    Observation observe() override {
        Observation seen{engine_.storesRows() ? probe_->read() : results::Readings()};
        const ProcessFigures figures = serverFigures();
        seen.readings[results::Metric::WrittenBytes] = figures.writtenBytes - writtenAtStart_;
        seen.readings[results::Metric::MemoryBytes] = figures.residentBytes;
        seen.counters = probe_->counters();
        seen.counters.cpuSeconds = figures.cpuSeconds;
        seen.counters.writtenBytes = figures.writtenBytes;
        seen.counters.readBytes = server_ ? figures.readBytes : seen.counters.readBytes;
        return seen;
    }

    std::vector<results::IndexShape> shapes(std::size_t /*cellLimit*/) override {
        return probe_->shapes();
    }

    Status change(const workload::Settings& settings, const std::string& name) override {
        if (!isOwnInnodb()) {
            return Target::change(settings, name);
        }
        const auto [variable, value] = liveVariable(settings, name);
        Connection connection = FB_TRY(Connection::open(address_));
        FB_TRY(connection.execute(fmt::format("SET GLOBAL {} = {}", variable, value)));
        const std::string taken =
            FB_TRY(connection.query("SELECT @@" + variable)).at(0).at(0).value_or("0");
        if (std::abs(std::stod(taken) - std::stod(value)) > 0.1 * std::stod(value)) {
            return invalid("the server made {} {} instead", variable, taken);
        }
        return {};
    }

    Kill howToKill() const override { return isOwnInnodb() ? Kill::OnItsOwn : Kill::Never; }
    Result<double> killAndRecover() override {
        watchdog_ = {};
        return server_->killAndRestart();
    }

    Status drain() override {
        Status drained = probe_->drain(connection_);
        return drained || server_ || meansServerIsGone(drained.error())
                   ? drained
                   : fail(ErrorCode::Unsupported, "{}", drained.error().message);
    }

    std::vector<results::PartSize> inspect() override { return probe_->inspect(); }
    Status close() override {
        return std::exchange(hasSchema_, false) ? dropSchemaOf(setup_) : Status();
    }

private:
    bool isOwnInnodb() const { return server_ && engine_.family == Family::Innodb; }

    Status makeProbe() {
        Connection connection = FB_TRY(Connection::open(address_));
        FB_TRY(connection.execute("USE " + setup_.schemaName));
        ProbeSetup setup{isMariaDb_, setup_.schemaName, server_ ? server_->dataDirectory() : "",
                         tables_};
        if (engine_.family == Family::Innodb) {
            probe_ = std::make_unique<InnodbProbe>(std::move(connection), std::move(setup),
                                                   engine_.layout);
        } else if (engine_.family == Family::Rocks && server_) {
            probe_ = std::make_unique<RocksProbe>(std::move(connection), std::move(setup));
        } else {
            probe_ = std::make_unique<Probe>(std::move(connection), std::move(setup));
        }
        return {};
    }

    Result<SqlSession> openSession() const {
        return SqlSession::open(address_, setup_.schemaName, setup_.settings.isOn("unique_checks"));
    }
    ProcessFigures serverFigures() const {
        return server_ ? figuresOfProcess(server_->processId()) : ProcessFigures();
    }

    ServerEngine engine_;
    TargetSetup setup_;
    std::unique_ptr<PrivateServer> server_;
    ServerAddress address_;
    Connection connection_;
    Variables variables_;
    bool isMariaDb_;
    std::vector<std::string> notes_;
    std::string loadNote_;
    bool hasSchema_ = false;
    std::vector<schema::TableSchema> tables_;
    std::unique_ptr<Probe> probe_;
    double writtenAtStart_ = 0;
    std::jthread watchdog_;
};

Status checkServer(const TargetSetup& setup) {
    if (!setup.server) {
        return PrivateServer::check(setup.settings);
    }
    if (const auto own = setup.settings.inGroups({"server"}); !own.empty()) {
        return invalid(
            "{} applies only to the private server; Fernbench never changes the settings of yours",
            own.begin()->first);
    }
    return {};
}

Result<std::unique_ptr<Target>> startServer(const ServerEngine& engine, const TargetSetup& setup) {
    std::unique_ptr<PrivateServer> server;
    if (!setup.server) {
        server = FB_TRY(PrivateServer::start(setup.scratch, setup.settings, engine));
    }
    ServerAddress address = server ? server->address() : *setup.server;
    // Until the target has its own.
    const std::jthread watchdog =
        setup.onHang ? startWatchdog(address, setup.settings.duration("patience"), setup.onHang)
                     : std::jthread();
    Connection connection = FB_TRY(Connection::open(address));
    Variables variables = FB_TRY(readVariables(connection, engine.family, setup.settings));
    return std::make_unique<ServerTarget>(engine, std::move(server), std::move(address),
                                          std::move(connection), std::move(variables), setup);
}

} // namespace

TargetInfo serverTarget(const ServerEngine& engine) {
    std::vector<std::string_view> groups{"", "server"};
    if (engine.family == Family::Innodb || engine.family == Family::Myisam) {
        groups.emplace_back(engine.family == Family::Innodb ? "innodb" : "myisam");
    }
    return {
        engine.target, engine.title,
        groups,        engine.storesRows(),
        checkServer,   [engine](const TargetSetup& setup) { return startServer(engine, setup); },
        dropSchemaOf};
}

} // namespace fernbench::targets
