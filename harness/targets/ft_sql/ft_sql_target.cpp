#include "harness/targets/ft_sql/ft_sql_target.h"

#include "harness/results/storage/encoding.h"
#include "harness/results/storage/packing.h"
#include "harness/targets/ft/ft_store.h"
#include "harness/targets/ft/ft_target.h"
#include "harness/targets/ft_sql/private_serve.h"
#include "harness/targets/mysql/client/server_session.h"
#include "harness/targets/mysql/client/sql_client.h"
#include "harness/targets/mysql/client/watchdog.h"
#include "harness/targets/mysql/table_maker.h"

namespace fernbench::targets {
namespace {

using workload::Settings;

/// Its tables have the names that those of `ft` have, so a kept store is the same for both.
constexpr const char* servedDatabase = "main";

class ServedEngine final : public ServerEngine {
public:
    ServedEngine() : ServerEngine("Fernbench") {}

    bool takesAnyTable() const override { return true; }
};

/// A server that has gone holds nothing, and its clients report the loss.
class ServersHold final : public CheckpointHold {
public:
    explicit ServersHold(PrivateServe& server) : server_(server) {}

    void arm() override { static_cast<void>(server_.ask(Question::ArmHold)); }
    void release() override { static_cast<void>(server_.ask(Question::ReleaseHold)); }
    bool isHolding() const override { return affirms(Question::IsHolding); }
    bool blocksCommits() const override { return affirms(Question::HoldBlocksCommits); }

private:
    bool affirms(Question question) const { return server_.ask(question) == bytesOfPlain(true); }

    PrivateServe& server_;
};

class FtSqlTarget final : public Target {
public:
    FtSqlTarget(std::unique_ptr<PrivateServe> server, TargetSetup setup)
        : setup_(std::move(setup)), server_(std::move(server)), hold_(*server_) {
        watch();
    }

    void describe(results::TrialSummary& summary) override {
        if (const Result<std::string> reply = server_->ask(Question::Describe)) {
            told_ = results::decodeTrialSummary(*reply).value_or(told_);
        }
        summary.takesCheckpointCommand = true;
        summary.peakMemoryBytes = told_.peakMemoryBytes;
        summary.settingsInEffect = told_.settingsInEffect;
        summary.settingsInEffect[std::string(settingOf(&Settings::ftLoaderThreads).name)] = "";
        summary.notes = told_.notes;
        if (!setup_.settings.uniqueChecks) {
            summary.notes.emplace_back(setup_.settings.ftUpsertsRead
                                           ? "Its inserts checked every key for duplicates, since "
                                             "its upserts were to read."
                                           : noKeyWasChecked);
        }
        if (tookLoad_) {
            summary.notes.emplace_back(
                "It took the bulk load as batched inserts, since it has no LOAD DATA.");
        }
    }

    Status createTables(const std::vector<TablePlan>& tables) override {
        Connection connection = FB_TRY(Connection::open(server_->address()));
        FB_TRY(connection.execute(fmt::format("USE {}", servedDatabase)));
        if (std::exchange(hasTables_, true)) {
            for (const auto earlier = FB_TRY(connection.query("SHOW TABLES"));
                 const auto& row : earlier) {
                FB_TRY(connection.execute("DROP TABLE " + schema::quotedName(row[0].value_or(""))));
            }
        }
        tables_.clear();
        const ServedEngine engine;
        const ServerFlavour flavour;
        std::vector<std::string> notes; // They tell how a table was changed to fit, and none is.
        TableMaker maker(connection, engine, setup_, flavour, notes);
        for (const TablePlan& table : tables) {
            FB_TRY(maker.createTable(table));
            tables_.push_back(table.definition);
        }
        FB_TRY(server_->ask(Question::CountWritesFromNow));
        return {};
    }

    Result<bool> warmCache(TimePoint deadline) override {
        return plainIn<bool>(FB_TRY(server_->ask(Question::WarmCache, bytesOfPlain(deadline))));
    }
    bool hasDirectIo() const override { return server_->hasDirectIo(); }

