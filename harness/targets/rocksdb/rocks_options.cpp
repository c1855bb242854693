#include "harness/targets/rocksdb/rocks_options.h"

#include "harness/settings/setting_table.h"

#include <rocksdb/filter_policy.h>
#include <rocksdb/table.h>
#include <rocksdb/version.h>
#include <rocksdb/write_buffer_manager.h>
#if ROCKSDB_MAJOR >= 8
#include <rocksdb/advanced_cache.h>
#endif

#include <algorithm>
#include <array>

namespace fernbench::targets {
namespace {

/// Of the upper levels and of the last, in the order of `RocksCodecs`.
constexpr std::array codecPairs{std::pair(rocksdb::kNoCompression, rocksdb::kNoCompression),
                                std::pair(rocksdb::kLZ4Compression, rocksdb::kLZ4Compression),
                                std::pair(rocksdb::kLZ4Compression, rocksdb::kZSTD),
                                std::pair(rocksdb::kZSTD, rocksdb::kZSTD)};

/// Of the write-optimised set-up. RocksDB's own is 3.
constexpr int quickZstdLevel = 1;

void optimiseForWrites(rocksdb::ColumnFamilyOptions& options, std::uint64_t memoryBytes) {
    // With many families, it is then their shared limit that starts a flush.
    options.write_buffer_size = std::max<std::size_t>(options.write_buffer_size, memoryBytes / 8);
    options.bottommost_compression_opts.enabled = true;
    for (const auto& [codec, its] :
         {std::pair(options.compression, &options.compression_opts),
          std::pair(options.bottommost_compression, &options.bottommost_compression_opts)}) {
        if (codec == rocksdb::kZSTD) { // A level would mean something else to LZ4.
            its->level = quickZstdLevel;
        }
    }
}

bool isOptimisedForWrites(const rocksdb::Options& options) {
    return !options.allow_concurrent_memtable_write &&
           options.bottommost_compression_opts.enabled &&
           (options.bottommost_compression != rocksdb::kZSTD ||
            options.bottommost_compression_opts.level == quickZstdLevel);
}

} // namespace

workload::Settings withRocksSetup(workload::Settings settings) {
    if (settings.rocksSetup == workload::RocksSetup::Write) {
        settings.rocksMemtablePercent = 75;
        settings.rocksCompaction = workload::RocksCompaction::Universal;
        settings.rocksLevel0Trigger = 8;
    }
    return settings;
}

std::uint64_t writeBufferBytes(const workload::Settings& settings) {
    return settings.memoryBytes * settings.rocksMemtablePercent / 100;
}

rocksdb::ColumnFamilyOptions familyOptions(const workload::Settings& settings,
                                           const std::shared_ptr<rocksdb::Cache>& cache,
                                           std::size_t families, bool hasPointReads) {
    rocksdb::BlockBasedTableOptions blocks;
    blocks.block_size = settings.rocksBlockBytes;
    blocks.block_cache = cache;
    // Its indexes and filters stay in memory, on top of the budget.
    if (hasPointReads && settings.rocksBloomBits > 0) {
        blocks.filter_policy.reset(
            rocksdb::NewBloomFilterPolicy(static_cast<double>(settings.rocksBloomBits)));
    }

    rocksdb::ColumnFamilyOptions options;
    options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(blocks));
    // One buffer of each family fills while another is written.
    options.write_buffer_size = writeBufferBytes(settings) / families / 2;
    options.max_write_buffer_number = 4;
    options.level0_file_num_compaction_trigger = static_cast<int>(settings.rocksLevel0Trigger);
    // As large as the level above it. With the default, each compaction would rewrite the last
    // level.
    options.max_bytes_for_level_base = options.write_buffer_size * settings.rocksLevel0Trigger;
    options.max_bytes_for_level_multiplier = static_cast<double>(settings.rocksLevelMultiplier);
    const bool isLevelled = settings.rocksCompaction == workload::RocksCompaction::Level;
    options.compaction_style =
        isLevelled ? rocksdb::kCompactionStyleLevel : rocksdb::kCompactionStyleUniversal;
    options.level_compaction_dynamic_level_bytes = isLevelled;
    std::tie(options.compression, options.bottommost_compression) =
        codecPairs.at(static_cast<std::size_t>(settings.rocksCodecs));
    if (settings.rocksSetup == workload::RocksSetup::Write) {
        optimiseForWrites(options, settings.memoryBytes);
    }
    return options;
}

std::map<std::string, std::string> settingsInEffect(const rocksdb::Options& options) {
    using workload::Settings;
    std::map<std::string, std::string> inEffect;
    const auto tell = [&]<typename Value>(Value Settings::* field, auto value) {
        Settings has;
        has.*field = static_cast<Value>(value);
        inEffect[std::string(settingOf(field).name)] = spelled(has, field);
    };
    const auto* blocks = options.table_factory->GetOptions<rocksdb::BlockBasedTableOptions>();
    const std::size_t memory = blocks->block_cache->GetCapacity();
    tell(&Settings::rocksSetup, isOptimisedForWrites(options) ? workload::RocksSetup::Write
                                                              : workload::RocksSetup::Balanced);
    tell(&Settings::rocksMemtablePercent,
         (100 * options.write_buffer_manager->buffer_size() + memory / 2) / memory);
    tell(&Settings::rocksBlockBytes, blocks->block_size);
    tell(&Settings::rocksBackgroundJobs, options.max_background_jobs);
    tell(&Settings::rocksCompaction, options.compaction_style == rocksdb::kCompactionStyleLevel
                                         ? workload::RocksCompaction::Level
                                         : workload::RocksCompaction::Universal);
    tell(&Settings::rocksLevel0Trigger, options.level0_file_num_compaction_trigger);
    tell(&Settings::rocksLevelMultiplier, options.max_bytes_for_level_multiplier);
    if (const auto codecs = std::ranges::find(
            codecPairs, std::pair(options.compression, options.bottommost_compression));
        codecs != codecPairs.end()) {
        tell(&Settings::rocksCodecs, codecs - codecPairs.begin());
    }
    return inEffect;
}

} // namespace fernbench::targets
