#include "harness/settings/setting_table.h"

namespace fernbench::workload {

std::span<const SettingInfo> settingTable() {
    using namespace std::chrono_literals;
    constexpr std::uint64_t tebibyte = 1024 * gibibyte;
    static const std::vector<SettingInfo> table{
        {bytesField(&Settings::memoryBytes, 16 * mebibyte, tebibyte),
         "memory",
         "Memory",
         "The engine's whole budget, and InnoDB's buffer pool. More spares reads and writes, and "
         "hides what the disk would cost.",
         {.isLive = true}},
        {choiceField(&Settings::durability, "commit,1s,none"),
         "durability",
         "Durability",
         "When the log is synced: at each commit, each second, or never. Rarer is faster, and a "
         "power cut loses more.",
         {.isLive = true}},
        {switchField(&Settings::directIo), "direct_io", "Direct I/O",
         "Bypass the kernel's cache, so that it cannot hide reads and writes. Off is faster, and "
         "lets a target use more than its memory."},
        {countField(&Settings::threads, 1, 256),
         "threads",
         "Threads",
         "Clients that work at the same time. More overlap their waits, and contend for locks and "
         "cores.",
         {.shapesWork = true}},
        {countField(&Settings::batch, 1, 100'000),
         "batch",
         "Batch",
         "Writes in each transaction. More share the cost of a commit, and each takes longer.",
         {.shapesWork = true}},
        {countField(&Settings::rate, 0, 1'000'000'000),
         "rate",
         "Offered rate",
         "Operations offered each second in the main phase, timed from when each is due; 0 for no "
         "limit.",
         {.isLive = true}},
        {durationField(&Settings::warmup, 0s, 24h), "warmup", "Warm-up",
         "The start of the main phase that is shaded, and left out of its figures. Longer gives "
         "steadier figures, from less of the run."},
        {switchField(&Settings::uniqueChecks), "unique_checks", "Unique checks",
         "Off lets a target trust that no key is a duplicate, as MySQL's variable does: it spares "
         "reads, and would let one in."},
        {choiceField(&Settings::indexes, "during,after,none"), "indexes", "Indexes",
         "Keep the secondary indexes up during the load, build them after it, or leave them out. "
         "Later loads faster, and the table waits for them."},
        {durationField(&Settings::patience, 2s, 24h), "patience", "Server patience",
         "A server that answers nothing for so long ends its trial. Longer outlasts a break in the "
         "network, and finds a hang later."},
        {bytesField(&Settings::diskReserveBytes, 0, 1024 * tebibyte), "disk_reserve",
         "Disk reserve",
         "A trial stops when the disk has only this much free. More is safer, and leaves it less "
         "room; 0B for a twentieth of the disk, up to 2GiB."},
        {durationField(&Settings::ftCheckpointInterval, 100ms, 24h),
         "ft.checkpoint_interval",
         "Checkpoint every",
         "Longer intervals write less, and leave more log to replay after a crash.",
         {.isLive = true}},
        {choiceField(&Settings::ftPacing, "paced,eager,blocking"),
         "ft.checkpoint_pacing",
         "Pacing",
         "Paced spreads a checkpoint's writes over half the interval. Eager does them at once on "
         "all threads. Blocking also makes commits wait until all is written.",
         {.isLive = true, .valueSuffices = true}},
        {durationField(&Settings::ftRecoveryTarget, 0s, 24h),
         "ft.recovery_target",
         "Recover within",
         "Also checkpoint when a recovery would, by estimate, take longer than this; 0s for no "
         "target. Shorter checkpoints more often, which writes more.",
         {.isLive = true}},
        {compressionField(&Settings::ftCompression),
         "ft.compression",
         "Compression",
         "The codec of each block. Higher zstd levels, zlib and lzma trade speed for space.",
         {.isLive = true, .shapesFiles = true}},
        {choiceField(&Settings::ftUpsertsRead, "blind,read"), "ft.upsert", "Upserts",
         "Send an upsert down as a message, which leaves its work to reads and flushes, or read "
         "the row first."},
        {bytesField(&Settings::ftNodeBytes, 64 * kibibyte, 256 * mebibyte),
         "ft.node_size",
         "Node size",
         "Messages that a node buffers. Larger nodes flush less often, and reads merge more.",
         {.shapesFiles = true}},
        {bytesField(&Settings::ftLeafBytes, 16 * kibibyte, 256 * mebibyte),
         "ft.leaf_size",
         "Leaf size",
         "A leaf splits beyond this. Larger leaves make fewer nodes, and each flush into one "
         "rewrites more.",
         {.shapesFiles = true}},
        {bytesField(&Settings::ftBlockBytes, kibibyte, 4 * mebibyte),
         "ft.block_size",
         "Block size",
         "The unit of reading. Larger blocks compress better, and point reads cost more.",
         {.shapesFiles = true}},
        {countField(&Settings::ftFanout, 3, 256),
         "ft.fanout",
         "Fanout",
         "Children of a node. More make the tree lower, and each flush smaller.",
         {.shapesFiles = true}},
        {countField(&Settings::ftLoaderThreads, 1, 64), "ft.loader_threads", "Loader threads",
         "Threads that sort, merge and compress in a bulk load. More take more cores, and share "
         "the same memory."},
        {bytesField(&Settings::innodbRedoBytes, 8 * mebibyte, 128 * gibibyte), "innodb.redo_size",
         "Redo log size",
         "InnoDB has no interval: a smaller redo log forces its checkpoints sooner, which writes "
         "more and shortens recovery."},
        {countField(&Settings::innodbIoCapacity, 100, 1'000'000),
         "innodb.io_capacity",
         "I/O capacity",
         "Pages that InnoDB may flush each second in the background. More keeps the checkpoint age "
         "low, and writes a page more often.",
         {.isLive = true}},
        {countField(&Settings::innodbIoCapacityMax, 100, 1'000'000),
         "innodb.io_capacity_max",
         "I/O capacity max",
         "Pages that it may flush each second when it falls behind. More catches up sooner, and "
         "leaves clients less of the disk.",
         {.isLive = true}},
        {percentField(&Settings::innodbDirtyLimitPercent),
         "innodb.dirty_limit",
         "Dirty limit %",
         "The share of dirty pages at which it flushes at full capacity. Less writes more; auto is "
         "the server's default, 90, or 75 on MySQL 5.7.",
         {.isLive = true}},
        {percentField(&Settings::innodbDirtyLowWaterPercent),
         "innodb.dirty_low_water",
         "Dirty low water %",
         "The share of dirty pages at which it starts to flush ahead of the limit; 0 for never. "
         "Auto is the server's default, 0, or 10 from MySQL 8 on.",
         {.isLive = true}},
        {switchField(&Settings::innodbFlushesAdaptively),
         "innodb.adaptive_flushing",
         "Adaptive flushing",
         "Flush in step with the redo that is written. Off writes less, until the log is nearly "
         "full and commits stall.",
         {.isLive = true}},
        {countField(&Settings::innodbAdaptiveLowWaterPercent, 0, 70),
         "innodb.adaptive_low_water",
         "Adaptive from %",
         "The share of the redo log in use at which adaptive flushing starts. Later writes less, "
         "and leaves less room for a burst.",
         {.isLive = true}},
        {switchField(&Settings::innodbDoublewrite), "innodb.doublewrite", "Doublewrite",
         "Write each page twice, so that a torn one can be mended. Off halves the page writes, and "
         "a power cut can then spoil a table."},
        {choiceField(&Settings::innodbFlushMethod, "auto,fsync,o_dsync,o_direct,o_direct_no_fsync"),
         "innodb.flush_method", "Flush method",
         "How InnoDB opens and syncs its files. Auto is o_direct with direct I/O, and fsync "
         "without; another value takes the place of that setting."},
        {countField(&Settings::myisamPartitions, 2, 1024),
         "myisam.partitions",
         "MyISAM partitions",
         "Ranges of the primary key in myisam-partitioned. More have smaller indexes, and a query "
         "by another key visits them all.",
         {.shapesFiles = true}},
        {switchField(&Settings::myisamDelaysKeyWrites), "myisam.delay_key_write",
         "Delay key writes",
         "MyISAM writes index blocks only when it must: faster, and a crash spoils the indexes."},
        {choiceField(&Settings::myRocksCodecs, "none,lz4,mixed,zstd"),
         "myrocks.compression",
         "MyRocks compression",
         "The codec of its files; mixed is LZ4, with zstd in the last level. Zstd takes less "
         "space, and slows flushes and compactions.",
         {.shapesFiles = true}},
        {countField(&Settings::myRocksLevel0Trigger, 1, 20), "myrocks.level0_trigger",
         "MyRocks level 0 files",
         "Flushed files at which a compaction starts. More are merged less often, and a read "
         "looks into each."},
        {countField(&Settings::myRocksBloomBits, 0, 32),
         "myrocks.bloom_bits",
         "MyRocks filter bits",
         "Bits for each key in its Bloom filters; 0 for none. More spare reads of missing keys, "
         "and take more of the cache.",
         {.shapesFiles = true}},
        {choiceField(&Settings::rocksSetup, "balanced,write"),
         "rocksdb.setup",
         "RocksDB set-up",
         "Write has universal compaction from 8 runs and write buffers of 75%, in place of those "
         "three settings, and a quick zstd. It inserts faster, and takes more memory and space.",
         {.shapesFiles = true}},
        {countField(&Settings::rocksMemtablePercent, 5, 90), "rocksdb.memtable_share",
         "Write buffers %",
         "The share of the memory that write buffers may take. More makes fewer and larger "
         "flushes, and leaves less cache and more log to replay."},
        {countField(&Settings::rocksBackgroundJobs, 2, 64), "rocksdb.background_jobs",
         "Background jobs",
         "Flushes and compactions that may run at once. More keep up with faster writes, and "
         "take cores and disk from the clients."},
        {choiceField(&Settings::rocksCompaction, "level,universal"),
         "rocksdb.compaction",
         "Compaction",
         "Level keeps one sorted run in each level. Universal merges runs of like size, which "
         "writes less, and takes more space and more reads.",
         {.shapesFiles = true}},
        {countField(&Settings::rocksLevel0Trigger, 1, 20), "rocksdb.level0_trigger",
         "Level 0 files",
         "Flushed files, or sorted runs, at which a compaction starts. More are merged less "
         "often, and a read looks into each."},
        {countField(&Settings::rocksLevelMultiplier, 2, 100), "rocksdb.level_multiplier",
         "Level multiplier",
         "How much larger each level is than the one above, in level compaction. More makes "
         "fewer levels, and each compaction rewrites more."},
        {choiceField(&Settings::rocksCodecs, "none,lz4,mixed,zstd"),
         "rocksdb.compression",
         "RocksDB compression",
         "The codec of its files; mixed is LZ4, with zstd in the last level. Zstd takes less "
         "space, and slows flushes and compactions.",
         {.shapesFiles = true}},
        {bytesField(&Settings::rocksBlockBytes, kibibyte, 4 * mebibyte),
         "rocksdb.block_size",
         "RocksDB block size",
         "The unit of reading. Larger blocks compress better and need a smaller index, and point "
         "reads cost more.",
         {.shapesFiles = true}},
        {countField(&Settings::rocksBloomBits, 0, 32),
         "rocksdb.bloom_bits",
         "Filter bits",
         "Bits for each primary or unique key in its Bloom filters; 0 for none. More spare reads "
         "of missing keys, and come on top of the memory.",
         {.shapesFiles = true}},
    };
    return table;
}

std::vector<std::string> namesOf(const SettingList& settings) {
    std::vector<std::string> names(settings.size());
    std::ranges::transform(settings, names.begin(), &SettingInfo::name);
    return names;
}

std::vector<std::string> settingNames() {
    std::vector<std::string> names;
    names.reserve(settingTable().size());
    for (const SettingInfo& info : settingTable()) {
        names.emplace_back(info.name);
    }
    return names;
}

const SettingInfo* findSetting(std::string_view name) {
    const auto found = std::ranges::find(settingTable(), name, &SettingInfo::name);
    return found != settingTable().end() ? &*found : nullptr;
}

} // namespace fernbench::workload
