// What sysbench prints, as the reports of each of its runs.
#pragma once

#include "engine/base/result.h"
#include "harness/results/metrics.h"

#include <optional>
#include <vector>

namespace fernbench::workload {

struct SysbenchReport {
    std::size_t line = 0;
    double seconds = results::absent;
    double threads = results::absent;
    double transactions = results::absent; ///< These two are for each second.
    double queries = results::absent;
    double latencyMs = results::absent;
    double percentile = results::absent; ///< The CSV and JSON forms do not name it.
    double queue = results::absent;
    bool followsLostReport = false;
};

struct SysbenchRun {
    std::string version;
    std::vector<SysbenchReport> reports; ///< At least one, in rising time.
    bool hasHeading = false;
    /// A checkpoint report sums up a part, and the summary at the end only the last part.
    bool hasCheckpoints = false;
    bool hasEnded = false;
    double slowestMs = results::absent;  ///< Of all its summaries.
    double percentile = results::absent; ///< These two are of the last summary.
    double percentileMs = results::absent;
    std::string fatal; ///< Its first FATAL line.
};

/// It takes the text, CSV and JSON reports of versions 0.5 and 1, also behind a time stamp, and
/// passes over all other lines.
class SysbenchReader {
public:
    Status read(std::string_view line);
    /// Closes the run under way, as at the end of the log.
    void endRun();

    const std::vector<SysbenchRun>& runs() const { return runs_; }
    /// The lines of reports that cannot be read, or repeat the time of the one before.
    const std::vector<std::size_t>& spoiledLines() const { return spoiledLines_; }
    /// The first FATAL line that is outside these runs.
    const std::string& strayFatal() const { return strayFatal_; }

private:
    Status add(SysbenchReport report);
    Status readJson(std::string_view line);
    void readOther(std::string_view line);
    void readSummary(std::string_view line);

    std::vector<SysbenchRun> runs_;
    std::vector<std::size_t> spoiledLines_;
    std::string strayFatal_;
    std::size_t line_ = 0;
    SysbenchRun run_; ///< It is under way, and may have no report yet.
    bool awaitsCheckpointSummary_ = false;
    bool followsCheckpoint_ = false;
    bool followsLostReport_ = false;
    bool isInCsv_ = false;
    std::vector<std::size_t> earlyRows_; ///< Spoiled reports, if CSV reports follow them.
    /// That of the latencies in a summary, from their heading until the next report.
    std::optional<std::string> summaryUnit_;
    std::string json_; ///< A report that is not yet whole.
};

} // namespace fernbench::workload
