#include "harness/results/tuning_json.h"

#include "harness/results/analysis/limits.h"
#include "harness/results/analysis/tuning_answer.h"
#include "harness/results/analysis/tuning_winners.h"
#include "harness/results/analysis/verdicts.h"

namespace fernbench::results {
namespace {

using Json = nlohmann::ordered_json;

Json givenText(const std::string& text) {
    return text.empty() ? Json() : Json(text);
}

Json gainJson(const Estimate& gain) {
    return {{"ratio", gain.centre}, {"least", gain.least}, {"most", gain.most}};
}

Json figuresJson(const Figures& figures) {
    Json all = Json::object();
    for (const Limit::Figure figure : allFigures) {
        const double value = figures[figure];
        const bool isBytes = infoOf(outcomeOf(figure)).unit == Unit::Bytes && isKnown(value);
        all[std::string(nameOf(figure))] = isBytes ? Json(std::llround(value)) : Json(value);
    }
    return all;
}

Json settingsJson(const std::vector<SettingChange>& changes) {
    Json all = Json::object();
    for (const SettingChange& change : changes) {
        all[change.setting] = change.to;
    }
    return all;
}

Json changesJson(const Run& run, const TargetTuning& target) {
    Json all = Json::array();
    for (const SettingChange& change : target.changes) {
        all.push_back(
            {{"setting", change.setting},
             {"server_variable", givenText(serverVariableOf(run, target, change.setting))},
             {"from", change.from},
             {"to", change.to},
             {"contribution", gainJson(change.contribution)},
             {"estimated", change.trialsWithout == 0},
             {"needed_for", limitsJson(change.neededFor)},
             {"gives_up", givenText(change.givesUp)}});
    }
    return all;
}

Json trialNumbers(TrialPlaces places) {
    for (std::size_t& place : places) {
        ++place;
    }
    return places;
}

Json importanceJson(const TargetTuning& target) {
    Json all = Json::object();
    for (const SearchedSetting& setting : target.settings) {
        all[setting.name] = setting.importance;
    }
    return all;
}

Json targetJson(const Run& run, const TargetTuning& target) {
    using enum TargetTuning::Verdict;
    static constexpr std::array verdicts{"", "improved", "no_better", "infeasible"};
    const bool isOpen = target.verdict == Open;
    const bool isImproved = target.verdict == Improved;
    const Rounds rounds = isOpen ? Rounds() : roundsOf(run, target);
    const Figures baseline = isOpen ? Figures() : target.baseline;
    const Estimate noGain = isOpen ? Estimate() : Estimate{1, 1, 1};
    const Json finalist{{"settings", settingsJson(target.changes)},
                        {"changes", changesJson(run, target)},
                        {"gain", gainJson(target.gain)},
                        {"figures", figuresJson(target.finalist)},
                        {"missed", limitsJson(target.missedByFinalist)}};
    Json searched = Json::object();
    for (const SearchedSetting& setting : target.settings) {
        searched[setting.name] = setting.values;
    }
    return {{"target", target.target},
            {"verdict", givenText(verdicts.at(static_cast<std::size_t>(target.verdict)))},
            {"answer", answerOf(run, target, Reader::Terminal)},
            {"settings", isImproved ? finalist["settings"] : Json::object()},
            {"gain", gainJson(isImproved ? target.gain : noGain)},
            {"baseline", figuresJson(baseline)},
            {"confirmed", figuresJson(isImproved ? target.finalist : baseline)},
            {"changes", isImproved ? finalist["changes"] : Json::array()},
            {"baseline_missed", isOpen ? Json::array() : limitsJson(target.brokenByBaseline)},
            {"finalist", isOpen || target.changes.empty() ? Json() : finalist},
            {"nearest_miss", target.verdict == Infeasible ? finalist : Json()},
            {"rounds",
             {{"baseline", trialNumbers(rounds.baseline)},
              {"finalist", trialNumbers(rounds.finalist)}}},
            {"commands",
             {{"baseline", givenText(target.baselineCommand)},
              {"finalist", givenText(target.finalistCommand)},
              {"serve", givenText(target.serveCommand)}}},
            {"searched", searched},
            {"importance", importanceJson(target)},
            {"spent_seconds", target.spentSeconds},
            {"notes", target.notes}};
}

} // namespace

nlohmann::ordered_json limitJson(const Limit& limit) {
    return {{"limit", spell(limit)},
            {"figure", nameOf(limit.figure)},
            {limit.isUpper ? "most" : "least", limit.value}};
}

nlohmann::ordered_json limitsJson(const std::vector<Limit>& limits) {
    Json all = Json::array();
    for (const Limit& limit : limits) {
        all.push_back(limitJson(limit));
    }
    return all;
}

nlohmann::ordered_json tuningJson(const Run& run) {
    const TargetTuning* leader = leadingTarget(run);
    if (leader == nullptr) {
        return {};
    }
    const Tuning& tuning = *run.summary.tuning;
    Json json = targetJson(run, *leader);
    json["notes"] = tuningNotes(run, Reader::Terminal);
    json["spent_seconds"] = tuning.spentSeconds;
    json["budget_seconds"] = tuning.budgetSeconds;
    json["goal"] = {{"figure", nameOf(tuning.goal.figure)}, {"maximize", tuning.goal.isMaximized}};
    json["limits"] = limitsJson(tuning.limits);
    json["trial_size"] = {{"head_start", givenText(tuning.size.headStart)},
                          {"main_rows", givenText(tuning.size.rows)},
                          {"main_duration", givenText(tuning.size.duration)},
                          {"seconds", tuning.size.seconds}};
    json["targets"] = Json::array();
    for (const TargetTuning& target : tuning.targets) {
        json["targets"].push_back(targetJson(run, target));
    }
    return json;
}

} // namespace fernbench::results
