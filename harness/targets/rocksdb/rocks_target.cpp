#include "harness/targets/rocksdb/rocks_target.h"

#include "harness/targets/process/folder_bytes.h"
#include "harness/targets/process/process_figures.h"
#include "harness/targets/rocksdb/rocks_client.h"
#include "harness/targets/rocksdb/rocks_options.h"

#include <rocksdb/cache.h>
#include <rocksdb/listener.h>
#include <rocksdb/version.h>
#include <rocksdb/write_buffer_manager.h>
#include <unistd.h>

#include <thread>

namespace fernbench::targets {

namespace {

using results::Metric;

/// Counts the bytes that flushes and compactions write, and the requests to all files.
struct WriteCounter final : rocksdb::EventListener {
    void OnTableFileCreated(const rocksdb::TableFileCreationInfo& info) override {
        bytes += info.file_size;
    }
    bool ShouldBeNotifiedOnFileIO() override { return true; }
    void OnFileReadFinish(const rocksdb::FileOperationInfo& /*info*/) override { ++readsAndWrites; }
    void OnFileWriteFinish(const rocksdb::FileOperationInfo& /*info*/) override {
        ++readsAndWrites;
    }
    void OnFileSyncFinish(const rocksdb::FileOperationInfo& /*info*/) override { ++syncs; }

    std::atomic<std::uint64_t> bytes = 0;
    std::atomic<std::uint64_t> readsAndWrites = 0;
    std::atomic<std::uint64_t> syncs = 0;
};

/// Older versions of RocksDB give a bare pointer, and the newest only a `unique_ptr`.
template <typename Database, typename... Arguments>
rocksdb::Status openRocksInto(std::unique_ptr<Database>& database, const Arguments&... arguments) {
    if constexpr (requires { Database::Open(arguments..., &database); }) {
        return Database::Open(arguments..., &database);
    } else {
        Database* opened = nullptr;
        rocksdb::Status status = Database::Open(arguments..., &opened);
        database.reset(opened);
        return status;
    }
}

class RocksTarget final : public Target {
public:
    explicit RocksTarget(const TargetSetup& setup)
        : folder_(setup.scratch + "/rocksdb"), settings_(withRocksSetup(setup.settings)),
          cache_(rocksdb::NewLRUCache(settings_.memoryBytes)) {
        shared_.writeOptions.sync = settings_.durability == ft::Durability::Commit;
        shared_.checksUniqueness = settings_.uniqueChecks;
    }

    ~RocksTarget() override {
        if (shared_.database) { // Its merge operators use the tables, which end first.
            static_cast<void>(shared_.database->PauseBackgroundWork());
        }
    }

    /// With no tables, it makes the database.
    Status open(const std::vector<schema::TableSchema>& tables) {
        rocksdb::Options options;
        options.create_if_missing = tables.empty();
        options.max_background_jobs = static_cast<int>(settings_.rocksBackgroundJobs);
        // The cache has whatever the write buffers leave of the memory.
        options.write_buffer_manager =
            std::make_shared<rocksdb::WriteBufferManager>(writeBufferBytes(settings_), cache_);
        options.allow_concurrent_memtable_write = !isForWrites();
        options.avoid_flush_during_shutdown = true;
        options.use_direct_reads = options.use_direct_io_for_flush_and_compaction =
            settings_.directIo;
        options.compaction_readahead_size = 2 * mebibyte;
        options.listeners.push_back(written_);
        std::vector<rocksdb::ColumnFamilyDescriptor> families = planFamilies(tables);
        families.emplace_back(); // The default one, which stays empty.
        std::vector<rocksdb::ColumnFamilyHandle*> handles;
        rocksdb::Status status =
            openRocksInto(shared_.database, options, folder_, families, &handles);
        if (status.IsInvalidArgument() && options.use_direct_reads) {
            options.use_direct_reads = options.use_direct_io_for_flush_and_compaction = false;
            lacksDirectIo_ = true;
            status = openRocksInto(shared_.database, options, folder_, families, &handles);
        }
        FB_TRY(checked(status));
        FB_TRY(checked(shared_.database->DestroyColumnFamilyHandle(handles.back())));
        adoptFamilies(handles);
        if (settings_.durability == ft::Durability::EverySecond) {
            syncer_ = std::jthread([this](const std::stop_token& stop) { syncEachSecond(stop); });
        }
        return {};
    }

