#include "harness/targets/ft/ft_target.h"

#include "harness/targets/ft/ft_client.h"
#include "harness/targets/ft/ft_session.h"
#include "harness/targets/ft/ft_store.h"

#include <filesystem>
#include <fstream>

namespace fernbench::targets {
namespace {

using workload::Settings;

class FtTarget final : public Target {
public:
    FtTarget(std::unique_ptr<FtStore> store, const TargetSetup& setup,
             std::vector<schema::TableSchema> tables)
        : store_(std::move(store)), instance_(store_->database(), setup.scratch),
          isPrepared_(setup.isPrepared), loadedMark_(setup.scratch + "/bulk-loaded"),
          shared_{.database = &store_->database(),
                  .instance = &instance_,
                  .definitions = std::move(tables),
                  .upsertMode = setup.settings.ftUpsertsRead ? table::UpsertMode::Read
                                                             : table::UpsertMode::Blind,
                  .options = {.uniqueChecks = setup.settings.uniqueChecks}},
          loaderThreads_(static_cast<unsigned>(setup.settings.ftLoaderThreads)) {}

    void describe(results::TrialSummary& summary) override {
        summary.isEmbedded = true;
        summary.notes = {"It is called within the client's process, with no socket, and with SQL "
                         "only for a workload's own statements."};
        store_->describe(summary);
        if (!shared_.options.uniqueChecks) {
            summary.notes.emplace_back(noKeyWasChecked);
        }
        if (usedLoader_) {
            summary.notes.emplace_back(
                "It used its bulk loader, which commits once and has no log; the rows are counted "
                "as it takes them, and merged at the end.");
        }
    }

    Status createTables(const std::vector<TablePlan>& tables) override {
        for (const TablePlan& plan : tables) {
            shared_.definitions.push_back(plan.definition);
            schema::TableSchema table = plan.definition;
            table.indexes.resize(plan.indexesLater ? 0 : table.indexes.size());
            FB_TRY(isPrepared_ ? shared_.database->table(table.name)
                               : shared_.database->createTable(table));
        }
        store_->countWritesFromNow();
        return {};
    }

    Result<bool> warmCache(TimePoint deadline) override {
        if (std::error_code error; std::filesystem::exists(loadedMark_, error)) {
            return false; // The loader leaves nothing in the cache.
        }
        return store_->warmCache(deadline);
    }
    bool hasDirectIo() const override { return store_->hasDirectIo(); }

    Result<std::unique_ptr<Client>> connect() override { return makeFtClient(shared_); }
    Result<std::unique_ptr<SqlSession>> openSession(const SessionOptions& options) override {
        return std::make_unique<FtSession>(instance_, options);
    }

    // The loader has threads of its own.
    Result<Clients> connectForLoad(std::size_t table, std::size_t /*count*/) override {
        usedLoader_ = true;
        Clients clients;
        clients.push_back(FB_TRY(makeFtLoadingClient(shared_, table, loaderThreads_)));
        return clients;
    }

    Observation observe() override { return store_->observe(); }
    std::vector<results::IndexShape> shapes(std::size_t cellLimit) override {
        return store_->shapes(cellLimit);
    }
    std::vector<results::PartSize> inspect() override { return store_->inspect(); }
    workload::SettingList liveSettings() const override { return FtStore::liveSettings(); }
    Status change(const Settings& settings, const workload::SettingInfo& /*which*/) override {
        return store_->change(settings);
    }
    Kill howToKill() const override { return Kill::WithWorker; }
    CheckpointHold* checkpointHold() override { return &store_->checkpointHold(); }
    void requestCheckpoint() override { shared_.database->store().requestCheckpoint(); }
    Status drain() override { return shared_.database->store().drain(); }
    Status closeAsPrepared() override {
        return usedLoader_ && !std::ofstream(loadedMark_)
                   ? fail(ErrorCode::Io, "cannot write {}", loadedMark_)
                   : close();
    }
    Status close() override { return shared_.database->store().checkpoint(); }

private:
    const std::unique_ptr<FtStore> store_;
    mysql::Instance instance_;
    const bool isPrepared_;
    const std::string loadedMark_; ///< A file in a prepared state whose rows the loader wrote.
    FtTables shared_;
    unsigned loaderThreads_;
    bool usedLoader_ = false;
};

Status checkFractalTree(const TargetSetup& setup) {
    if (!setup.keptStore.empty()) {
        std::error_code error;
        const std::filesystem::path path = std::filesystem::absolute(setup.keptStore, error) / "";
        if (std::filesystem::exists(setup.keptStore, error) &&
            !(std::filesystem::is_directory(path, error) &&
              std::filesystem::is_empty(path, error))) {
            return invalid("the store to keep: {} exists already; name a new folder",
                           setup.keptStore);
        }
        if (!std::filesystem::is_directory(path.parent_path().parent_path(), error)) {
            return invalid("the store to keep: the folder that {} would be in does not exist",
                           setup.keptStore);
        }
    }
    return within("the fractal tree's settings", ft::validate(ftOptionsFrom(setup.settings)));
}

Result<std::unique_ptr<Target>> openFractalTree(const TargetSetup& setup, FtStore::Opening opening,
                                                const std::vector<schema::TableSchema>& tables) {
    return std::make_unique<FtTarget>(
        FB_TRY(FtStore::open(storeFolderOf(setup), setup.settings, opening)), setup, tables);
}

Result<std::unique_ptr<Target>> startFractalTree(const TargetSetup& setup) {
    return openFractalTree(
        setup, setup.isPrepared ? FtStore::Opening::Reopen : FtStore::Opening::Create, {});
}

Result<std::unique_ptr<Target>> reopenFractalTree(const TargetSetup& setup,
                                                  const std::vector<schema::TableSchema>& tables) {
    return openFractalTree(setup, FtStore::Opening::Reopen, tables);
}

} // namespace

ft::Options ftOptionsFrom(const Settings& settings) {
    return {.memoryBytes = settings.memoryBytes,
            .nodeBytes = settings.ftNodeBytes,
            .leafBytes = settings.ftLeafBytes,
            .blockBytes = settings.ftBlockBytes,
            .fanout = static_cast<unsigned>(settings.ftFanout),
            .compression = settings.ftCompression,
            .durability = settings.durability,
            .checkpointInterval = settings.ftCheckpointInterval,
            .pacing = settings.ftPacing,
            .directIo = settings.directIo,
            .recoveryTarget = settings.ftRecoveryTarget};
}

TargetInfo fractalTreeTarget() {
    return {.name = "ft",
            .title = "Fractal tree",
            .twin = "ft-sql",
            .settingGroups = {"", "ft"},
            .hasOurDialect = true,
            .isDefault = true,
            .keepsStore = true,
            .timesRecovery = true,
            .checkpointInterval = &Settings::ftCheckpointInterval,
            .safeRanges = {{"ft.checkpoint_interval", "500ms..2m"},
                           {"ft.checkpoint_pacing", "paced,eager"},
                           {"ft.compression", "none,lz4,zstd:1,zstd:3,zstd:9"},
                           {"ft.node_size", "1MiB..16MiB"},
                           {"ft.leaf_size", "512KiB..8MiB"},
                           {"ft.block_size", "4KiB..128KiB"},
                           {"ft.fanout", "4..64"}},
            .check = checkFractalTree,
            .start = startFractalTree,
            .reopen = reopenFractalTree};
}

} // namespace fernbench::targets
