#include "harness/results/storage/bundle.h"

#include "engine/base/bytes.h"
#include "harness/results/storage/encoding.h"
#include "harness/results/storage/packing.h"

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>

namespace fernbench::results {

namespace {

constexpr std::string_view bundleMagic = "fernrun\n";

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
           std::ranges::all_of(trial.replay, isTime, &ShapeFrame::seconds);
}

Result<Run> readBundledRun(ByteReader& in) {
    Run run{FB_TRY(decodeRunSummary(in.sized()))};
    const std::uint64_t trials = in.varint();
    if (trials > trialLimit) {
        return invalid("a run has more than {} trials", trialLimit);
    }
    while (run.trials.size() < trials) {
        const TrialUpdate whole = FB_TRY(decodeTrialUpdate(in.sized()));
        Trial& trial = run.trials.emplace_back(Trial{whole.summary});
        trial.add(whole);
        trial.pins = FB_TRY(decodeMarks(in.sized()));
        if (!isInOrder(trial, run.summary.phases.size())) {
            return invalid("the samples of trial {} do not fit its phases", run.trials.size());
        }
    }
    if (run.summary.mainPhase >= run.summary.phases.size()) {
        return invalid("a run has no main phase");
    }
    return run;
}

Result<std::vector<Run>> fromBundle(std::string_view bytes) {
    ByteReader head(bytes);
    if (head.take(bundleMagic.size()) != bundleMagic) {
        return invalid("it is not a Fernbench bundle");
    }
    if (const std::uint64_t version = head.varint(); head.ok() && version != bundleFormatVersion) {
        return invalid("it has format version {}, and this Fernbench reads version {}", version,
                       bundleFormatVersion);
    }
    const std::string raw = FB_TRY(unsqueezed(head.rest()));
    ByteReader in(raw);
    std::vector<Run> runs;
    do {
        Run run = FB_TRY(readBundledRun(in));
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
            appendSized(raw, encode(TrialUpdate{trial.summary, trial.samples, trial.spans,
                                                trial.shapes, trial.replay}));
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
