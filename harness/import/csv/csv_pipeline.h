// Works on a delimited file's chunks in parallel, and hands out the results in the file's order.

#pragma once

#include "harness/import/csv/cell_decoder.h"
#include "harness/import/csv/csv_layout.h"

#include <deque>
#include <functional>
#include <future>

namespace fernbench::workload {

/// Passes each of a chunk's rows of data to `visit`, and returns the number of blank rows. A row of
/// another width than the layout's is an error.
Result<std::uint64_t> forEachRow(const CsvChunk& chunk, const CsvLayout& layout,
                                 CellDecoder& decoder,
                                 const std::function<Status(const Record&)>& visit);

/// Only a few chunks are in memory at a time. `work` is called from several threads at once.
template <typename Output>
class CsvPipeline {
public:
    using Work = std::function<Result<Output>(const CsvChunk&)>;

    static Result<CsvPipeline> open(const std::string& path, const CsvLayout& layout,
                                    const CsvOptions& options, Work work) {
        return CsvPipeline(
            FB_TRY(CsvCutter::open(path, layout.dialect, options.skippedLines.value_or(0))),
            std::move(work));
    }

    /// False at the end.
    Result<bool> next(Output& output) {
        const std::size_t depth = std::clamp(std::thread::hardware_concurrency(), 2U, 8U);
        for (CsvChunk chunk; pending_.size() < depth && FB_TRY(cutter_.next(chunk));) {
            pending_.push_back({std::async(std::launch::async, work_, std::exchange(chunk, {})),
                                cutter_.file().progress()});
        }
        if (pending_.empty()) {
            return false;
        }
        Pending first = std::move(pending_.front());
        pending_.pop_front();
        progress_ = first.progress;
        output = FB_TRY(first.output.get());
        return true;
    }

    double progress() const { return progress_; }
    const TextFile& file() const { return cutter_.file(); }

    CsvPipeline(CsvPipeline&&) noexcept = default;
    CsvPipeline& operator=(CsvPipeline&&) noexcept = default;

private:
    struct Pending {
        std::future<Result<Output>> output;
        double progress = 0;
    };

    CsvPipeline(CsvCutter cutter, Work work) : cutter_(std::move(cutter)), work_(std::move(work)) {}

    CsvCutter cutter_;
    Work work_;
    std::deque<Pending> pending_;
    double progress_ = 0;
};

} // namespace fernbench::workload