    void describe(results::TrialSummary& summary) override {
        summary.version = "library " + rocksdb::GetRocksVersionAsString();
        summary.isEmbedded = true;
        summary.peakMemoryBytes = figuresOfProcess(::getpid()).peakResidentBytes;
        summary.notes = {"It is called within the client's process, with our engine's row and key "
                         "codecs, and a write batch for each transaction."};
        if (!families_.empty()) {
            summary.settingsInEffect =
                settingsInEffect(shared_.database->GetOptions(families_.front().handle));
        }
        summary.settingsInEffect["direct_io"] = hasDirectIo() ? "on" : "off";
        if (isForWrites()) {
            summary.notes.push_back(fmt::format(
                "It had its write-optimised set-up, which takes the place of three settings: "
                "universal compaction from {} sorted runs, and {}% of the memory for write "
                "buffers.",
                settings_.rocksLevel0Trigger, settings_.rocksMemtablePercent));
        }
        if (lacksDirectIo_) {
            summary.notes.emplace_back(
                "This file system has no direct I/O, so the kernel's cache helps.");
        }
        if (hasLoaded_) {
            summary.notes.emplace_back("Its bulk load was batched inserts with no log.");
        }
    }

    Status createTables(const std::vector<TablePlan>& plans) override {
        std::vector<schema::TableSchema> tables(plans.size());
        std::ranges::transform(plans, tables.begin(), &TablePlan::definition);
        if (shared_.database) {
            std::vector<rocksdb::ColumnFamilyHandle*> handles;
            FB_TRY(checked(shared_.database->CreateColumnFamilies(planFamilies(tables), &handles)));
            adoptFamilies(handles);
        } else { // A prepared database opens only with all its families.
            FB_TRY(open(tables));
        }
        for (std::size_t i = 0; i < plans.size(); ++i) {
            FB_TRY(shared_.tables[i].resume(*shared_.database));
            shared_.tables[i].isIndexed = !plans[i].indexesLater;
        }
        return {};
    }

    bool hasDirectIo() const override { return settings_.directIo && !lacksDirectIo_; }

    Result<std::unique_ptr<Client>> connect() override { return makeRocksClient(shared_, false); }

    Result<Clients> connectForLoad(std::size_t /*table*/, std::size_t count) override {
        hasLoaded_ = true;
        Clients clients(count);
        std::ranges::generate(clients, [this] { return makeRocksClient(shared_, true); });
        return clients;
    }

    Observation observe() override {
        Observation seen;
        const auto written = static_cast<double>(written_->bytes + shared_.loggedBytes);
        const ProcessFigures process = figuresOfProcess(::getpid());
        seen.readings[Metric::DiskBytes] = bytesInFolder(folder_, ".sst").allocated;
        seen.readings[Metric::LogBytes] = bytesInFolder(folder_, ".log").length;
        seen.readings[Metric::WrittenBytes] = written;
        seen.readings[Metric::MemoryBytes] = process.residentBytes;
        seen.readings[Metric::DirtyPages] =
            100 * static_cast<double>(total(rocksdb::DB::Properties::kCurSizeAllMemTables)) /
            static_cast<double>(settings_.memoryBytes);
        seen.totals[Metric::Cpu] = process.cpuSeconds;
        seen.totals[Metric::ReadRate] = process.readBytes;
        seen.totals[Metric::WriteRate] = written;
        seen.totals[Metric::LogWriteRate] = static_cast<double>(shared_.loggedBytes);
        seen.totals[Metric::Syncs] = static_cast<double>(written_->syncs);
        seen.totals[Metric::Ios] = static_cast<double>(written_->readsAndWrites);
        seen.totals[Metric::LockWaits] = static_cast<double>(shared_.locks.waitCount());
        return seen;
    }

    Kill howToKill() const override { return Kill::WithWorker; }

    /// Like ours: the memory is written out, and the merges that are due are done.
    Status drain() override {
        using Properties = rocksdb::DB::Properties;
        for (const Family& family : families_) {
            FB_TRY(checked(shared_.database->Flush({}, family.handle)));
        }
        const bool isUniversal = settings_.rocksCompaction == workload::RocksCompaction::Universal;
        FB_TRY(isUniversal ? awaitUniversalCompactions() : Status());
        while (total(Properties::kBackgroundErrors) == 0) {
            if ((isUniversal ? 0 : total(Properties::kCompactionPending)) +
                    total(Properties::kNumRunningCompactions) +
                    total(Properties::kNumRunningFlushes) ==
                0) {
                return {};
            }
            std::this_thread::sleep_for(std::chrono::milliseconds(2));
        }
        return fail(ErrorCode::Io, "RocksDB: a flush or a compaction failed");
    }

    std::vector<results::PartSize> inspect() override {
        std::vector<results::PartSize> parts;
        for (const Family& family : families_) {
            std::uint64_t bytes = 0;
            shared_.database->GetIntProperty(family.handle,
                                             rocksdb::DB::Properties::kLiveSstFilesSize, &bytes);
            parts.emplace_back(family.part).bytes = static_cast<double>(bytes);
        }
        return parts;
    }

private:
    struct Family {
        rocksdb::ColumnFamilyHandle* handle;
        results::PartSize part;
    };

