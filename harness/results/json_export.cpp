#include "engine/base/text.h"
#include "harness/results/analysis/limits.h"
#include "harness/results/analysis/stall_list.h"
#include "harness/results/analysis/tuning_answer.h"
#include "harness/results/data_export.h"
#include "harness/results/operation_json.h"
#include "harness/results/tuning_json.h"

#include <fmt/chrono.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace fernbench::results {
namespace {

using Json = nlohmann::ordered_json; // It writes NaN, and so what is absent, as null.

Json whole(double figure) {
    return isKnown(figure) ? Json(std::llround(figure)) : Json();
}

Json textOrNull(const std::string& text) {
    return text.empty() ? Json() : Json(text);
}

Json latencyOf(const PhaseSummary& phase) {
    return {
        {"p50", phase.latencyMedianMs}, {"p99", phase.latencyP99Ms}, {"max", phase.latencyMaxMs}};
}

Json verdictOf(Contents verdict) {
    return verdict == Contents::NotCompared ? Json() : Json(verdict == Contents::Equal);
}

Json jsonOf(const Answer& answer) {
    Json rows = Json::array();
    for (const Answer::Row& row : answer.rows) {
        Json& cells = rows.emplace_back(Json::array());
        for (const std::optional<std::string>& cell : row) {
            cells.push_back(cell ? Json(*cell) : Json());
        }
    }
    return {{"statement", answer.statement},
            {"columns", answer.columns},
            {"row_count", answer.rowCount},
            {"rows", rows}};
}

Json jsonOf(const OthersUse& use) {
    return {{"cores", use.cores},
            {"disk_bytes_per_second", whole(use.diskBytesPerSecond)},
            {"stolen_cores", use.stolenCores}};
}

Json jsonOf(const Interference& others) {
    if (!(others.watchedSeconds > 0)) {
        return {};
    }
    return {{"busy_machine", others.disturbs()},
            {"watched_seconds", others.watchedSeconds},
            {"busy_seconds", others.busySeconds},
            {"mean", jsonOf(others.mean)},
            {"peak", jsonOf(others.peak)}};
}

Json jsonOf(const PhaseSummary& phase) {
    Json groups = Json::array();
    for (const GroupSummary& group : phase.groups) {
        groups.push_back(
            {{"name", group.name},
             {"start", group.start},
             {"end", group.end},
             {"rows", whole(group.rows)},
             {"latency_ms", {{"p99", group.latencyP99Ms}, {"max", group.latencyMaxMs}}},
             {"answer", group.answer ? jsonOf(*group.answer) : Json()}});
    }
    Json sizes = Json::array();
    for (const PartSize& part : phase.sizes) {
        sizes.push_back({{"table", part.table},
                         {"index", textOrNull(part.index)},
                         {"bytes", whole(part.bytes)}});
    }
    return {{"name", phase.name},
            {"seconds", phase.whySkipped.empty() ? phase.seconds : absent},
            {"operations_per_second", phase.rowsPerSecond()},
            {"rows", whole(phase.rows)},
            {"drain_seconds", phase.drainSeconds},
            {"warmup_seconds", phase.warmupSeconds},
            {"transactions",
             {{"attempts", whole(phase.attempts)},
              {"commits", whole(phase.commits)},
              {"failures", whole(phase.failures)},
              {"unknown", whole(phase.unknownOutcomes())}}},
            {"latency_ms", latencyOf(phase)},
            {"disk_bytes", whole(phase.diskBytes)},
            {"skipped", textOrNull(phase.whySkipped)},
            {"answer", phase.answer() != nullptr ? jsonOf(*phase.answer()) : Json()},
            {"groups", phase.groups.size() > 1 ? groups : Json::array()},
            {"sizes", sizes},
            {"interference", jsonOf(phase.interference)},
            {"errors", whole(phase.errors)},
            {"left_out", whole(phase.leftOut)}};
}

Json stallsOf(const Trial& trial) {
    Json all = Json::array();
    for (std::size_t phase = 0; phase < trial.summary.phases.size(); ++phase) {
        for (const Span* span : stallSpans(trial, phase)) {
            const Stall stall = explain(trial, phase, *span);
            Json waits = Json::object();
            for (std::size_t i = 0; i < waitNames.size(); ++i) {
                if (span->waited[i] > 0) {
                    waits[waitNames[i]] = span->waited[i];
                }
            }
            all.push_back({{"phase", trial.summary.phases[phase].name},
                           {"start", span->start},
                           {"seconds", stall.seconds},
                           {"lost_rows", whole(stall.lostRows)},
                           {"cause", stall.cause},
                           {"waited_seconds", waits},
                           {"account", stall.account}});
        }
    }
    return all;
}

Json marksOf(const Trial& trial) {
    static constexpr std::array kinds{"change", "refused_change", "outgrew_memory", "overload",
                                      "note",   "fault",          "warning",        "busy_machine"};
    Json all = Json::array();
    for (const std::vector<Mark>* marks : {&trial.summary.marks, &trial.pins}) {
        for (const Mark& mark : *marks) {
            all.push_back(
                {{"kind", kinds[std::min(static_cast<std::size_t>(mark.kind), kinds.size() - 1)]},
                 {"seconds", mark.seconds},
                 {"text", mark.text}});
        }
    }
    return all;
}

/// Adds "verdict" and "limits".
void addVerdicts(Json& json, const TrialSummary& trial, const RunSummary& run) {
    static constexpr std::array words{"pass", "unknown", "fail"};
    Verdict worst = Verdict::Passes;
    Json checks = Json::array();
    for (const Limit& limit : limitsOf(run)) {
        const Verdict verdict = judge(trial, run.mainPhase, limit);
        worst = std::max(worst, verdict);
        Json& check = checks.emplace_back(limitJson(limit));
        check["measured"] = figureOf(trial, run.mainPhase, limit.figure);
        check["verdict"] = words.at(static_cast<std::size_t>(verdict));
    }
    json["verdict"] = checks.empty() ? Json() : Json(words.at(static_cast<std::size_t>(worst)));
    json["limits"] = checks;
}

Json jsonOf(const Trial& trial, std::size_t mainPhase) {
    const TrialSummary& summary = trial.summary;
    const PhaseSummary unreached{.seconds = absent,
                                 .rows = absent,
                                 .stalls = absent,
                                 .stalledSeconds = absent,
                                 .errors = absent,
                                 .leftOut = absent};
    const PhaseSummary& main =
        trial.phase(mainPhase) != nullptr ? *trial.phase(mainPhase) : unreached;
    Json phases = Json::array();
    for (const PhaseSummary& phase : summary.phases) {
        phases.push_back(jsonOf(phase));
    }
    Json tables = Json::array();
    for (const TableContents& table : summary.contents) {
        tables.push_back({{"name", table.table},
                          {"rows", table.rows},
                          {"digest", fmt::format("{:016x}", table.digest)}});
    }
    Json thresholds = Json::array();
    for (const Threshold& threshold : summary.thresholds) {
        if (static_cast<std::size_t>(threshold.metric) < metrics.size()) {
            thresholds.push_back({{"metric", infoOf(threshold.metric).name},
                                  {"name", threshold.name},
                                  {"level", threshold.level}});
        }
    }
    return {{"target", summary.target},
            {"status", nameOf(summary.state)},
            {"message", textOrNull(summary.message)},
            {"version", textOrNull(summary.version)},
            {"settings", summary.settings},
            {"varied", std::map(summary.variation.begin(), summary.variation.end())},
            {"subjects", std::map(summary.subjects.begin(), summary.subjects.end())},
            {"repeat", summary.repeat},
            {"role", textOrNull(std::string(nameOf(summary.role)))},
            {"rows", whole(main.rows)},
            {"seconds", main.seconds},
            {"rows_per_second", main.rowsPerSecond()},
            {"drained_rows_per_second", main.drainedRowsPerSecond()},
            {"latency_ms", latencyOf(main)},
            {"errors", whole(main.errors)},
            {"left_out", whole(main.leftOut)},
            {"checkpoints", whole(main.checkpoints)},
            {"stalls", whole(main.stalls)},
            {"stalled_seconds", main.stalledSeconds},
            {"logical_bytes", whole(main.logicalBytes)},
            {"disk_bytes", whole(main.diskBytes)},
            {"written_bytes", whole(main.writtenBytes)},
            {"peak_memory_bytes", whole(summary.peakMemoryBytes)},
            {"peak_log_bytes", whole(main.peakLogBytes)},
            {"recovery_seconds", summary.recovery.seconds},
            {"recovery_log_bytes", whole(summary.recovery.logBytes)},
            {"recovery",
             {{"rows_checked", whole(summary.recovery.rowsChecked)},
              {"share_of_peak", summary.recovery.shareOfPeak}}},
            {"interference", jsonOf(main.interference)},
            {"phases", phases},
            {"tables", tables},
            {"server_variables", summary.serverVariables},
            {"settings_in_effect", summary.settingsInEffect},
            {"thresholds", thresholds},
            {"notes", summary.notes},
            {"marks", marksOf(trial)},
            {"stall_list", stallsOf(trial)}};
}

/// The main phase's lists stand in the trial, and those of the others in their phases.
void addOperationLists(Json& json, const Trial& trial, const Run& run) {
    const auto addTo = [&](Json& object, std::size_t phase) {
        object["operations"] = operationsJson(run, trial, phase, OperationFigures::Kind::Operation);
        object["classes"] = operationsJson(run, trial, phase, OperationFigures::Kind::Class);
    };
    for (std::size_t phase = 0; phase < trial.summary.phases.size(); ++phase) {
        if (phase != run.summary.mainPhase) {
            addTo(json["phases"][phase], phase);
        }
    }
    addTo(json, run.summary.mainPhase);
    json["conditions"] = conditionsJson(trial.summary);
}

Json jsonOf(const Run& run) {
    const RunSummary& summary = run.summary;
    Json trials = Json::array();
    for (const Trial& trial : run.trials) {
        addVerdicts(trials.emplace_back(jsonOf(trial, summary.mainPhase)), trial.summary, summary);
        addOperationLists(trials.back(), trial, run);
    }
    const std::optional<std::size_t> baseline = summary.review.baseline;
    const std::time_t started = summary.startedAt;
    std::tm utc{};
    gmtime_r(&started, &utc);
    return {{"format", 1},
            {"run", summary.id},
            {"profile", summary.profile},
            {"name", summary.name},
            {"status", nameOf(summary.state)},
            {"equal_contents", verdictOf(summary.contents)},
            {"equal_answers", verdictOf(summary.answers)},
            {"started", fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", utc)},
            {"command", commandOf(summary)},
            {"machine", summary.machine},
            {"notes", summary.notes},
            {"limits", limitsJson(limitsOf(summary))},
            {"baseline_trial", baseline ? Json(*baseline + 1) : Json()},
            {"tuning", tuningJson(run)},
            {"watch", summary.isWatch},
            {"replay", replayJson(summary)},
            {"likeness", likenessJson(run)},
            {"trials", trials}};
}

std::string textOf(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

} // namespace

std::string toJson(const Run& run) {
    return textOf(jsonOf(run));
}

std::string toJson(std::span<const Run> runs) {
    Json all = Json::array();
    for (const Run& run : runs) {
        all.push_back(jsonOf(run));
    }
    return textOf(all);
}

} // namespace fernbench::results
