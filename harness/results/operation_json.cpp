#include "harness/results/operation_json.h"

#include "harness/results/analysis/class_comparison.h"
#include "harness/results/analysis/likeness.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace fernbench::results {
namespace {

using Json = nlohmann::ordered_json;

/// Null unless it has a digest that can be compared. A run's trials have the same list.
Json differsFromAnother(const Run& run, const OperationFigures& own, std::size_t phase,
                        std::size_t place) {
    if (!own.answerDigest || !own.whyAnswersMayDiffer.empty()) {
        return {};
    }
    return std::ranges::any_of(run.trials, [&](const Trial& other) {
        const std::span<const OperationFigures> list = other.operationsOf(phase);
        return place < list.size() && list[place].name == own.name &&
               answersDiffer(own, list[place]);
    });
}

Json countsJson(const OperationFigures& figures) {
    Json errors = Json::object();
    for (const auto& [number, count] : figures.errorsByNumber) {
        errors[std::to_string(number)] = count;
    }
    const OperationLatency& latency = figures.latency;
    return {{figures.kind == OperationFigures::Kind::Class ? "fingerprint" : "name", figures.name},
            {"group", figures.group.empty() ? Json() : Json(figures.group)},
            {"count", figures.count()},
            {"succeeded", figures.succeeded},
            {"errors", figures.errors()},
            {"left_out", figures.leftOut()},
            {"retries", figures.retries},
            {"per_second", figures.perSecond},
            {"latency_ms",
             {{"p50", latency.median},
              {"p95", latency.p95},
              {"p99", latency.p99},
              {"max", latency.max},
              {"mean", latency.mean}}},
            {"errors_by_number", errors},
            {"left_out_by_reason", figures.leftOutByReason}};
}

} // namespace

Json operationsJson(const Run& run, const Trial& trial, std::size_t phase,
                    OperationFigures::Kind kind) {
    const std::span<const OperationFigures> list = trial.operationsOf(phase);
    Json all = Json::array();
    for (std::size_t place = 0; place < list.size(); ++place) {
        const OperationFigures& figures = list[place];
        if (figures.kind != kind) {
            continue;
        }
        Json& json = all.emplace_back(countsJson(figures));
        if (run.summary.replay) {
            json["logged"] = {{"count", figures.logged.count},
                              {"seconds", figures.logged.seconds},
                              {"errors", figures.logged.errors}};
            json["answer_digest"] =
                figures.answerDigest ? Json(fmt::format("{:016x}", *figures.answerDigest)) : Json();
            json["answers_differ"] = differsFromAnother(run, figures, phase, place);
            json["plan"] = figures.plan.empty() ? Json() : Json(figures.plan);
        }
    }
    return all;
}

Json conditionsJson(const TrialSummary& trial) {
    Json all = Json::array();
    for (const ConditionResult& one : trial.conditions) {
        using enum ConditionResult::Outcome;
        all.push_back({{"name", one.name},
                       {"held", one.outcome == NotChecked ? Json() : Json(one.outcome == Held)},
                       {"detail", one.detail.empty() ? Json() : Json(one.detail)}});
    }
    return all;
}

Json replayJson(const RunSummary& run) {
    if (!run.replay) {
        return {};
    }
    return {{"statements", run.replay->statements}, {"coverage", run.replay->coverage}};
}

Json likenessJson(const Run& run) {
    const Likeness likeness = likenessOf(run);
    if (likeness.classes.empty()) {
        return {};
    }
    Json classes = Json::array();
    for (const ClassLikeness& one : likeness.classes) {
        Json medians = Json::array();
        for (std::size_t side = 0; side < one.sides.size(); ++side) {
            medians.push_back({{"target", likeness.sides[side].first().target},
                               {"replay", one.sides[side].replayedMs},
                               {"here", one.sides[side].hereMs}});
        }
        classes.push_back({{"fingerprint", one.fingerprint},
                           {"log_share", one.loggedShare},
                           {"share", one.share},
                           {"log_mean_ms", one.loggedMeanMs},
                           {"p50_ms", medians}});
    }
    const std::int64_t replay = run.summary.reference.replayRun;
    return {{"replay_run", replay != 0 ? Json(replay) : Json()},
            {"mix_distance", likeness.mixDistance()},
            {"classes", classes}};
}

} // namespace fernbench::results
