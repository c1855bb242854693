#include "harness/targets/mysql/server_target.h"

#include "engine/base/text.h"
#include "harness/targets/mysql/checkpoint_watch.h"
#include "harness/targets/mysql/client/load_client.h"
#include "harness/targets/mysql/client/watchdog.h"
#include "harness/targets/mysql/fairness.h"
#include "harness/targets/mysql/private_server.h"
#include "harness/targets/mysql/server_restart.h"
#include "harness/targets/mysql/session_schema.h"
#include "harness/targets/mysql/settings_in_effect.h"
#include "harness/targets/mysql/table_maker.h"
#include "harness/targets/mysql/user_server.h"
#include "harness/targets/process/process_figures.h"

#include <array>
#include <shared_mutex>

namespace fernbench::targets {

namespace {

using results::Metric;

/// Drops the setup's schema from the user's server, if it is there.
Status dropSchemaOf(const TargetSetup& setup) {
    return setup.server
               ? within(mayBeLeft(setup.schemaName), dropSchema(*setup.server, setup.schemaName))
               : Status();
}

class ServerTarget final : public Target {
public:
    ServerTarget(ServerEnginePtr engine, bool storesRows, std::unique_ptr<PrivateServer> server,
                 ServerAddress address, Connection connection, Variables variables,
                 const TargetSetup& setup)
        : engine_(std::move(engine)), storesRows_(storesRows), setup_(setup),
          server_(std::move(server)), address_(std::move(address)),
          connection_(std::move(connection)), variables_(std::move(variables)),
          flavour_(flavourOf(variables_.at("version"))),
          notes_(fairnessNotes(*engine_, variables_, setup.settings)),
          thresholds_(engine_->thresholds(variables_)),
          sessionSchema_(address_, *engine_, setup_, flavour_) {
        if (!server_) {
            notes_.push_back(
                fmt::format("It ran on {}, with that server's own settings.", address_.url()));
            if (!address_.isLocal()) {
                notes_.emplace_back("It ran on another machine, so its hardware differs and its "
                                    "latency includes the network.");
            }
            notes_.emplace_back("Its processor time, memory and total of bytes written cannot be "
                                "read, since its process is "
                                "not Fernbench's. Its counters are those of the whole server.");
            std::ranges::copy(sharedServerNotes(connection_, *engine_, setup.settings),
                              std::back_inserter(notes_));
        }
        watch();
    }
    ~ServerTarget() override { static_cast<void>(ServerTarget::close()); }

    void describe(results::TrialSummary& summary) override {
        summary.version = versionOf(variables_);
        summary.serverVariables = variables_;
        summary.settingsInEffect = settingsInEffect(*engine_, variables_, setup_.settings);
        summary.thresholds = thresholds_;
        summary.notes = notes_;
        std::ranges::copy(sessionSchema_.notes(), std::back_inserter(summary.notes));
        if (!loadNote_.empty()) {
            summary.notes.push_back(loadNote_);
        }
        if (probe_) {
            summary.notes.insert(summary.notes.end(), probe_->notes().begin(),
                                 probe_->notes().end());
        }
        engine_->noteFigures(summary);
        summary.peakMemoryBytes = serverFigures().peakResidentBytes;
    }

    Status createTables(const std::vector<TablePlan>& tables) override {
        TableMaker maker(connection_, *engine_, setup_, flavour_, notes_);
        FB_TRY(maker.checkEngine());
        FB_TRY(claimSchema(connection_, setup_.schemaName));
        FB_TRY(maker.createSchema(!tables.empty()));
        hasSchema_ = true;
        tables_.clear();
        FB_TRY(connection_.execute("USE " + setup_.schemaName));
        for (const TablePlan& table : tables) {
            tables_.push_back(table.definition);
            FB_TRY(maker.createTable(table));
        }
        FB_TRY(makeProbe());
        if (server_ && storesRows_) {
            probe_->read();
            countsItsWrites_ = results::isKnown(probe_->totals()[Metric::WriteRate]);
        }
        writtenAtStart_ = writtenBytes(serverFigures());
        return {};
    }

    Result<bool> warmCache(TimePoint deadline) override {
        return FB_TRY(reloadBufferPool(connection_, server_->dataDirectory(), deadline)) &&
               engine_->usesBufferPool();
    }
    bool hasDirectIo() const override {
        Variables has = variables_;
        return engine_->hasDirectIo(has);
    }

    Result<std::unique_ptr<Client>> connect() override {
        return std::make_unique<SqlClient>(FB_TRY(connectClient()), tables_);
    }