    Result<std::unique_ptr<Client>> connect() override {
        ClientConnection session = FB_TRY(ClientConnection::open(server_->address(), servedDatabase,
                                                                 setup_.settings.uniqueChecks));
        session.hasClusteringIndexes = true;
        if (!setup_.settings.ftUpsertsRead) {
            FB_TRY(session.connection.execute("SET SESSION fernbench_blind_upserts = 1"));
        }
        return std::make_unique<SqlClient>(std::move(session), tables_);
    }

    Result<std::unique_ptr<SqlSession>> openSession(const SessionOptions& options) override {
        return openServerSession(server_->address(), servedDatabase, options);
    }

    Result<Clients> connectForLoad(std::size_t table, std::size_t count) override {
        tookLoad_ = true;
        return Target::connectForLoad(table, count);
    }

    Observation observe() override {
        return server_->ask(Question::Observe).map(observationIn).value_or(Observation());
    }
    std::vector<results::IndexShape> shapes(std::size_t cellLimit) override {
        return results::unpackShapes(
                   server_->ask(Question::Shapes, bytesOfPlain(cellLimit)).value_or(""))
            .value_or(std::vector<results::IndexShape>());
    }
    std::vector<results::PartSize> inspect() override {
        return partsIn(server_->ask(Question::Inspect).value_or(""));
    }

    workload::SettingList liveSettings() const override { return FtStore::liveSettings(); }
    Status change(const Settings& settings, const workload::SettingInfo& /*which*/) override {
        FB_TRY(server_->ask(Question::Change, bytesOf(settings)));
        return {};
    }
    void requestCheckpoint() override {
        static_cast<void>(server_->ask(Question::RequestCheckpoint));
    }
    Status drain() override {
        FB_TRY(server_->ask(Question::Drain));
        return {};
    }

    Kill howToKill() const override { return Kill::OnItsOwn; }
    CheckpointHold* checkpointHold() override { return &hold_; }
    Result<double> killAndRecover() override {
        watchdog_ = {};
        const double seconds = FB_TRY(server_->killAndRestart());
        watch();
        return seconds;
    }

    Status closeAsPrepared() override {
        watchdog_ = {};
        return server_->shutDown();
    }
    Status close() override {
        return setup_.keptStore.empty() ? server_->checkRunning() : closeAsPrepared();
    }

private:
    void watch() {
        if (setup_.onHang) {
            watchdog_ = startWatchdog(server_->address(), setup_.settings.patience, setup_.onHang);
        }
    }

    const TargetSetup setup_;
    const std::unique_ptr<PrivateServe> server_;
    ServersHold hold_;
    std::vector<schema::TableSchema> tables_;
    results::TrialSummary told_; ///< The server's last description, which outlives it.
    bool hasTables_ = false;
    bool tookLoad_ = false;
    std::jthread watchdog_;
};

Result<std::unique_ptr<Target>> startServed(const TargetSetup& setup) {
    return std::make_unique<FtSqlTarget>(FB_TRY(PrivateServe::start(setup)), setup);
}

/// The settings that reach the store. The others are for its clients.
std::string serveCommandWith(const Settings& settings) {
    workload::SettingList ofStore = FtStore::liveSettings();
    ofStore.insert(ofStore.end(),
                   {&settingOf(&Settings::directIo), &settingOf(&Settings::ftNodeBytes),
                    &settingOf(&Settings::ftLeafBytes), &settingOf(&Settings::ftBlockBytes),
                    &settingOf(&Settings::ftFanout)});
    std::ranges::sort(ofStore); // Into the order of their table.
    std::string command = "fernbench serve STORE";
    command += " --socket PATH";
    for (const workload::SettingInfo* setting : ofStore) {
        if (const std::string value = setting->spell(settings); value != setting->spell({})) {
            command += fmt::format(" --set {}={}", setting->name, value);
        }
    }
    return command;
}

} // namespace

TargetInfo servedFractalTreeTarget() {
    TargetInfo target = fractalTreeTarget();
    std::swap(target.name, target.twin);
    target.title = "Fractal tree via SQL";
    target.isDefault = false;
    target.isServed = true;
    target.start = startServed;
    target.reopen = nullptr;
    target.serveCommand = serveCommandWith;
    return target;
}

} // namespace fernbench::targets
