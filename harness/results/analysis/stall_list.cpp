#include "harness/results/analysis/stall_list.h"

#include "engine/base/text.h"
#include "harness/results/analysis/series.h"
#include "harness/results/sign_levels.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace fernbench::results {

namespace {

constexpr double lookBackSeconds = 5;

/// What the sign's level comes to for this stall.
double thresholdFor(std::span<const Sample> samples, const Sign& sign, const Span& span) {
    if (sign.kind != Sign::Kind::Burst) {
        return sign.level * (sign.kind == Sign::Kind::Rate ? span.end - span.start : 1);
    }
    std::vector<double> before;
    for (auto sample =
             std::ranges::upper_bound(samples, span.start - lookBackSeconds, {}, &Sample::seconds);
         sample != samples.end() && sample->seconds <= span.start; ++sample) {
        if (sample->readings[sign.metric] > 0) {
            before.push_back(sample->readings[sign.metric]);
        }
    }
    // The lower quartile, since earlier bursts may fill half of that time.
    return before.empty() ? absent : sign.level * quantile(before, 0.25);
}

/// Over the readings during the stall and the first after it.
double readingDuring(std::span<const Sample> samples, const Sign& sign, const Span& span) {
    constexpr double patience = 1;
    double found = absent;
    for (auto sample = std::ranges::upper_bound(samples, span.start, {}, &Sample::seconds);
         sample != samples.end() && sample->seconds < span.end + patience; ++sample) {
        if (const double reading = sample->readings[sign.metric]; isKnown(reading)) {
            found = sign.isCounted() ? std::fmax(found, 0) + reading : std::fmax(found, reading);
            if (sample->seconds >= span.end) {
                break;
            }
        }
    }
    return found;
}

bool isInCheckpoint(const Trial& trial, const Span& stall) {
    return trial.summary.takesCheckpointCommand &&
           std::ranges::any_of(trial.spans, [&](const Span& span) {
               return span.kind == Span::Kind::Checkpoint && span.start < stall.end &&
                      !(span.end <= stall.start);
           });
}

} // namespace

std::vector<const Span*> stallSpans(const Trial& trial, std::size_t phase) {
    const PhaseSummary& summary = *trial.phase(phase);
    std::vector<const Span*> found;
    for (const Span& span : trial.spans) {
        if (span.kind == Span::Kind::Stall && span.end > summary.start + summary.warmupSeconds &&
            span.start < summary.start + summary.seconds) {
            found.push_back(&span);
        }
    }
    return found;
}

Stall explain(const Trial& trial, std::size_t phase, const Span& span) {
    const double leastShownSeconds = std::max(0.001, (span.end - span.start) / 50);
    const auto time = [](double seconds) { return formatFigure(seconds, Unit::Seconds); };
    const PhaseSeries rows(trial, phase, Axis::Rows);
    const double from = std::max(trial.phase(phase)->start, span.start - lookBackSeconds);
    Stall stall{span.start, span.end - span.start};
    if (span.start > from) {
        stall.lostRows =
            stall.seconds * (rows.position(span.start) - rows.position(from)) / (span.start - from);
    }

    for (const Mark& mark : trial.summary.marks) {
        if (mark.kind == Mark::Kind::Fault && mark.seconds >= span.start &&
            mark.seconds <= span.end) {
            stall.account = stall.cause = mark.text;
            return stall;
        }
    }
    if (!trial.summary.isSeenFromWithin() && span.start < trial.thinnedUntil) {
        stall.account = stall.cause = "examined when the run ends";
        return stall;
    }

    std::vector<std::size_t> order(waitNames.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {},
                      [&](std::size_t wait) { return std::pair(-span.waited[wait], wait); });
    std::vector<std::string> parts;
    double left = stall.seconds;
    for (const std::size_t wait : order) {
        left -= span.waited[wait];
        if (span.waited[wait] >= leastShownSeconds) {
            parts.push_back(fmt::format("{} {}", waitNames[wait], time(span.waited[wait])));
        }
    }
    stall.cause = left <= stall.seconds / 2 ? waitNames[order.front()] : "";

    std::vector<std::string> circumstances;
    const bool wasPaused = span.pausedSeconds >= stall.seconds / 2;
    if (span.pausedSeconds > 0) {
        circumstances.push_back("the whole worker stood still for at least " +
                                time(span.pausedSeconds));
    }
    if (stall.cause != waitNames[static_cast<std::size_t>(Wait::Checkpoint)] &&
        isInCheckpoint(trial, span)) {
        circumstances.emplace_back("in a checkpoint");
    }
    bool hasSign = false;
    for (const Sign& sign : signsFor(trial.summary)) {
        const double reading =
            trial.summary.isSeenFromWithin() ? absent : readingDuring(rows.samples(), sign, span);
        const bool isStrained =
            !wasPaused && reading > 0 && reading >= thresholdFor(rows.samples(), sign, span);
        if (isStrained || (reading > 0 && sign.kind != Sign::Kind::Burst)) {
            const std::string figure =
                sign.kind == Sign::Kind::Level
                    ? fmt::format("{:.0f}%", reading)
                    : formatFigure(reading, sign.isCounted() ? Unit::Exact : Unit::BytesPerSecond);
            (isStrained ? parts : circumstances).push_back(fmt::format("{} {}", sign.name, figure));
        }
        hasSign = hasSign || isStrained;
        stall.cause = stall.cause.empty() && isStrained ? sign.name : stall.cause;
    }
    if (!hasSign && left >= leastShownSeconds) {
        parts.push_back(parts.empty() ? "unexplained" : "unexplained " + time(left));
    }
    stall.cause = stall.cause.empty() ? "unexplained" : stall.cause;
    stall.account =
        join(parts, ", ") + (circumstances.empty() ? "" : " (" + join(circumstances, ", ") + ")");
    return stall;
}

std::vector<ListedStall> longestStalls(const std::vector<Entry>& entries, std::string_view phase,
                                       std::size_t limit) {
    std::vector<ListedStall> all;
    for (const Entry& entry : entries) {
        if (entry.phase(phase) == nullptr) {
            continue;
        }
        std::vector<const Span*> spans = stallSpans(*entry.trial, *entry.findPhase(phase));
        std::ranges::sort(spans, std::greater(),
                          [](const Span* span) { return span->end - span->start; });
        spans.resize(std::min(spans.size(), limit));
        for (const Span* span : spans) {
            all.push_back({entry, explain(*entry.trial, *entry.findPhase(phase), *span)});
        }
    }
    std::ranges::sort(all, std::greater(),
                      [](const ListedStall& listed) { return listed.stall.seconds; });
    return all;
}

} // namespace fernbench::results