    Result<std::unique_ptr<SqlSession>> openSession(const SessionOptions& options) override {
        return sessionSchema_.open(options);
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

        const bool maySort =
            count == 1 && (!setup_.settings.uniqueChecks ||
                           std::ranges::none_of(tables_[table].indexes, &schema::Index::unique));
        if (maySort) {
            const ServerEngine::BulkMode mode = engine_->bulkMode(flavour_);
            plan.before = mode.before;
            plan.after = mode.after;
        }
        loadNote_ +=
            fmt::format("{}; the rows are counted as it reads them, and committed at the end.",
                        plan.before.empty() ? "" : ", in its bulk mode");
        Clients clients;
        while (clients.size() < count) {
            plan.pipe = fmt::format("{}/{}-{}", server_->loadDirectory(), table, clients.size());
            clients.push_back(std::make_unique<LoadClient>(FB_TRY(connectClient()), tables_, plan));
        }
        return clients;
    }

    Observation observe() override {
        Observation seen{storesRows_ ? probe_->read() : results::Readings()};
        const ProcessFigures figures = serverFigures();
        seen.readings[Metric::WrittenBytes] = writtenBytes(figures) - writtenAtStart_;
        seen.readings[Metric::MemoryBytes] = figures.residentBytes;
        checkpoints_.read(probe_->checkpointPosition(), systemClock().now(), seen);
        seen.totals = probe_->totals();
        seen.totals[Metric::Cpu] = figures.cpuSeconds;
        if (server_) {
            seen.totals[Metric::WriteRate] = writtenBytes(figures);
            seen.totals[Metric::ReadRate] = figures.readBytes;
        }
        return seen;
    }

    std::vector<results::IndexShape> shapes(std::size_t cellLimit) override {
        if (const std::unique_lock writing(probesTables_, std::try_to_lock); writing) {
            static_cast<void>(followSessionsTables()); // The next picture tries again.
        }
        const std::shared_lock reading(probesTables_);
        std::vector<results::IndexShape> all = probe_->shapes();
        for (results::IndexShape& shape : all) {
            for (std::vector<results::ShapeCell>& level : shape.levels) {
                level = results::binned(level, cellLimit);
            }
        }
        return all;
    }

    workload::SettingList liveSettings() const override {
        return server_ ? engine_->liveSettings() : workload::SettingList();
    }

    Status change(const workload::Settings& settings, const workload::SettingInfo& which) override {
        FB_CHECK(server_ != nullptr); // A user's server is never changed.
        FB_TRY(engine_->check(settings));
        const ServerEngine::Assignment wanted = engine_->assignmentOf(settings, which);
        Connection connection = FB_TRY(Connection::open(address_));
        const auto assign = [&](const std::string& value) {
            return connection.execute(fmt::format("SET GLOBAL {} = {}", wanted.variable, value));
        };
        const auto ask = [&]() -> Result<std::string> {
            return FB_TRY(connection.query("SELECT @@" + wanted.variable))
                .at(0)
                .at(0)
                .value_or("0");
        };
        const std::string before = FB_TRY(ask());
        FB_TRY(assign(wanted.value));
        const std::string taken = FB_TRY(ask());
        if (const std::optional<double> number = numberIn<double>(wanted.value);
            number && std::abs(std::stod(taken) - *number) > wanted.tolerance * *number + 1e-6) {
            FB_TRY(assign(before));
            return invalid("the server made {} {} instead", wanted.variable, taken);
        }
        addChangedThresholds(FB_TRY(readVariables(connection, *engine_, settings)));
        return {};
    }

    Kill howToKill() const override {
        return server_ && engine_->recovers() ? Kill::OnItsOwn : Kill::Never;
    }
    // Asked anew, since it can be changed in mid-run. At 0, a commit may not have left the process.
    bool keepsCommitsWhenKilled() override {
        const auto mode =
            connection_.query(fmt::format("SELECT @@{}_flush_log_at_trx_commit", engine_->name()));
        return mode && mode->at(0).at(0) != "0";
    }
    Result<double> killAndRecover() override {
        watchdog_ = {};
        const double seconds = FB_TRY(server_->killAndRestart());
        watch();
        connection_ = FB_TRY(Connection::open(address_));
        FB_TRY(connection_.execute("USE " + setup_.schemaName));
        FB_TRY(makeProbe());
        return seconds;
    }

    Status drain() override {
        if (const std::unique_lock writing(probesTables_); !FB_TRY(followSessionsTables())) {
            return {};
        }
        const std::shared_lock reading(probesTables_);
        Status drained = probe_->drain(connection_);
        return drained || server_ || drained.error().kind == ErrorKind::ServerLost
                   ? drained
                   : fail(ErrorCode::Unsupported, "{}", drained.error().message);
    }

    std::vector<results::PartSize> inspect() override {
        const std::unique_lock writing(probesTables_);
        return followSessionsTables().value_or(false) ? probe_->inspect()
                                                      : std::vector<results::PartSize>();
    }
    Status closeAsPrepared() override {
        FB_CHECK(server_ != nullptr);
        FB_TRY(readyForRestart(connection_, setup_.schemaName));
        watchdog_ = {};
        return server_->shutDown(flavour_);
    }
    Status close() override {
        return std::exchange(hasSchema_, false) ? dropSchemaOf(setup_) : Status();
    }

private:
    void watch() {
        if (setup_.onHang) {
            watchdog_ = startWatchdog(address_, setup_.settings.patience, setup_.onHang);
        }
    }

