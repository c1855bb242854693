// Every quantity that is sampled, defined once for the charts and the exports.
#pragma once

#include "harness/results/format.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

namespace fernbench::results {

/// Histories hold samples in this order, so new metrics go at the end.
enum class Metric {
    Rows,
    RowsPerSecond,
    LatencyMedian,
    LatencyP99,
    LatencyMax,
    LogicalBytes,
    DiskBytes,
    CompressionRatio,
    LogBytes,
    WrittenBytes,
    BufferedBytes,
    MemoryBytes,
    CheckpointAge,
    Backlog,
    LatencyP95,
    CacheHitRate,
    CacheMisses,
    WriteAmplification,
    ReadRate,
    WriteRate,
    Cpu,
    DirtyPages,
    FreePageWaits,
    LogWaits,
    PagesFlushed,
    FlushedAdaptive,
    FlushedSync,
    FlushedBackground,
    FlushedList,
    FlushedLru,
    LogWriteRate,
    HistoryLength,
    Syncs,
    Ios,
    LockWaits,
    CpuPerOperation,
    IoPerOperation,
    Statements,
};

/// How a reading is made from a total that a target reports, and that only grows.
enum class FromTotal { Never, Growth, PerSecond, PercentOfTime };

struct MetricInfo {
    Metric metric;
    std::string_view name; ///< Its column in a CSV export.
    std::string_view title;
    Unit unit;
    std::string_view help;
    int trackPlace; ///< The window offers tracks from the lowest place up, and none with zero.
    FromTotal fromTotal = FromTotal::Never;
    std::optional<Metric> partOf; ///< It is drawn on the track of that whole.
};

constexpr auto metrics = std::to_array<MetricInfo>({
    {Metric::Rows, "rows", "Rows", Unit::Count, "done so far in the phase", 0},
    {Metric::RowsPerSecond, "rows_per_second", "Throughput", Unit::PerSecond, "rows a second", 10},
    {Metric::LatencyMedian, "latency_p50_ms", "Median latency", Unit::Milliseconds,
     "of the sample's transactions", 40},
    {Metric::LatencyP99, "latency_p99_ms", "99th percentile latency", Unit::Milliseconds,
     "of the sample's transactions", 30},
    {Metric::LatencyMax, "latency_max_ms", "Latency", Unit::Milliseconds,
     "slowest transaction in each sample", 20},
    {Metric::LogicalBytes, "logical_bytes", "Logical size", Unit::Bytes,
     "the columns of all rows and index entries", 0},
    {Metric::DiskBytes, "disk_bytes", "Size on disk", Unit::Bytes,
     "tables and indexes, without logs", 100},
    {Metric::CompressionRatio, "compression_ratio", "Compression ratio", Unit::Ratio,
     "logical bytes ÷ bytes on disk", 90},
    {Metric::LogBytes, "log_bytes", "Log size", Unit::Bytes, "what recovery would have to read",
     110},
    {Metric::WrittenBytes, "written_bytes", "Written", Unit::Bytes,
     "to data and logs since the tables were made", 0},
    {Metric::BufferedBytes, "buffered_bytes", "Buffered", Unit::Bytes,
     "messages that have not reached a leaf", 130},
    {Metric::MemoryBytes, "memory_bytes", "Memory", Unit::Bytes,
     "resident in the process that holds the engine", 180},
    {Metric::CheckpointAge, "checkpoint_age_percent", "InnoDB checkpoint age", Unit::Percent,
     "share of its limit", 60},
    {Metric::Backlog, "backlog", "Backlog", Unit::Count, "operations that are due and not yet done",
     50},
    {Metric::LatencyP95, "latency_p95_ms", "95th percentile latency", Unit::Milliseconds,
     "of the sample's transactions", 0},
    {Metric::CacheHitRate, "cache_hit_percent", "Cache hit rate", Unit::Percent,
     "of the blocks or pages asked for", 120},
    {Metric::CacheMisses, "cache_misses", "Cache misses", Unit::Count, "since the reading before",
     0, FromTotal::Growth},
    {Metric::WriteAmplification, "write_amplification", "Write amplification", Unit::Ratio,
     "bytes written so far ÷ logical bytes", 140},
    {Metric::ReadRate, "read_bytes_per_second", "Disk reads", Unit::BytesPerSecond, "from storage",
     150, FromTotal::PerSecond},
    {Metric::WriteRate, "written_bytes_per_second", "Disk writes", Unit::BytesPerSecond,
     "to data and logs", 160, FromTotal::PerSecond},
    {Metric::Cpu, "cpu_percent", "Processor", Unit::Percent,
     "of one core, in the process that holds the engine", 170, FromTotal::PercentOfTime},
    {Metric::DirtyPages, "dirty_percent", "Dirty data", Unit::Percent,
     "share of the memory that is not yet written", 70},
    {Metric::FreePageWaits, "free_page_waits", "InnoDB free-page waits", Unit::Count,
     "since the reading before", 80, FromTotal::Growth},
    {Metric::LogWaits, "log_waits", "InnoDB log waits", Unit::Count,
     "for the log buffer, since the reading before", 0, FromTotal::Growth},
    {Metric::PagesFlushed, "pages_flushed_per_second", "InnoDB pages flushed", Unit::PerSecond,
     "by kind", 62, FromTotal::PerSecond},
    {Metric::FlushedAdaptive, "adaptive_flushed_per_second", "adaptive", Unit::PerSecond,
     "pages flushed to keep up with the redo log", 0, FromTotal::PerSecond, Metric::PagesFlushed},
    {Metric::FlushedSync, "sync_flushed_per_second", "sync", Unit::PerSecond,
     "pages flushed because the redo log is full", 0, FromTotal::PerSecond, Metric::PagesFlushed},
    {Metric::FlushedBackground, "background_flushed_per_second", "background", Unit::PerSecond,
     "pages flushed while idle, or on MariaDB for the dirty limit", 0, FromTotal::PerSecond,
     Metric::PagesFlushed},
    {Metric::FlushedList, "list_flushed_per_second", "flush list", Unit::PerSecond,
     "adaptive, sync and background pages, where the server does not tell them apart", 0,
     FromTotal::PerSecond, Metric::PagesFlushed},
    {Metric::FlushedLru, "lru_flushed_per_second", "LRU", Unit::PerSecond,
     "pages flushed to free them", 0, FromTotal::PerSecond, Metric::PagesFlushed},
    {Metric::LogWriteRate, "log_written_bytes_per_second", "Redo written", Unit::BytesPerSecond,
     "to the write-ahead log", 112, FromTotal::PerSecond},
    {Metric::HistoryLength, "history_list_length", "InnoDB history list", Unit::Count,
     "transactions whose undo is not yet purged", 114},
    {Metric::Syncs, "syncs_per_second", "Syncs", Unit::PerSecond, "of data and logs", 162,
     FromTotal::PerSecond},
    {Metric::Ios, "ios_per_second", "I/Os", Unit::PerSecond, "reads and writes of data and logs",
     164, FromTotal::PerSecond},
    {Metric::LockWaits, "lock_waits_per_second", "Lock waits", Unit::PerSecond, "for rows", 166,
     FromTotal::PerSecond},
    {Metric::CpuPerOperation, "cpu_ms_per_operation", "Processor per operation", Unit::Milliseconds,
     "in the process that holds the engine", 172},
    {Metric::IoPerOperation, "io_bytes_per_operation", "I/O per operation", Unit::Bytes,
     "read and written", 174},
    {Metric::Statements, "statements_per_second", "Statements", Unit::PerSecond,
     "that a watched server's clients sent", 15, FromTotal::PerSecond},
});

constexpr const MetricInfo& infoOf(Metric metric) {
    return metrics[static_cast<std::size_t>(metric)];
}

static_assert(
    std::ranges::all_of(metrics, [](const MetricInfo& row) { return &infoOf(row.metric) == &row; }),
    "the rows are in the order of the enum");

/// The metrics that the window offers as tracks, in the order of their places.
inline constexpr auto offeredTracks = [] {
    std::array<Metric, std::ranges::count_if(metrics, &MetricInfo::trackPlace)> tracks{};
    auto next = tracks.begin();
    for (const MetricInfo& row : metrics) {
        if (row.trackPlace > 0) {
            *next++ = row.metric;
        }
    }
    std::ranges::sort(tracks, {}, [](Metric metric) { return infoOf(metric).trackPlace; });
    return tracks;
}();

/// A value for each metric, absent until it is set.
class Readings {
public:
    Readings() { values_.fill(absent); }

    double& operator[](Metric metric) { return values_[static_cast<std::size_t>(metric)]; }
    double operator[](Metric metric) const { return values_[static_cast<std::size_t>(metric)]; }
    std::array<double, metrics.size()>& all() { return values_; }
    const std::array<double, metrics.size()>& all() const { return values_; }

private:
    std::array<double, metrics.size()> values_{};
};

} // namespace fernbench::results
