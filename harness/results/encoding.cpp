#include "harness/results/encoding.h"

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
void to_json(nlohmann::json& out, const Readings& readings) {
    out = readings.all();
}

void from_json(const nlohmann::json& in, Readings& readings) {
    for (std::size_t i = 0; i < std::min(in.size(), metrics.size()); ++i) {
        in.at(i).get_to(readings.all()[i]);
    }
}

#define FB_FIELDS NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT
FB_FIELDS(Sample, seconds, phase, inDrain, readings)
FB_FIELDS(Span, kind, start, end)
FB_FIELDS(ShapeCell, start, width, nodes, bytes, capacity, dirtyBytes, diskBytes, bytesAbove,
          secondsSinceFlush)
FB_FIELDS(IndexShape, name, buffered, estimated, levels)
FB_FIELDS(Answer, statement, columns, rows, rowCount, digest, fractionSum, fractionSize)
FB_FIELDS(PartSize, table, index, bytes)
FB_FIELDS(GroupSummary, name, start, end, rows, latencyP99Ms, latencyMaxMs, answer)
FB_FIELDS(PhaseSummary, name, start, seconds, drainSeconds, rows, latencyMedianMs, latencyP99Ms,
          latencyMaxMs, checkpoints, stalls, stalledSeconds, logicalBytes, diskBytes, writtenBytes,
          isOneOff, whySkipped, groups, sizes)
FB_FIELDS(TableContents, table, rows, digest)
FB_FIELDS(TrialSummary, target, title, state, message, progress, version, settings, serverVariables,
          notes, takesCheckpointCommand, storesRows, phases, peakMemoryBytes, contents)
FB_FIELDS(TrialUpdate, summary, samples, spans, shapes)
FB_FIELDS(PhasePlan, name, rows, seconds, isOneOff)
FB_FIELDS(PublishedFigure::Value, target, least, most)
FB_FIELDS(PublishedFigure, title, phase, measure, table, conditions, values)
FB_FIELDS(Published, source, summary, figures)
FB_FIELDS(RunSummary, id, profile, startedAt, state, phases, mainPhase, contents, contentsNote,
          answers, answersNote, notes, published, command, profileText, machine, owner)
// NOLINTEND(readability-identifier-naming)

namespace {

std::string toCbor(const nlohmann::json& value) {
    std::string bytes;
    nlohmann::json::to_cbor(value, bytes);
    return bytes;
}

template <typename T>
Result<T> fromCbor(std::string_view bytes) {
    try {
        return nlohmann::json::from_cbor(bytes).get<T>();
    } catch (const nlohmann::json::exception& error) {
        return fail(ErrorCode::Damaged, "a record cannot be read: {}", error.what());
    }
}

} // namespace

std::string encode(const RunSummary& summary) {
    return toCbor(summary);
}

std::string encode(const TrialUpdate& update) {
    return toCbor(update);
}

Result<RunSummary> decodeRunSummary(std::string_view bytes) {
    return fromCbor<RunSummary>(bytes);
}

Result<TrialUpdate> decodeTrialUpdate(std::string_view bytes) {
    return fromCbor<TrialUpdate>(bytes);
}

} // namespace fernbench::results
