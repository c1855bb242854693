#include "harness/results/thinning.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace fernbench::results {

namespace {

constexpr double wholeSeconds = 600;
constexpr double stretchCount = 3000;

void keepExtremes(std::span<const Sample> stretch, std::vector<Sample>& kept) {
    const auto highest = [&](Metric metric, double sign) {
        return &*std::ranges::max_element(stretch, {}, [=](const Sample& sample) {
            return std::fmax(sign * sample.readings[metric], -INFINITY);
        });
    };
    std::array chosen{highest(Metric::RowsPerSecond, 1), highest(Metric::RowsPerSecond, -1),
                      highest(Metric::LatencyMax, 1), highest(Metric::DiskBytes, 1),
                      &stretch.back()};
    std::ranges::sort(chosen);
    std::for_each(chosen.begin(), std::unique(chosen.begin(), chosen.end()),
                  [&](const Sample* sample) { kept.push_back(*sample); });
}

void thinSamples(Trial& trial, double width) {
    const auto placeOf = [&](const Sample& sample) {
        return std::tuple(sample.phase, sample.inDrain, std::floor(sample.seconds / width));
    };
    std::vector<Sample> kept;
    auto first = trial.samples.begin();
    while (first != trial.samples.end() && first->seconds <= trial.thinnedUntil) {
        const auto end = std::find_if(first, trial.samples.end(), [&](const Sample& sample) {
            return placeOf(sample) != placeOf(*first) || sample.seconds > trial.thinnedUntil;
        });
        keepExtremes({first, end}, kept);
        first = end;
    }
    kept.insert(kept.end(), first, trial.samples.end());
    trial.samples.assign(kept.begin(), kept.end());
    if (trial.summary.state != State::Running) { // Else it will fill its room again.
        trial.samples.shrink_to_fit();
    }
}

void thinOperationSamples(Trial& trial, double width) {
    constexpr std::array<std::pair<float OperationSample::*, double>, 4> extremes{
        {{&OperationSample::perSecond, 1},
         {&OperationSample::perSecond, -1},
         {&OperationSample::latencyMaxMs, 1},
         {&OperationSample::errorsPerSecond, 1}}};
    const std::vector<OperationSample>& all = trial.operationSamples;
    std::vector<bool> isKept(all.size());
    // For each operation in the stretch at hand, the places of its extremes so far.
    std::map<std::uint32_t, std::array<std::size_t, extremes.size()>> chosen;
    std::pair<std::uint32_t, double> stretch;
    const auto keepChosen = [&] {
        for (const auto& [operation, places] : std::exchange(chosen, {})) {
            for (const std::size_t place : places) {
                isKept[place] = true;
            }
        }
    };
    for (std::size_t place = 0; place < all.size(); ++place) {
        const OperationSample& sample = all[place];
        isKept[place] = sample.seconds > trial.thinnedUntil;
        if (const std::pair own(sample.phase, std::floor(sample.seconds / width));
            std::exchange(stretch, own) != own) {
            keepChosen();
        }
        const auto [known, isFirst] = chosen.try_emplace(sample.operation);
        for (std::size_t i = 0; i < extremes.size(); ++i) {
            const auto heightOf = [&](const OperationSample& one) {
                return std::fmax(extremes[i].second * (one.*extremes[i].first), -HUGE_VAL);
            };
            if (isFirst || heightOf(sample) > heightOf(all[known->second[i]])) {
                known->second[i] = place;
            }
        }
    }
    keepChosen();
    std::vector<OperationSample> kept;
    for (std::size_t place = 0; place < all.size(); ++place) {
        if (isKept[place]) {
            kept.push_back(all[place]);
        }
    }
    trial.operationSamples = std::move(kept);
}

void thinSpans(Trial& trial, double width) {
    std::vector<Span> kept;
    std::map<std::pair<Span::Kind, double>, std::size_t> chosen;
    for (const Span& span : trial.spans) {
        const auto [known, isFirst] =
            chosen.try_emplace({span.kind, std::floor(span.start / width)}, kept.size());
        if (isFirst || !(span.end <= trial.thinnedUntil)) {
            kept.push_back(span);
        } else if (Span& other = kept[known->second];
                   span.kind == Span::Kind::Stall &&
                   span.end - span.start > other.end - other.start) {
            other = span;
        }
    }
    trial.spans = std::move(kept);
}

} // namespace

void thinIfLong(Run& run) {
    std::size_t samples = 0;
    std::size_t spans = 0;
    double seconds = 1;
    for (const Trial& trial : run.trials) {
        samples += trial.samples.size();
        spans += trial.spans.size();
        seconds += trial.samples.empty() ? 0 : trial.samples.back().seconds;
    }
    if (std::max(samples, spans) <= liveRecordLimit) {
        return;
    }
    // A power of two, so that each stretch is made of whole earlier ones.
    const double width = std::exp2(std::ceil(std::log2(seconds / stretchCount)));
    for (Trial& trial : run.trials) {
        if (!trial.samples.empty()) {
            trial.thinnedUntil = trial.samples.back().seconds -
                                 (trial.summary.state == State::Running ? wholeSeconds : 0);
            thinSamples(trial, width);
            thinOperationSamples(trial, width);
            thinSpans(trial, width);
        }
    }
}

bool isThinned(const Run& run) {
    return std::ranges::any_of(run.trials, isKnown, &Trial::thinnedUntil);
}

} // namespace fernbench::results
