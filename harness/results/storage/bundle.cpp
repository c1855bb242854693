#include "harness/results/storage/bundle.h"

#include "engine/base/bytes.h"
#include "harness/results/storage/allowance.h"
#include "harness/results/storage/encoding.h"
#include "harness/results/storage/packing.h"
#include "harness/results/storage/run_limits.h"

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <map>
#include <utility>

namespace fernbench::results {

namespace {

constexpr std::string_view bundleMagic = "fernrun\n";
constexpr std::size_t bundledRunLimit = 5000;

bool isTime(double seconds) {
    return seconds > -1e9 && seconds < 1e9;
}

bool isInOrder(const Trial& trial, std::size_t plannedPhases) {
    const Sample* previous = nullptr;
    for (const Sample& sample : trial.samples) {
        const PhaseSummary* phase = trial.phase(sample.phase);
        if (phase == nullptr || !isTime(sample.seconds) || !(sample.seconds >= phase->start) ||
            !(sample.readings[Metric::Rows] >= 0) ||
            (previous != nullptr &&
             (sample.phase < previous->phase || sample.seconds < previous->seconds))) {
            return false;
        }
        previous = &sample;
    }
    return trial.summary.phases.size() <= plannedPhases &&
           std::ranges::all_of(trial.summary.phases, isTime, &PhaseSummary::start) &&
           std::ranges::all_of(trial.summary.phases, isTime, &PhaseSummary::seconds) &&
           std::ranges::all_of(trial.spans, isTime, &Span::start) &&
           std::ranges::all_of(trial.operationSamples, isTime, &OperationSample::seconds) &&
           std::ranges::is_sorted(trial.operationSamples, {}, &OperationSample::seconds) &&
           std::ranges::all_of(trial.replay, isTime, &ShapeFrame::seconds);
}

/// The history finds a span's place by looking back, which is quick only if each kind's starts
/// rise.
void orderSpans(std::vector<Span>& spans) {
    std::map<Span::Kind, double> lastStarts;
    const bool rise = std::ranges::all_of(spans, [&](const Span& span) {
        const auto [last, isFirst] = lastStarts.emplace(span.kind, span.start);
        return isFirst || std::exchange(last->second, span.start) < span.start;
    });
    if (!rise) {
        std::ranges::sort(spans, {}, &Span::start);
    }
}

Result<Trial> readBundledTrial(ByteReader& in, Allowance& allowance, bool hasOperations) {
    const std::string_view record = in.sized();
    const std::string_view pins = in.sized();
    FB_TRY(allowance.spendOnTrial(record, hasOperations));
    FB_TRY(allowance.spendOnCbor(pins));
    TrialUpdate whole = FB_TRY(decodeTrialUpdate(record, hasOperations));
    std::vector<Mark> marks = FB_TRY(decodeMarks(pins));
    return Trial{.summary = std::move(whole.summary),
                 .samples = std::move(whole.samples),
                 .spans = std::move(whole.spans),
                 .shapes = std::move(whole.shapes),
                 .replay = std::move(whole.replay),
                 .pins = std::move(marks),
                 .operations = std::move(whole.operations),
                 .operationSamples = std::move(whole.operationSamples)};
}

Result<Run> readBundledRun(ByteReader& in, Allowance& allowance, bool hasOperations) {
    const std::string_view summary = in.sized();
    FB_TRY(allowance.spendOnCbor(summary));
    Run run{FB_TRY(decodeRunSummary(summary))};
    FB_TRY(allowance.spendOnCbor(run.summary.recipe));
    const std::uint64_t trials = in.varint();
    if (trials > trialLimit) {
        return invalid("a run has more than {} trials", trialLimit);
    }
    while (run.trials.size() < trials) {
        Trial& trial =
            run.trials.emplace_back(FB_TRY(readBundledTrial(in, allowance, hasOperations)));
        if (!isInOrder(trial, run.summary.phases.size())) {
            return invalid("the samples of trial {} do not fit its phases", run.trials.size());
        }
        orderSpans(trial.spans);
        FB_TRY(allowance.spendOnLabels(trial));
    }
    if (run.summary.mainPhase >= run.summary.phases.size()) {
        return invalid("a run has no main phase");
    }
    FB_TRY(checkRunLimits(run));
    return run;
}

Result<std::vector<Run>> fromBundle(std::string_view bytes) {
    ByteReader head(bytes);
    if (head.take(bundleMagic.size()) != bundleMagic) {
        return invalid("it is not a Fernbench bundle");
    }
    const std::uint64_t version = head.varint();
    if (head.ok() && (version < 1 || version > bundleFormatVersion)) {
        return invalid("it has format version {}, and this Fernbench reads versions 1 to {}",
                       version, bundleFormatVersion);
    }
    Allowance allowance(bytes.size());
    const std::string raw = FB_TRY(unsqueezed(head.rest(), allowance.leftBytes()));
    FB_TRY(allowance.spend(raw.size()));
    ByteReader in(raw);
    std::vector<Run> runs;
    do {
        if (runs.size() == bundledRunLimit) {
            return invalid("it has more than {} runs", bundledRunLimit);
        }
        Run run = FB_TRY(readBundledRun(in, allowance, version >= 2));
        runs.push_back(std::move(run));
    } while (!in.atEnd());
    return runs;
}

} // namespace

std::string toBundle(std::span<const Run> runs) {
    std::string raw;
    for (const Run& run : runs) {
        appendSized(raw, encode(run.summary));
        appendVarint(raw, run.trials.size());
        for (const Trial& trial : run.trials) {
            appendSized(raw, encode(trial.asUpdate()));
            appendSized(raw, encode(trial.pins));
        }
    }
    std::string out(bundleMagic);
    appendVarint(out, bundleFormatVersion);
    return out + squeezed(raw);
}

bool isBundle(const std::string& path) {
    std::string start(bundleMagic.size(), '\0');
    return std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start)) &&
           start == bundleMagic;
}

Result<std::vector<Run>> readBundle(const std::string& path) {
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path, error);
    if (error || size > unsqueezedLimitBytes) {
        return invalid("{}: {}", path, error ? error.message() : "it is larger than 1 GiB");
    }
    std::string bytes(size, '\0');
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
        return invalid("{}: {}", path, systemMessage(errno));
    }
    auto runs = fromBundle(bytes);
    if (!runs) {
        return invalid("{}: {}", path, runs.error().message);
    }
    return runs;
}

} // namespace fernbench::results
