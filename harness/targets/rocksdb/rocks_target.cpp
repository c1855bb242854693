#include "harness/targets/rocksdb/rocks_target.h"

#include "harness/targets/process/process_figures.h"
#include "harness/targets/rocksdb/rocks_client.h"

#include <rocksdb/cache.h>
#include <rocksdb/filter_policy.h>
#include <rocksdb/listener.h>
#include <rocksdb/table.h>
#include <rocksdb/version.h>
#include <rocksdb/write_buffer_manager.h>
#include <unistd.h>

#include <filesystem>
#include <thread>

namespace fernbench::targets {

namespace {

using results::Metric;

/// Counts what flushes and compactions write.
struct WriteCounter final : rocksdb::EventListener {
    void OnTableFileCreated(const rocksdb::TableFileCreationInfo& info) override {
        bytes += info.file_size;
    }

    std::atomic<std::uint64_t> bytes = 0;
};

class RocksTarget final : public Target {
public:
    explicit RocksTarget(const TargetSetup& setup)
        : folder_(setup.scratch + "/rocksdb"), settings_(setup.settings),
          halfMemory_(settings_.memoryBytes / 2), cache_(rocksdb::NewLRUCache(2 * halfMemory_)) {
        shared_.writeOptions.sync = settings_.durability == ft::Durability::Commit;
        shared_.checksUniqueness = settings_.uniqueChecks;
    }

    ~RocksTarget() override {
        if (shared_.database) { // Its merge operators use the tables, which end first.
            static_cast<void>(shared_.database->PauseBackgroundWork());
        }
    }

    Status open() {
        rocksdb::Options options;
        options.create_if_missing = true;
        options.max_background_jobs = 4;
        // The cache has whatever the write buffers leave of the memory.
        options.write_buffer_manager =
            std::make_shared<rocksdb::WriteBufferManager>(halfMemory_, cache_);
        options.avoid_flush_during_shutdown = true;
        options.use_direct_reads = options.use_direct_io_for_flush_and_compaction =
            settings_.directIo;
        options.compaction_readahead_size = 2 * mebibyte;
        options.listeners.push_back(written_);
        rocksdb::DB* database = nullptr;
        rocksdb::Status status = rocksdb::DB::Open(options, folder_, &database);
        if (status.IsInvalidArgument() && options.use_direct_reads) {
            options.use_direct_reads = options.use_direct_io_for_flush_and_compaction = false;
            lacksDirectIo_ = true;
            status = rocksdb::DB::Open(options, folder_, &database);
        }
        FB_TRY(checked(status));
        shared_.database.reset(database);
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
        if (lacksDirectIo_) {
            summary.notes.emplace_back(
                "This file system has no direct I/O, so the kernel's cache helps.");
        }
        if (hasLoaded_) {
            summary.notes.emplace_back("Its bulk load was batched inserts with no log.");
        }
    }

    Status createTables(const std::vector<TablePlan>& plans) override {
        std::size_t families = 0;
        for (const TablePlan& plan : plans) {
            families += 1 + plan.definition.indexes.size();
        }
        for (const TablePlan& plan : plans) {
            RocksTable& table = shared_.tables.emplace_back(plan.definition);
            table.isIndexed = !plan.indexesLater;
            rocksdb::ColumnFamilyOptions options = familyOptions(families, true);
            options.merge_operator = upsertOperator(table.codec);
            table.rows = FB_TRY(createFamily(options, {plan.definition.name}));
            for (const schema::Index& index : plan.definition.indexes) {
                table.indexes.push_back(FB_TRY(createFamily(familyOptions(families, index.unique),
                                                            {plan.definition.name, index.name})));
            }
        }
        return {};
    }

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
        seen.readings[Metric::DiskBytes] = bytesInFiles(".sst");
        seen.readings[Metric::LogBytes] = bytesInFiles(".log");
        seen.readings[Metric::WrittenBytes] = written;
        seen.readings[Metric::MemoryBytes] = process.residentBytes;
        seen.readings[Metric::DirtyPages] =
            50 * static_cast<double>(total(rocksdb::DB::Properties::kCurSizeAllMemTables)) /
            static_cast<double>(halfMemory_);
        seen.totals[Metric::Cpu] = process.cpuSeconds;
        seen.totals[Metric::ReadRate] = process.readBytes;
        seen.totals[Metric::WriteRate] = written;
        return seen;
    }

