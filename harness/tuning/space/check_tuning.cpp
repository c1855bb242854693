// Refuses a request for tuning that makes no sense.
#include "engine/base/text.h"
#include "harness/results/analysis/limits.h"
#include "harness/settings/server_option.h"
#include "harness/targets/mysql/client/session_settings.h"
#include "harness/targets/mysql/engines/engine_list.h"
#include "harness/targets/mysql/server_help.h"
#include "harness/tuning/space/dial.h"
#include "harness/tuning/space/space.h"

#include <cmath>

namespace fernbench::tuning {
namespace {

using Figure = results::Limit::Figure;
using TargetList = std::vector<targets::TargetInfo>;
using workload::Settings;

constexpr Duration leastBudget = std::chrono::minutes(1);
constexpr Duration mostBudget = std::chrono::hours(7 * 24);

Status checkRunOptions(const run::Request& request) {
    if (const std::optional<Duration> budget = request.tuning->budget;
        budget && (*budget < leastBudget || *budget > mostBudget)) {
        return invalid("a budget of {} is outside the range of 1 minute to 7 days",
                       workload::spellDuration(std::max(*budget, Duration::zero())));
    }
    if (!request.keptStore.empty()) {
        return invalid(
            "--keep does not go with tuning, whose trials each have a store of their own");
    }
    if (!request.steering.schedule.empty()) {
        return invalid("--at does not go with tuning, whose trials each keep their settings");
    }
    if (request.experiment.sweep.repeats > 1) {
        return invalid("--repeat does not go with tuning, which chooses its own rounds");
    }
    if (const auto& varied = request.experiment.sweep.varied; !varied.empty()) {
        return invalid("{} has several values, and the baseline of tuning takes one; search it "
                       "with --vary instead",
                       varied.front().first);
    }
    return {};
}

Result<TargetList> tunedTargets(const run::Request& request) {
    TargetList all;
    for (const std::string& name : request.targets) {
        all.push_back(FB_TRY(targets::findTarget(name)));
        if (request.server && all.back().usesServer) {
            return invalid("{} cannot be tuned with --server: Fernbench never changes a setting of "
                           "your server; give its my.cnf with --my-cnf, to tune a private one",
                           name);
        }
    }
    if (all.empty()) {
        return invalid("choose at least one target");
    }
    return all;
}

/// With the baseline's settings. It does not open a data file.
Result<workload::Profile> baselineProfile(const workload::Experiment& experiment) {
    if (experiment.dataFile.empty()) {
        return FB_TRY(prepare(experiment)).profile;
    }
    workload::Profile profile =
        FB_TRY(workload::readProfile(experiment.profile.text, experiment.profile.origin()));
    for (const auto& [name, value] : experiment.changes) {
        FB_TRY(Settings::isSetting(name) ? profile.settings.set(name, value) : Status());
    }
    return profile;
}

/// Empty if a trial has that figure.
std::string whyUnmeasured(Figure figure, const workload::Profile& profile,
                          const targets::TargetInfo& target) {
    const workload::Phase& main = profile.phases[profile.mainPhase];
    const bool hasStatement = std::ranges::any_of(
        main.groups(), [](const workload::Group* group) { return group->sql.has_value(); });
    if (hasStatement && !target.runsSql) {
        return fmt::format("the main phase has a statement, and {} runs no SQL", target.name);
    }
    if (main.isOneOff() &&
        (figure == Figure::Throughput || figure == Figure::P99 || figure == Figure::Stalled)) {
        return "the main phase is one piece of work, such as a statement, and has no rate or "
               "latencies";
    }
    if (!target.storesRows &&
        (figure == Figure::Recovery || figure == Figure::Size || figure == Figure::Written)) {
        return fmt::format("{} stores no rows", target.name);
    }
    if (figure != Figure::Recovery) {
        return "";
    }
    if (main.plays) {
        return "a log cannot be played on until the worst moment";
    }
    if (!writes(profile, main) || main.isOneOff() || hasStatement || main.isBulk ||
        main.loadsFile) {
        return "the main phase is not a mix of writes that can go on";
    }
    // A target that this build lacks is skipped, and says why.
    return target.timesRecovery || !target.start
               ? ""
               : fmt::format("it is not timed for {}", target.name);
}

Status checkFigures(const run::Request& request, const workload::Profile& profile,
                    const TargetList& all) {
    const results::Goal& goal = request.tuning->goal;
    if (goal.isMaximized != (goal.figure == Figure::Throughput)) {
        return invalid("the {} {} is no goal; use --{}", goal.isMaximized ? "most" : "least",
                       nameOf(goal.figure), goal.isMaximized ? "minimize" : "maximize");
    }
    if (goal.figure == Figure::Written && !writes(profile, profile.phases[profile.mainPhase])) {
        return invalid("the least written is no goal here, since the main phase does not write");
    }
    std::vector<Figure> figures{goal.figure};
    for (results::Limit limit : request.limits) {
        const std::string typed = spell(limit);
        if (limit.isUpper == (limit.figure == Figure::Throughput)) {
            limit.isUpper = !limit.isUpper;
            return invalid("the limit {} asks for worse settings; did you mean {}?", typed,
                           spell(limit));
        }
        const bool mayBeZero = limit.figure == Figure::Stalled || limit.figure == Figure::Written;
        if (limit.isUpper && limit.value <= 0 && !mayBeZero) {
            return invalid("no trial can meet the limit {}", typed);
        }
        figures.push_back(limit.figure);
    }
    for (const targets::TargetInfo& target : all) {
        for (const Figure figure : figures) {
            if (const std::string why = whyUnmeasured(figure, profile, target); !why.empty()) {
                return invalid("{} cannot be measured: {}", nameOf(figure), why);
            }
        }
    }
    return {};
}

/// These say how a trial is run and judged, or which phases it has.
bool isOfTheMeasurement(const workload::SettingInfo& info) {
    return info.is(&Settings::rate) || info.is(&Settings::warmup) || info.is(&Settings::patience) ||
           info.is(&Settings::diskReserveBytes) || info.is(&Settings::indexes);
}

Status checkKey(const std::string& name, const workload::Profile& profile, const TargetList& all) {
    const workload::SettingInfo* info = workload::findSetting(name);
    if (profile.parameters.contains(name) || name.starts_with("mix.") ||
        (info != nullptr && isOfTheMeasurement(*info))) {
        return invalid("{} cannot be tuned: it is part of the workload or of how that is measured; "
                       "give it one value with --set",
                       excerpt(name));
    }
    if (!Settings::isSetting(name)) {
        if (name.starts_with("innodb_") || name.starts_with("rocksdb_")) {
            return invalid("there is no setting '{0}'; did you mean 'server.{0}'?", excerpt(name));
        }
        return invalid("there is no setting '{}'; {}", excerpt(name),
                       suggestion(name, workload::settingNames()));
    }
    if (info == nullptr) {
        FB_TRY(Settings().set(name, "1"));
        const auto option = workload::ServerOption::parse(name.substr(name.find('.') + 1));
        if (option.isSwitch) {
            return invalid("{} sets a value; search server.{} instead", name, option.variable);
        }
        if (targets::isSetInEachSession(option.variable)) {
            return invalid("{} has no effect, since Fernbench's sessions set their own", name);
        }
    }
    if (std::ranges::none_of(all, [&](const auto& target) { return appliesTo(target, name); })) {
        return invalid("{} is to be searched, and applies to none of the targets", name);
    }
    return {};
}

Status checkRanges(const DialMaker& maker, const results::Choices& asked) {
    const targets::TargetInfo& target = maker.target();
    if (rangesFor(target, asked).empty()) {
        return invalid("{} has no safe settings to search; name some with --vary", target.name);
    }
    std::vector<Dial> dials;
    Settings withAll = maker.settings();
    for (const auto& [name, range] : asked) {
        if (!appliesTo(target, name)) {
            continue;
        }
        const Dial& dial = dials.emplace_back(FB_TRY(maker.make(name, range)));
        for (const std::string& value : dial.values) {
            FB_TRY(value != dial.baseline ? withAll.set(name, value) : Status());
        }
    }
    for (const Dial& dial : dials) {
        if (const std::string other = withAll.overrideOf(dial.name, target.settingGroups);
            !other.empty() && !Settings::isSame(other, dial.name)) {
            return invalid("{} is to be searched, but {} takes its place for {}; leave one of them "
                           "out",
                           dial.name, other, target.name);
        }
        if (dial.values.empty()) { // Only its server can tell its choices.
            continue;
        }
        if (!dial.offersAChange()) {
            return invalid("{}: {} is the baseline's value, so there is nothing to search",
                           dial.name, excerpt(dial.baseline));
        }
        const results::Choices never = maker.valuesThatNeverGo(dial, dials);
        if (never.size() + std::ranges::count(dial.values, dial.baseline) == dial.values.size()) {
            return invalid("{}: none of its values can be tried: {}", dial.name,
                           never.front().second);
        }
    }
    return {};
}

/// Refuses a value that the server refuses, or that it moves further than by rounding.
Status checkServerTakes(const DialMaker& maker, const Dial& dial, const std::string& value) {
    const targets::ServerEnginePtr engine = FB_TRY(targets::engineOfTarget(maker.target().name));
    Settings settings;
    FB_TRY(settings.set(dial.name, value));
    targets::Variables has = FB_TRY(targets::variablesBeforeStart(*engine, settings));
    const std::string taken = dial.scale.normalise(has[variableIn(dial.name)]).value_or("");
    const std::optional<double> wanted = dial.scale.quantityOf(value);
    const std::optional<double> got = dial.scale.quantityOf(taken);
    if (wanted && got && std::abs(*wanted - *got) > 0.05 * std::abs(*wanted)) {
        return invalid("{} is outside the server's range; it would take {}", value, taken);
    }
    return {};
}

Status checkVariable(const DialMaker& maker, const std::string& name, const std::string& range) {
    const std::string variable = variableIn(name);
    const targets::Variables& known = maker.usualVariables();
    if (const workload::SettingInfo* own = findSettingLike(name);
        own != nullptr && own->is(&Settings::innodbRedoBytes) &&
        known.contains("innodb_redo_log_capacity") != (variable == "innodb_redo_log_capacity")) {
        return invalid("{} does not size this server's redo log; search {} instead", name,
                       own->name);
    }
    if (!maker.knows(name)) {
        std::vector<std::string> names;
        std::ranges::transform(known, std::back_inserter(names),
                               [](const auto& one) { return one.first; });
        const std::string advice = suggestion(variable, names);
        return invalid("the server has no variable '{}'{}", excerpt(variable),
                       advice.ends_with('?') ? "; " + advice : "");
    }
    Dial dial = FB_TRY(maker.make(name, range));
    if (dial.values.size() > 2 && dial.scale.sort(dial.values)) {
        dial.values = {dial.values.front(), dial.values.back()};
    }
    for (const std::string& value : dial.values) {
        FB_TRY(within(name, checkServerTakes(maker, dial, value)));
    }
    return {};
}

} // namespace

Status checkTuning(const run::Request& request) {
    FB_CHECK(request.tuning.has_value());
    FB_TRY(checkRunOptions(request));
    const TargetList all = FB_TRY(tunedTargets(request));
    const workload::Profile profile = FB_TRY(baselineProfile(request.experiment));
    FB_TRY(checkFigures(request, profile, all));
    const results::Choices& ranges = request.tuning->ranges;
    for (auto range = ranges.begin(); range != ranges.end(); ++range) {
        FB_TRY(checkKey(range->first, profile, all));
        if (std::any_of(ranges.begin(), range, [&](const auto& earlier) {
                return Settings::isSame(earlier.first, range->first);
            })) {
            return invalid("{} is named twice; give it one range", range->first);
        }
    }
    for (const targets::TargetInfo& target : all) {
        FB_TRY(checkRanges(DialMaker(target, profile.settings), ranges));
    }
    return {};
}

Status checkWithServer(const run::Request& request) {
    results::Choices variables = request.tuning->ranges;
    std::erase_if(variables, [](const auto& range) { return variableIn(range.first).empty(); });
    // A bundle's values reach no server before the user has agreed to them.
    if (variables.empty() || request.origin == run::Request::Origin::Bundle) {
        return {};
    }
    const workload::Profile profile = FB_TRY(baselineProfile(request.experiment));
    for (const TargetList all = FB_TRY(tunedTargets(request));
         const targets::TargetInfo& target : all) {
        DialMaker maker(target, profile.settings);
        const Status asked = maker.askServer();
        if (!target.usesServer || (!asked && asked.error().code == ErrorCode::Unavailable)) {
            continue;
        }
        FB_TRY(asked);
        for (const auto& [name, range] : variables) {
            FB_TRY(appliesTo(target, name) ? checkVariable(maker, name, range) : Status());
        }
        FB_TRY(checkRanges(maker, request.tuning->ranges));
    }
    return {};
}

} // namespace fernbench::tuning
