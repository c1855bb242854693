// Every quantity that is sampled, defined once for the charts and the exports.
#pragma once

#include "harness/results/format.h"

#include <array>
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
};

struct MetricInfo {
    std::string_view name; ///< Its column in a CSV export.
    std::string_view title;
    Unit unit;
    std::string_view help;
};

constexpr auto metrics = std::to_array<MetricInfo>({
    {"rows", "Rows", Unit::Count, "done so far in the phase"},
    {"rows_per_second", "Throughput", Unit::PerSecond, "rows a second"},
    {"latency_p50_ms", "Median latency", Unit::Milliseconds, "of the sample's transactions"},
    {"latency_p99_ms", "99th percentile latency", Unit::Milliseconds,
     "of the sample's transactions"},
    {"latency_max_ms", "Latency", Unit::Milliseconds, "slowest transaction in each sample"},
    {"logical_bytes", "Logical size", Unit::Bytes, "the columns of all rows and index entries"},
    {"disk_bytes", "Size on disk", Unit::Bytes, "tables and indexes, without logs"},
    {"compression_ratio", "Compression ratio", Unit::Ratio, "logical bytes ÷ bytes on disk"},
    {"log_bytes", "Log size", Unit::Bytes, "what recovery would have to read"},
    {"written_bytes", "Written", Unit::Bytes, "to data and logs since the tables were made"},
    {"buffered_bytes", "Buffered", Unit::Bytes, "messages that have not reached a leaf"},
    {"memory_bytes", "Memory", Unit::Bytes, "resident in the process that holds the engine"},
    {"checkpoint_age_percent", "InnoDB checkpoint age", Unit::Percent, "share of its limit"},
    {"backlog", "Backlog", Unit::Count, "operations that are due and not yet done"},
    {"latency_p95_ms", "95th percentile latency", Unit::Milliseconds,
     "of the sample's transactions"},
    {"cache_hit_percent", "Cache hit rate", Unit::Percent, "of the blocks or pages asked for"},
    {"cache_misses", "Cache misses", Unit::Count, "since the reading before"},
    {"write_amplification", "Write amplification", Unit::Ratio,
     "bytes written so far ÷ logical bytes"},
    {"read_bytes_per_second", "Disk reads", Unit::BytesPerSecond, "from storage"},
    {"written_bytes_per_second", "Disk writes", Unit::BytesPerSecond, "to data and logs"},
    {"cpu_percent", "Processor", Unit::Percent,
     "of one core, in the process that holds the engine"},
    {"dirty_percent", "Dirty data", Unit::Percent, "share of the memory that is not yet written"},
    {"free_page_waits", "InnoDB free-page waits", Unit::Count, "since the reading before"},
    {"log_waits", "InnoDB log waits", Unit::Count, "for the log buffer, since the reading before"},
});

constexpr const MetricInfo& infoOf(Metric metric) {
    return metrics[static_cast<std::size_t>(metric)];
}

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