    /// Like ours: the memory is written out, and the merges that are due are done.
    Status drain() override {
        using Properties = rocksdb::DB::Properties;
        for (const Family& family : families_) {
            FB_TRY(checked(shared_.database->Flush({}, family.handle)));
        }
        while (total(Properties::kCompactionPending) + total(Properties::kNumRunningCompactions) +
                   total(Properties::kNumRunningFlushes) >
               0) {
            if (total(Properties::kBackgroundErrors) > 0) {
                return fail(ErrorCode::Io, "RocksDB: a flush or a compaction failed");
            }
            std::this_thread::sleep_for(std::chrono::milliseconds(2));
        }
        return {};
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

    rocksdb::ColumnFamilyOptions familyOptions(std::size_t families, bool hasPointReads) const {
        rocksdb::BlockBasedTableOptions blocks;
        blocks.block_size = 16 * kibibyte;
        blocks.block_cache = cache_;
        // Its indexes and filters stay in memory, on top of the budget.
        blocks.filter_policy.reset(hasPointReads ? rocksdb::NewBloomFilterPolicy(10) : nullptr);

        rocksdb::ColumnFamilyOptions options;
        options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(blocks));
        // One buffer of each family fills while another is written.
        options.write_buffer_size = halfMemory_ / families / 2;
        options.max_write_buffer_number = 4;
        // As large as the level above it. With the default, each compaction would rewrite the last
        // level.
        options.max_bytes_for_level_base =
            options.write_buffer_size * options.level0_file_num_compaction_trigger;
        options.level_compaction_dynamic_level_bytes = true;
        options.compression = rocksdb::kLZ4Compression;
        options.bottommost_compression = rocksdb::kZSTD;
        return options;
    }

    Result<std::unique_ptr<rocksdb::ColumnFamilyHandle>>
    createFamily(const rocksdb::ColumnFamilyOptions& options, results::PartSize part) {
        rocksdb::ColumnFamilyHandle* handle = nullptr;
        FB_TRY(checked(shared_.database->CreateColumnFamily(
            options, std::to_string(families_.size()), &handle)));
        families_.push_back({handle, std::move(part)});
        return std::unique_ptr<rocksdb::ColumnFamilyHandle>(handle);
    }

    std::uint64_t total(const std::string& property) const {
        std::uint64_t sum = 0;
        shared_.database->GetAggregatedIntProperty(property, &sum);
        return sum;
    }

    double bytesInFiles(std::string_view extension) const {
        double bytes = 0;
        std::error_code error;
        for (std::filesystem::directory_iterator file(folder_, error), end; !error && file != end;
             file.increment(error)) {
            std::error_code gone;
            const std::uintmax_t size =
                file->path().extension() == extension ? file->file_size(gone) : 0;
            bytes += gone ? 0 : static_cast<double>(size);
        }
        return bytes;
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
    const std::uint64_t halfMemory_;
    const std::shared_ptr<rocksdb::Cache> cache_;
    const std::shared_ptr<WriteCounter> written_ = std::make_shared<WriteCounter>();
    RocksTables shared_;
    std::vector<Family> families_;
    bool lacksDirectIo_ = false;
    bool hasLoaded_ = false;
    std::jthread syncer_;
};

} // namespace

TargetInfo rocksDbTarget() {
    return {.name = "rocksdb",
            .title = "RocksDB",
            .runsSql = false,
            .start = [](const TargetSetup& setup) -> Result<std::unique_ptr<Target>> {
                auto target = std::make_unique<RocksTarget>(setup);
                FB_TRY(target->open());
                return target;
            }};
}

} // namespace fernbench::targets