    void addChangedThresholds(const Variables& variables) {
        for (results::Threshold fresh : engine_->thresholds(variables)) {
            if (std::ranges::none_of(thresholds_, [&](const results::Threshold& known) {
                    return known.name.starts_with(fresh.name) && known.level == fresh.level;
                })) {
                fresh.name += ", changed";
                thresholds_.push_back(std::move(fresh));
            }
        }
    }

    /// Where the profile has no tables, gives the probe those that sessions have made. Tells
    /// whether it has any.
    Result<bool> followSessionsTables() {
        if (tables_.empty() && (sessionSchema_.hasNewTables() || !probe_->hasTables())) {
            probe_->follow(FB_TRY(sessionSchema_.findTables()));
        }
        return probe_->hasTables();
    }

    Status makeProbe() {
        Connection connection = FB_TRY(Connection::open(address_));
        FB_TRY(connection.execute("USE " + setup_.schemaName));
        probe_ = engine_->makeProbe(std::move(connection),
                                    {flavour_, setup_.schemaName,
                                     server_ ? server_->dataDirectory() : "", tables_, variables_});
        return {};
    }

    Result<ClientConnection> connectClient() const {
        return ClientConnection::open(address_, setup_.schemaName, setup_.settings.uniqueChecks);
    }
    ProcessFigures serverFigures() const {
        return server_ ? figuresOfProcess(server_->processId()) : ProcessFigures();
    }
    /// The engine's own count goes first. For each small write that is synced, the kernel charges a
    /// whole page of its cache, which may have a megabyte, though the disk gets only one block.
    double writtenBytes(const ProcessFigures& figures) const {
        return countsItsWrites_ ? probe_->totals()[Metric::WriteRate] : figures.writtenBytes;
    }

    ServerEnginePtr engine_;
    bool storesRows_;
    TargetSetup setup_;
    std::unique_ptr<PrivateServer> server_;
    ServerAddress address_;
    Connection connection_;
    Variables variables_;
    const ServerFlavour& flavour_;
    std::vector<std::string> notes_;
    std::vector<results::Threshold> thresholds_;
    SessionSchema sessionSchema_;
    std::string loadNote_;
    bool hasSchema_ = false;
    std::vector<schema::TableSchema> tables_;
    std::unique_ptr<Probe> probe_;
    /// A drain and a picture of the shapes may read them at once.
    std::shared_mutex probesTables_;
    CheckpointWatch checkpoints_;
    bool countsItsWrites_ = false;
    double writtenAtStart_ = 0;
    std::jthread watchdog_;
};

/// One that is not known to lack them is taken to have them.
bool hasTransactions(const ServerEngine& engine) {
    constexpr std::array without{"archive", "aria", "blackhole", "csv", "memory", "myisam"};
    return std::ranges::count(without, lowered(engine.name())) == 0;
}

Status checkServer(const ServerEnginePtr& engine, const TargetSetup& setup) {
    if (!setup.server) {
        FB_TRY(engine->check(setup.settings));
        return PrivateServer::check(setup.settings);
    }
    if (const auto& own = setup.settings.serverVariables; !own.empty()) {
        return invalid("server.{} applies only to the private server; Fernbench never changes the "
                       "settings of yours",
                       own.begin()->first);
    }
    return {};
}

Result<std::unique_ptr<Target>> startServer(const ServerEnginePtr& engine, bool storesRows,
                                            const TargetSetup& setup) {
    std::unique_ptr<PrivateServer> server;
    if (!setup.server) {
        server = FB_TRY(PrivateServer::start(setup.scratch, setup.settings, *engine));
    }
    ServerAddress address = server ? server->address() : *setup.server;
    // Until the target has its own.
    const std::jthread watchdog =
        setup.onHang ? startWatchdog(address, setup.settings.patience, setup.onHang)
                     : std::jthread();
    Connection connection = FB_TRY(Connection::open(address));
    Variables variables = FB_TRY(readVariables(connection, *engine, setup.settings));
    return std::make_unique<ServerTarget>(engine, storesRows, std::move(server), std::move(address),
                                          std::move(connection), std::move(variables), setup);
}

} // namespace

TargetInfo serverTarget(const ListedEngine& listed) {
    TargetInfo target{.name = listed.target,
                      .title = listed.title,
                      .settingGroups = {"", workload::Settings::serverGroup},
                      .hasTransactions = hasTransactions(*listed.engine),
                      .isDefault = listed.isDefault,
                      .usesServer = true,
                      .isServed = true,
                      .timesRecovery = listed.engine->recovers(),
                      .check = std::bind_front(checkServer, listed.engine),
                      .cleanUp = dropSchemaOf};
    listed.engine->describe(target);
    target.start = std::bind_front(startServer, listed.engine, target.storesRows);
    return target;
}

} // namespace fernbench::targets
