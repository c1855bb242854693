#include "charts/views/track_list.h"

#include "charts/views/track_levels.h"
#include "charts/views/tuning/tuning_options.h"
#include "charts/views/view.h"
#include "harness/results/analysis/replay_words.h"

#include <algorithm>

namespace fernbench::charts {

std::vector<TrackGroup> trackGroups() {
    using enum results::Metric;
    std::vector<TrackGroup> groups{
        {"Work",
         {RowsPerSecond, Statements, LatencyMax, LatencyP99, LatencyMedian, Backlog, LockWaits}},
        {"Checkpoints and logs",
         {CheckpointAge, PagesFlushed, DirtyPages, FreePageWaits, LogWriteRate, LogBytes,
          HistoryLength}},
        {"Size and memory",
         {CompressionRatio, DiskBytes, BufferedBytes, CacheHitRate, MemoryBytes}},
        {"Disk and processor", {}},
    };
    for (const results::Metric metric : results::offeredTracks) {
        if (std::ranges::none_of(groups, [metric](const TrackGroup& group) {
                return std::ranges::count(group.tracks, metric) > 0;
            })) {
            groups.back().tracks.push_back(metric);
        }
    }
    return groups;
}

bool isMeasured(std::span<const results::Run> runs, const FigureOptions& options,
                results::Metric metric) {
    const auto hasReading = [metric](const results::Sample& sample) {
        return results::isKnown(sample.readings[metric]);
    };
    return std::ranges::any_of(shownVariants(runs, options), [&](const results::Variant& variant) {
        return std::ranges::any_of(variant.entries, [&](const results::Entry& entry) {
            return std::ranges::any_of(entry.trial->samplesOf(*entry.findPhase(options.phase)),
                                       hasReading);
        });
    });
}

std::vector<results::Metric> usualTracks(std::span<const results::Run> runs,
                                         const FigureOptions& options, bool inRows) {
    using enum results::Metric;
    if (areWatches(runs)) {
        return {RowsPerSecond, Statements, CheckpointAge, PagesFlushed, HistoryLength, LockWaits};
    }
    // A limit on p99 says nothing of the slowest transaction, so it needs its own figure.
    const results::Metric latency =
        limitLevels(runs, options, LatencyP99).empty() ? LatencyMax : LatencyP99;
    if (!inRows && isTuning(runs)) { // Bytes only where the question is about them.
        const results::Tuning& tuning = *runs.front().summary.tuning;
        std::vector tracks{RowsPerSecond, latency, Backlog, CheckpointAge};
        for (const auto& [figure, track] : {std::pair(results::Limit::Figure::Size, DiskBytes),
                                            {results::Limit::Figure::Written, WriteRate},
                                            {results::Limit::Figure::Memory, MemoryBytes}}) {
            if (tuning.goal.figure == figure ||
                std::ranges::count(tuning.limits, figure, &results::Limit::figure) > 0) {
                tracks.push_back(track);
            }
        }
        return tracks;
    }
    if (!inRows && playsLog(runs, options.phase)) { // Its logical bytes are never known.
        return {RowsPerSecond, latency, Backlog, CheckpointAge, DiskBytes};
    }
    if (!inRows) {
        return {RowsPerSecond, latency, Backlog, CheckpointAge, CompressionRatio, DiskBytes};
    }
    constexpr std::size_t mostOverlaid = 6;
    if (variantsOf(runs).size() > mostOverlaid) {
        return {RowsPerSecond};
    }
    return {RowsPerSecond, CheckpointAge, latency};
}

std::vector<results::Metric> innodbCheckpointTracks(std::span<const results::Run> runs,
                                                    const FigureOptions& options) {
    using enum results::Metric;
    std::vector<results::Metric> tracks;
    if (isMeasured(runs, options, CheckpointAge)) {
        tracks = {RowsPerSecond, CheckpointAge, PagesFlushed, DirtyPages, LogWriteRate};
        if (isInRows(runs, options)) { // Rows of throughput would push the others out of sight.
            std::ranges::rotate(tracks, tracks.begin() + 1);
        }
        std::erase_if(tracks,
                      [&](results::Metric metric) { return !isMeasured(runs, options, metric); });
    }
    return tracks;
}

} // namespace fernbench::charts
