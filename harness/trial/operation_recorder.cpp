#include "harness/trial/operation_recorder.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace fernbench::run {
namespace {

using OperationKind = results::OperationFigures::Kind;

/// The places of the busiest of one kind.
std::vector<std::size_t> busiestOf(const std::vector<results::OperationFigures>& all,
                                   OperationKind kind) {
    std::vector<std::size_t> places;
    for (std::size_t place = 0; place < all.size(); ++place) {
        if (all[place].kind == kind && all[place].weight > 0) {
            places.push_back(place);
        }
    }
    std::ranges::sort(places, {},
                      [&](std::size_t place) { return std::pair(-all[place].weight, place); });
    places.resize(std::min(places.size(), results::chartedOperationLimit));
    return places;
}

results::OperationLatency latencyFrom(const results::Histogram& latencies, Duration sum) {
    if (latencies.count() == 0) {
        return {};
    }
    // The samples below the true median are binomial, so 99% of their share lie this near a half.
    const auto count = static_cast<double>(latencies.count());
    const double reach = 2.576 * 0.5 / std::sqrt(count) + 0.5 / count;
    return {.samples = latencies.count(),
            .mean = 1000 * toSeconds(sum) / count,
            .median = latencies.percentile(0.5),
            .p95 = latencies.percentile(0.95),
            .p99 = latencies.percentile(0.99),
            .max = latencies.maximum(),
            .medianLeast = latencies.percentile(std::max(0.5 - reach, 0.0)),
            .medianMost = latencies.percentile(std::min(0.5 + reach, 1.0))};
}

} // namespace

void OperationRecorder::list(std::vector<results::OperationFigures> operations) {
    figures_ = std::move(operations);
    measured_.assign(figures_.size(), {});
    reached_ = measuredFrom_ = sampled_ = listDue_ = update_.summary.phases.back().start;
    for (results::OperationFigures& figures : figures_) {
        figures.name = results::keptFingerprint(std::move(figures.name));
    }
    wholeKind_ =
        std::ranges::count(figures_, OperationKind::Operation, &results::OperationFigures::kind) > 0
            ? OperationKind::Operation
            : OperationKind::Class;
    // The phase's own samples say all of a lone operation, so its statements are charted instead.
    std::vector<std::size_t> busiest = busiestOf(figures_, wholeKind_);
    if (wholeKind_ == OperationKind::Operation && busiest.size() == 1 &&
        figures_[busiest.front()].group.empty()) {
        busiest = busiestOf(figures_, OperationKind::Class);
    }
    for (const std::size_t place : busiest) {
        charted_[place] = {};
    }
}

void OperationRecorder::count(const Tally& tally) {
    results::PhaseSummary& phase = update_.summary.phases.back();
    for (const auto& [place, done] : tally.operations) {
        if (place >= figures_.size()) {
            continue;
        }
        results::OperationFigures& figures = figures_[place];
        const double share = figures.kind == wholeKind_ && figures.group.empty() ? 1 : 0;
        figures.succeeded += done.succeeded;
        figures.retries += done.retries;
        for (const auto& [number, errors] : done.errorsByNumber) {
            figures.errorsByNumber[number] += errors;
            phase.errors += share * static_cast<double>(errors);
        }
        for (const auto& [reason, statements] : done.leftOutByReason) {
            figures.leftOutByReason[reason] += statements;
            phase.leftOut += share * static_cast<double>(statements);
        }
        measured_[place].succeeded += done.succeeded;
        measured_[place].latencies.merge(done.latencies);
        measured_[place].time += done.time;
        if (const auto charted = charted_.find(place); charted != charted_.end()) {
            charted->second.merge(done);
        }
    }
}

void OperationRecorder::sample() {
    const double seconds = reached_ - std::exchange(sampled_, reached_);
    const auto rateOf = [seconds](std::uint64_t events) {
        return static_cast<float>(static_cast<double>(events) / seconds);
    };
    for (auto& [place, done] : charted_) {
        std::uint64_t errors = 0;
        for (const auto& [number, ofNumber] : done.errorsByNumber) {
            errors += ofNumber;
        }
        update_.operationSamples.push_back(
            {.seconds = reached_,
             .phase = static_cast<std::uint32_t>(update_.summary.phases.size() - 1),
             .operation = static_cast<std::uint32_t>(place),
             .perSecond = rateOf(done.succeeded),
             .errorsPerSecond = rateOf(errors),
             .latencyMedianMs = static_cast<float>(done.latencies.percentile(0.5)),
             .latencyP99Ms = static_cast<float>(done.latencies.percentile(0.99)),
             .latencyMaxMs = static_cast<float>(done.latencies.maximum())});
        done = {};
    }
}

void OperationRecorder::sendList() {
    for (std::size_t place = 0; place < figures_.size(); ++place) {
        const Measured& measured = measured_[place];
        figures_[place].perSecond =
            reached_ > measuredFrom_
                ? static_cast<double>(measured.succeeded) / (reached_ - measuredFrom_)
                : results::absent;
        figures_[place].latency = latencyFrom(measured.latencies, measured.time);
    }
    update_.operations[update_.summary.phases.size() - 1] = figures_;
    // A longer list is sent less often, so that none costs more than a hundred operations a second.
    listDue_ = reached_ + std::max(1.0, static_cast<double>(figures_.size()) / 100);
}

void OperationRecorder::add(double seconds, const Tally& tally) {
    constexpr double leastSampleSeconds = 0.15; // So each covers two of the phase's own.
    if (figures_.empty()) {
        return;
    }
    count(tally);
    reached_ = seconds;
    if (reached_ - sampled_ >= leastSampleSeconds) {
        sample();
    }
    if (reached_ >= listDue_) {
        sendList();
    }
}

void OperationRecorder::endWarmup() {
    measured_.assign(figures_.size(), {});
    measuredFrom_ = reached_;
}

void OperationRecorder::end(const Tally& rest) {
    constexpr double sliverSeconds = 0.05; // One commit in less would read as a burst of speed.
    if (figures_.empty()) {
        return;
    }
    if (reached_ - sampled_ >= sliverSeconds) {
        sample();
    }
    count(rest);
    sendList();
}

} // namespace fernbench::run