    bool isForWrites() const { return settings_.rocksSetup == workload::RocksSetup::Write; }

    /// Universal compaction can call one due for ever, and find nothing to merge. So this goes on
    /// until each family has had its turn and changed nothing.
    Status awaitUniversalCompactions() {
        for (std::size_t idleTurns = 0; idleTurns <= families_.size();) {
            const std::uint64_t before = total(rocksdb::DB::Properties::kCurrentSuperVersionNumber);
            FB_TRY(checked(shared_.database->PauseBackgroundWork()));
            const std::uint64_t after = total(rocksdb::DB::Properties::kCurrentSuperVersionNumber);
            FB_TRY(checked(shared_.database->ContinueBackgroundWork()));
            idleTurns = after == before ? idleTurns + 1 : 0;
        }
        return {};
    }

    /// Adds the tables, and returns a family for the rows of each and then for its indexes.
    std::vector<rocksdb::ColumnFamilyDescriptor>
    planFamilies(const std::vector<schema::TableSchema>& tables) {
        std::size_t count = 0;
        for (const schema::TableSchema& table : tables) {
            count += 1 + table.indexes.size();
        }
        std::vector<rocksdb::ColumnFamilyDescriptor> families;
        for (const schema::TableSchema& table : tables) {
            families
                .emplace_back(std::to_string(families.size()),
                              familyOptions(settings_, cache_, count, true))
                .options.merge_operator = upsertOperator(shared_.tables.emplace_back(table).codec);
            for (const schema::Index& index : table.indexes) {
                families.emplace_back(std::to_string(families.size()),
                                      familyOptions(settings_, cache_, count, index.unique));
            }
        }
        return families;
    }

    /// Gives the tables their handles, which are in the order planned.
    void adoptFamilies(const std::vector<rocksdb::ColumnFamilyHandle*>& handles) {
        const auto next = [&](results::PartSize part) {
            families_.push_back({handles[families_.size()], std::move(part)});
            return families_.back().handle;
        };
        for (RocksTable& table : shared_.tables) {
            const schema::TableSchema& definition = table.codec.table();
            table.rows.reset(next({definition.name}));
            for (const schema::Index& index : definition.indexes) {
                table.indexes.emplace_back(next({definition.name, index.name}));
            }
        }
    }

    std::uint64_t total(const std::string& property) const {
        std::uint64_t sum = 0;
        shared_.database->GetAggregatedIntProperty(property, &sum);
        return sum;
    }

    void syncEachSecond(const std::stop_token& stop) const {
        std::mutex mutex;
        std::condition_variable_any never;
        for (std::unique_lock lock(mutex); !never.wait_for(
                 lock, stop, std::chrono::seconds(1), [&] { return stop.stop_requested(); });) {
            static_cast<void>(
                shared_.database->SyncWAL()); // A failure comes back with the next write.
        }
    }

    const std::string folder_;
    const workload::Settings settings_;
    const std::shared_ptr<rocksdb::Cache> cache_;
    const std::shared_ptr<WriteCounter> written_ = std::make_shared<WriteCounter>();
    RocksTables shared_;
    std::vector<Family> families_;
    bool lacksDirectIo_ = false;
    bool hasLoaded_ = false;
    std::jthread syncer_;
};

Result<std::unique_ptr<Target>> openRocksDb(const TargetSetup& setup,
                                            const std::vector<schema::TableSchema>& tables) {
    auto target = std::make_unique<RocksTarget>(setup);
    FB_TRY(setup.isPrepared && tables.empty() ? Status() : target->open(tables));
    return target;
}

} // namespace

TargetInfo rocksDbTarget() {
    return {.name = "rocksdb",
            .title = "RocksDB",
            .settingGroups = {"", "rocksdb"},
            .runsSql = false,
            .timesRecovery = true,
            .safeRanges = {{"rocksdb.memtable_share", "10..80"},
                           {"rocksdb.background_jobs", "2,3,4,6,8"},
                           {"rocksdb.level0_trigger", "2..16"},
                           {"rocksdb.level_multiplier", "4..16"},
                           {"rocksdb.compaction", "level,universal"},
                           {"rocksdb.compression", "none,lz4,mixed,zstd"},
                           {"rocksdb.block_size", "4KiB..64KiB"},
                           {"rocksdb.bloom_bits", "0,5,10"}},
            .start = [](const TargetSetup& setup) { return openRocksDb(setup, {}); },
            .reopen = openRocksDb};
}

} // namespace fernbench::targets
