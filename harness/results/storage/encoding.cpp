#include "harness/results/storage/encoding.h"

#include "engine/base/bytes.h"
#include "harness/results/storage/cbor_guard.h"
#include "harness/results/storage/packing.h"

#include <nlohmann/json.hpp>

// NOLINTBEGIN(readability-identifier-naming): the library finds these by name.
template <typename T>
struct nlohmann::adl_serializer<std::optional<T>> {
    static void to_json(json& out, const std::optional<T>& value) {
        out = value ? json(*value) : json();
    }
    static void from_json(const json& in, std::optional<T>& value) {
        value = in.is_null() ? std::nullopt : std::optional(in.get<T>());
    }
};
// NOLINTEND(readability-identifier-naming)

namespace fernbench::results {

// NOLINTBEGIN(readability-identifier-naming): the library finds these by name.
void to_json(nlohmann::json& out, const Histogram& histogram) {
    const std::string bytes = histogram.encode();
    out = nlohmann::json::binary({bytes.begin(), bytes.end()});
}

void from_json(const nlohmann::json& in, Histogram& histogram) {
    histogram = Histogram::decode(std::string(in.get_binary().begin(), in.get_binary().end()));
}

#define FB_FIELDS NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT
FB_FIELDS(Mark, kind, seconds, text, setting)
FB_FIELDS(Recovery, wroteSeconds, logBytes, seconds, awaitsKill, rowsChecked, shareOfPeak)
FB_FIELDS(OthersUse, cores, diskBytesPerSecond, stolenCores)
FB_FIELDS(Interference, watchedSeconds, busySeconds, mean, peak)
FB_FIELDS(Answer, statement, columns, rows, rowCount, digest, fractionSum, fractionSize)
FB_FIELDS(PartSize, table, index, bytes)
FB_FIELDS(GroupSummary, name, start, end, rows, latencyP99Ms, latencyMaxMs, answer)
FB_FIELDS(PhaseSummary, name, start, seconds, drainSeconds, rows, latencyMedianMs, latencyP99Ms,
          latencyMaxMs, checkpoints, stalls, stalledSeconds, logicalBytes, diskBytes, writtenBytes,
          isOneOff, whySkipped, groups, sizes, warmupSeconds, warmupRows, latencies, peakLogBytes,
          attempts, commits, failures, interference, awaitsWriting, errors, leftOut,
          unwatchedSeconds)
FB_FIELDS(OperationLatency, samples, mean, median, p95, p99, max, medianLeast, medianMost)
FB_FIELDS(LoggedFigures, count, seconds, errors)
FB_FIELDS(OperationFigures, kind, name, group, weight, logged, succeeded, errorsByNumber, retries,
          leftOutByReason, perSecond, latency, answerDigest, whyAnswersMayDiffer, maySkipNumbers,
          plan)
FB_FIELDS(ReplayFacts, statements, coverage)
FB_FIELDS(ReferenceClass::Replayed, succeeded, medianMs, meanMs)
FB_FIELDS(ReferenceClass, fingerprint, sentAs, logged, replayed)
FB_FIELDS(Reference, classes, replayRun, replaySpeed)
FB_FIELDS(ConditionResult, name, outcome, detail)
FB_FIELDS(TableContents, table, rows, digest)
FB_FIELDS(Threshold, metric, name, level)
FB_FIELDS(TrialSummary, target, title, state, message, progress, version, settings, serverVariables,
          notes, takesCheckpointCommand, storesRows, isEmbedded, phases, peakMemoryBytes, contents,
          variation, repeat, wallSeconds, liveSettings, marks, recovery, isInPhase, lostServer,
          settingsInEffect, thresholds, subjects, role, twin, conditions)
FB_FIELDS(PhasePlan, name, rows, seconds, isOneOff)
FB_FIELDS(PublishedFigure::Value, target, least, most)
FB_FIELDS(PublishedFigure, title, phase, measure, table, conditions, values)
FB_FIELDS(Published, source, summary, figures)
FB_FIELDS(Limit, figure, isUpper, value)
FB_FIELDS(ChartEdits::Series, trial, name, color)
FB_FIELDS(ChartEdits::Range, least, most)
FB_FIELDS(ChartEdits, title, caption, series, ranges, panels)
FB_FIELDS(Review, limits, baseline, chart)
FB_FIELDS(Goal, figure, isMaximized)
FB_FIELDS(Figures, known)
FB_FIELDS(Estimate, centre, least, most)
FB_FIELDS(SearchedSetting, name, values, isOrdered, baseline, usual, shapesFiles, importance, slice)
FB_FIELDS(SettingChange, setting, from, to, contribution, trialsWithout, neededFor, givesUp)
FB_FIELDS(TargetTuning, target, title, stage, verdict, settings, spentSeconds, passStart, bestTrial,
          changes, baselineTrials, finalistTrials, gain, baseline, finalist, brokenByBaseline,
          missedByFinalist, baselineCommand, finalistCommand, notes, serveCommand)
FB_FIELDS(TrialSize, headStart, rows, duration, seconds)
FB_FIELDS(Tuning, goal, limits, budgetSeconds, spentSeconds, size, targets, notes)
FB_FIELDS(RunSummary, id, profile, startedAt, state, phases, mainPhase, contents, contentsNote,
          answers, answersNote, notes, published, command, profileText, machine, owner, version,
          recipe, isImported, description, workload, timesRecovery, name, namedServer, review,
          tuning, replay, reference, isWatch)
// NOLINTEND(readability-identifier-naming)

namespace {

std::string toCbor(const nlohmann::json& value) {
    std::string bytes;
    nlohmann::json::to_cbor(value, bytes);
    return bytes;
}

/// Gives a run from before the key `namedServer` what only its command told.
void addNamedServer(nlohmann::json& run) {
    run.emplace("namedServer", run.value("command", "").find(" --server ") != std::string::npos);
}

template <typename T>
Result<T> fromCbor(std::string_view bytes, void (*upgrade)(nlohmann::json&) = nullptr) {
    if (!isShallowCbor(bytes)) {
        return fail(ErrorCode::Damaged, "a record is malformed, or nested too deeply");
    }
    try {
        nlohmann::json json = nlohmann::json::from_cbor(bytes);
        if (upgrade != nullptr) {
            upgrade(json);
        }
        return json.get<T>();
    } catch (const nlohmann::json::exception& error) {
        return fail(ErrorCode::Damaged, "a record cannot be read: {}", error.what());
    }
}

} // namespace

std::string encode(const RunSummary& summary) {
    return toCbor(summary);
}

std::string encode(const TrialSummary& summary) {
    return toCbor(summary);
}

std::string encode(const std::vector<Mark>& marks) {
    return toCbor(marks);
}

std::string encode(const std::vector<OperationFigures>& operations) {
    return toCbor(operations);
}

std::string encode(const TrialUpdate& update) {
    std::string out;
    appendSized(out, encode(update.summary));
    appendSized(out, packCourse(update.samples, update.spans));
    appendSized(out, packShapes(update.shapes));
    appendSized(out, toCbor(update.operations));
    appendSized(out, packOperationSamples(update.operationSamples));
    for (const ShapeFrame& frame : update.replay) {
        appendFixed(out, frame.seconds);
        appendSized(out, frame.packed);
    }
    return out;
}

Result<RunSummary> decodeRunSummary(std::string_view bytes) {
    return fromCbor<RunSummary>(bytes, addNamedServer);
}

Result<TrialSummary> decodeTrialSummary(std::string_view bytes) {
    return fromCbor<TrialSummary>(bytes);
}

Result<std::vector<Mark>> decodeMarks(std::string_view bytes) {
    return fromCbor<std::vector<Mark>>(bytes);
}

Result<std::vector<OperationFigures>> decodeOperations(std::string_view bytes) {
    return fromCbor<std::vector<OperationFigures>>(bytes);
}

Result<TrialUpdate> decodeTrialUpdate(std::string_view bytes, bool hasOperations) {
    ByteReader in(bytes);
    TrialUpdate update{FB_TRY(decodeTrialSummary(in.sized()))};
    FB_TRY(unpackCourse(in.sized(), update.samples, update.spans));
    update.shapes = FB_TRY(unpackShapes(in.sized()));
    if (hasOperations) {
        update.operations = FB_TRY(fromCbor<OperationLists>(in.sized()));
        FB_TRY(unpackOperationSamples(in.sized(), update.operationSamples));
    }
    while (!in.atEnd()) {
        update.replay.push_back({in.fixed<double>(), std::string(in.sized())});
    }
    if (!in.ok()) {
        return fail(ErrorCode::Damaged, "a trial's record is cut short");
    }
    return update;
}

} // namespace fernbench::results
