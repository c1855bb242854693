// What can be set for a trial, each as a typed field with its one default. Its name, range and help
// are its row in setting_table.cpp.
#pragma once

#include "engine/ft/options.h"

#include <map>
#include <optional>
#include <vector>

namespace fernbench::workload {

/// When the secondary indexes are built, beside the load.
enum class IndexTiming { During, After, None };

/// How InnoDB opens and syncs its files. `Auto` follows `directIo`.
enum class FlushMethod { Auto, Fsync, Dsync, Direct, DirectNoFsync };

/// `Write` chooses the write buffers' share, the compaction and its trigger by itself.
enum class RocksSetup { Balanced, Write };
enum class RocksCompaction { Level, Universal };
/// `Mixed` is LZ4, with zstd in the last level.
enum class RocksCodecs { None, Lz4, Mixed, Zstd };

struct Settings {
    std::uint64_t memoryBytes = ft::Options().memoryBytes;
    ft::Durability durability = ft::Options().durability;
    bool directIo = ft::Options().directIo;
    std::uint64_t threads = 1;
    std::uint64_t batch = 1000;
    std::uint64_t rate = 0; ///< Operations a second; zero for no limit.
    Duration warmup{};
    bool uniqueChecks = true;
    IndexTiming indexes = IndexTiming::During;
    Duration patience = std::chrono::minutes(1);
    std::uint64_t diskReserveBytes = 0; ///< Zero for a share of the disk.

    Duration ftCheckpointInterval = ft::Options().checkpointInterval;
    ft::Pacing ftPacing = ft::Options().pacing;
    Duration ftRecoveryTarget = ft::Options().recoveryTarget; ///< Zero for none.
    ft::Compression ftCompression = ft::Options().compression;
    bool ftUpsertsRead = false;
    std::uint64_t ftNodeBytes = ft::Options().nodeBytes;
    std::uint64_t ftLeafBytes = ft::Options().leafBytes;
    std::uint64_t ftBlockBytes = ft::Options().blockBytes;
    std::uint64_t ftFanout = ft::Options().fanout;
    std::uint64_t ftLoaderThreads = 2;

    std::uint64_t innodbRedoBytes = 2 * gibibyte;
    std::uint64_t innodbIoCapacity = 10'000;
    std::uint64_t innodbIoCapacityMax = 20'000;
    /// These two are empty for the server's own default, which differs by its kind.
    std::optional<double> innodbDirtyLimitPercent;
    std::optional<double> innodbDirtyLowWaterPercent;
    bool innodbFlushesAdaptively = true;
    std::uint64_t innodbAdaptiveLowWaterPercent = 10;
    bool innodbDoublewrite = true;
    FlushMethod innodbFlushMethod = FlushMethod::Auto;

    RocksSetup rocksSetup = RocksSetup::Balanced;
    std::uint64_t rocksMemtablePercent = 50; ///< Of the memory.
    std::uint64_t rocksBackgroundJobs = 4;
    RocksCompaction rocksCompaction = RocksCompaction::Level;
    std::uint64_t rocksLevel0Trigger = 4;
    std::uint64_t rocksLevelMultiplier = 10;
    RocksCodecs rocksCodecs = RocksCodecs::Mixed;
    std::uint64_t rocksBlockBytes = 16 * kibibyte;
    std::uint64_t rocksBloomBits = 10;

    std::uint64_t myRocksLevel0Trigger = 4;
    RocksCodecs myRocksCodecs = RocksCodecs::Mixed;
    std::uint64_t myRocksBloomBits = 10;

    std::uint64_t myisamPartitions = 400;
    bool myisamDelaysKeyWrites = false;

    /// The `server.VARIABLE` settings, by `ServerOption::spelling`. No two are the same variable.
    /// Only the server knows their types.
    std::map<std::string, std::string> serverVariables;

    // The rest is for the edges, where settings are text: commands, profiles, forms and records.

    static constexpr std::string_view serverGroup = "server";

    static bool isSetting(std::string_view name);
    /// What stands before the dot; empty for a setting of all targets.
    static std::string_view groupOf(std::string_view name);
    /// Whether two names, of settings or of anything else, set the same thing.
    static bool isSame(std::string_view a, std::string_view b);

    /// It replaces what was set under another spelling. The error names the setting, and then
    /// nothing has changed.
    Status set(const std::string& name, std::string_view value);
    /// Its one spelling; empty if there is no such setting.
    std::string text(std::string_view name) const;
    /// The setting, mostly a `server.VARIABLE`, that takes the place of a shared one, such as
    /// `memory`, in the engine of one of these groups. Empty if there is none.
    std::string overrideOf(std::string_view name,
                           const std::vector<std::string_view>& groups) const;
    /// The text of each setting in these groups, by its name.
    std::map<std::string, std::string> inGroups(const std::vector<std::string_view>& groups) const;
};

} // namespace fernbench::workload
