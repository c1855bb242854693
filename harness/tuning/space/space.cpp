#include "harness/tuning/space/space.h"

#include "engine/base/text.h"
#include "harness/results/format.h"
#include "harness/tuning/space/dial.h"
#include "harness/tuning/space/given_up.h"
#include "harness/tuning/space/variable_table.h"

#include <cmath>

namespace fernbench::tuning {
namespace {

/// A search of some dozens of trials cannot tell more settings apart.
constexpr std::size_t mostSafeDials = 9;
constexpr std::size_t mostAddedDials = 6;
/// A prepared state and its copy each have the log, and so has a log that is being resized.
constexpr double logsOnDisk = 4;

class SpaceMaker {
public:
    SpaceMaker(const DialMaker& maker, const workload::Profile& profile,
               const Circumstances& circumstances)
        : maker_(maker), target_(maker.target()), circumstances_(circumstances) {
        const workload::Phase& main = profile.phases[profile.mainPhase];
        writes_ = writes(profile, main);
        reads_ = !writes_ || main.plays || !ownStatementsOf(profile, main).empty() ||
                 std::ranges::any_of(stepsOf(profile, main), [](const auto* step) {
                     return step->action != workload::Action::Insert;
                 });
    }

    Result<Space> make(const results::Choices& asked) {
        for (const auto& [name, range] : rangesFor(target_, asked)) {
            const bool isSafe = trimmed(range).empty() && isInSafeSet(name);
            FB_TRY(isSafe ? addSafe(name) : addNamed(name, range));
        }
        if (std::ranges::none_of(asked,
                                 [&](const auto& one) { return appliesTo(target_, one.first); })) {
            FB_TRY(addForReads());
            FB_TRY(addWhatTheBaselineSets());
        }
        leaveOutShapes();
        leaveOutWhatNeverGoes();
        for (const auto& [reason, names] : leftOut_) {
            notes_.push_back(fmt::format("Not searched, {}: {}.", reason, join(names, ", ")));
        }
        if (dials_.empty()) {
            return invalid("{} has no setting to search here. {}", target_.name, join(notes_, " "));
        }
        Space space{.notes = notes_, .allows = [maker = maker_](const results::Choices& changes) {
                        return maker.check(changes).has_value();
                    }};
        std::ranges::transform(dials_, std::back_inserter(space.settings), searchedSetting);
        return space;
    }

private:
    static results::SearchedSetting searchedSetting(Dial dial) {
        dial.include(dial.baseline);
        const bool isOrdered = dial.scale.sort(dial.values);
        const auto positionOf = [&](const std::string& value) -> std::optional<std::size_t> {
            const auto found =
                std::ranges::find_if(dial.values, std::bind_front(equalIgnoringCase, value));
            return found != dial.values.end() ? std::optional(found - dial.values.begin())
                                              : std::nullopt;
        };
        return {.name = dial.name,
                .values = dial.values,
                .isOrdered = isOrdered,
                .baseline = *positionOf(dial.baseline),
                .usual = positionOf(dial.usual),
                .shapesFiles = dial.shapesFiles()};
    }

    bool isInSafeSet(const std::string& name) const {
        return std::ranges::any_of(target_.safeRanges, [&](const auto& safe) {
            return workload::Settings::isSame(safe.first, name);
        });
    }

    bool isSearched(const std::string& name) const {
        return std::ranges::any_of(
            dials_, [&](const Dial& dial) { return workload::Settings::isSame(dial.name, name); });
    }

    /// The end of a sentence; empty if it may have an effect.
    std::string whyIdle(const std::string& name) const {
        if (const std::string other = maker_.settings().overrideOf(name, target_.settingGroups);
            !other.empty() && !workload::Settings::isSame(other, name)) {
            return fmt::format("since {} takes their place", other);
        }
        const auto& inEffect = circumstances_.pilot.settingsInEffect;
        if (!maker_.knows(name) || std::ranges::any_of(inEffect, [&](const auto& one) {
                return one.second.empty() && workload::Settings::isSame(one.first, name);
            })) {
            return "since the server ignores them";
        }
        // A target's own settings either shape its files, or steer how it writes them.
        const workload::SettingInfo* info = findSettingLike(name);
        const SpeedVariable* variable = findSpeedVariable(variableIn(name));
        const bool needsWrites =
            info != nullptr
                ? !info->traits.shapesFiles
                : variable != nullptr && variable->needs == SpeedVariable::Needs::Writes;
        return needsWrites && !writes_ ? "since the main phase does not write" : "";
    }

    Status addNamed(const std::string& name, const std::string& range) {
        if (!maker_.knows(name)) {
            return invalid("the server has no variable '{}'", excerpt(variableIn(name)));
        }
        dials_.push_back(FB_TRY(maker_.make(name, range)));
        if (const std::string variable = variableIn(name);
            !variable.empty() && findSettingLike(name) == nullptr &&
            findSpeedVariable(variable) == nullptr && !isCostKnown(name)) {
            notes_.push_back(fmt::format("Fernbench does not know what a change of {} gives up; "
                                         "see the server's manual.",
                                         name));
        }
        return {};
    }

    /// `change` may narrow its values.
    Status addSafe(const std::string& name, const std::function<void(Dial&)>& change = {}) {
        if (const std::string why = whyIdle(name); !why.empty()) {
            leftOut_[why].push_back(name);
            return {};
        }
        Dial dial = FB_TRY(maker_.make(name, ""));
        if (change) {
            change(dial);
        }
        if (!dial.usual.empty()) {
            dial.include(dial.usual);
        }
        narrow(dial);
        if (dial.offersAChange()) {
            safeNames_.push_back(name);
            dials_.push_back(std::move(dial));
        }
        return {};
    }

    void narrow(Dial& dial) {
        const workload::SettingInfo* info = findSettingLike(dial.name);
        if (info != nullptr && target_.checkpointInterval != nullptr &&
            info->is(target_.checkpointInterval)) {
            cap(dial, 1000 * circumstances_.trialSeconds / 2,
                fmt::format("since a trial of {} must hold two checkpoints",
                            formatFigure(circumstances_.trialSeconds, results::Unit::Seconds)));
        } else if (info != nullptr && target_.fixedLog && info->is(target_.fixedLog->bytes)) {
            cap(dial, circumstances_.freeDiskBytes / logsOnDisk,
                fmt::format("since the disk has only {} free",
                            formatFigure(circumstances_.freeDiskBytes, results::Unit::Bytes)));
        }
    }

    void cap(Dial& dial, double most, const std::string& reason) {
        if (std::erase_if(dial.values, [&](const std::string& value) {
                return dial.scale.quantityOf(value) > most;
            }) == 0) {
            return;
        }
        if (dial.offersAChange()) {
            notes_.push_back(fmt::format("{} is searched only up to {}, {}.", dial.name,
                                         dial.values.back(), reason));
        } else {
            leftOut_[reason].push_back(dial.name);
        }
    }

    /// Under the name of Fernbench's own setting, if there is one.
    static std::string settingFor(const SpeedVariable& variable) {
        const std::string name = fmt::format("server.{}", variable.name);
        const workload::SettingInfo* own = findSettingLike(name);
        return own != nullptr ? std::string(own->name) : name;
    }

    bool isCandidate(const SpeedVariable& variable) const {
        const std::string name = settingFor(variable);
        return appliesTo(target_, name) && maker_.knows(name) && !isInSafeSet(name) &&
               !isSearched(name);
    }

    Status addForReads() {
        for (const SpeedVariable& variable : speedVariables()) {
            if (reads_ && variable.needs == SpeedVariable::Needs::Reads &&
                dials_.size() < mostSafeDials && isCandidate(variable)) {
                FB_TRY(addSafe(settingFor(variable)));
            }
        }
        return {};
    }

    /// Each is searched between the baseline's value and ours.
    Status addWhatTheBaselineSets() {
        const auto keepBetween = [](Dial& dial) {
            const std::optional<double> theirs = dial.scale.quantityOf(dial.baseline);
            const std::optional<double> ours = dial.scale.quantityOf(dial.usual);
            std::erase_if(dial.values, [&](const std::string& value) {
                const std::optional<double> place = dial.scale.quantityOf(value);
                return place <= std::min(theirs, ours) || place >= std::max(theirs, ours);
            });
        };
        const std::size_t most = dials_.size() + mostAddedDials;
        for (const SpeedVariable& variable : speedVariables()) {
            if (!isCandidate(variable)) {
                continue;
            }
            const Dial dial = FB_TRY(maker_.make(settingFor(variable), ""));
            const bool isSet = workload::findSetting(dial.name) != nullptr ||
                               !maker_.settings().text(dial.name).empty();
            if (!isSet || dial.usual.empty() || equalIgnoringCase(dial.baseline, dial.usual)) {
                continue;
            }
            if (dials_.size() < most) {
                FB_TRY(addSafe(dial.name, keepBetween));
            } else {
                leftOut_["to keep the search small"].push_back(dial.name);
            }
        }
        return {};
    }

    /// They stay if there is nothing else to search.
    void leaveOutShapes() {
        const auto isCostly = [&](const Dial& dial) {
            return dial.shapesFiles() && std::ranges::count(safeNames_, dial.name) > 0;
        };
        if (circumstances_.affordsShapes || std::ranges::all_of(dials_, isCostly)) {
            return;
        }
        for (const Dial& dial : dials_) {
            if (isCostly(dial)) {
                leftOut_["since the budget has no time to load the data again for each value"]
                    .push_back(dial.name);
            }
        }
        std::erase_if(dials_, isCostly);
    }

    /// A range of the user's keeps such values, which `Space::allows` then refuses.
    void leaveOutWhatNeverGoes() {
        for (Dial& dial : dials_) {
            const results::Choices never = maker_.valuesThatNeverGo(dial, dials_);
            if (never.empty()) {
                continue;
            }
            std::vector<std::string> values;
            for (const auto& [value, reason] : never) {
                values.push_back(value);
                if (std::ranges::count(safeNames_, dial.name) > 0) {
                    std::erase(dial.values, value);
                }
            }
            notes_.push_back(fmt::format("{} is not tried at {}: {}.", dial.name,
                                         join(values, ", "), never.front().second));
        }
        std::erase_if(dials_, [](const Dial& dial) { return !dial.offersAChange(); });
    }

    const DialMaker& maker_;
    const targets::TargetInfo& target_;
    const Circumstances& circumstances_;
    bool writes_ = true;
    bool reads_ = true;
    std::vector<Dial> dials_;
    std::vector<std::string> safeNames_;
    std::map<std::string, std::vector<std::string>> leftOut_; ///< By the reason.
    std::vector<std::string> notes_;
};

} // namespace

Result<Space> spaceOf(const run::Request& request, const run::TrialPlan& baseline,
                      const Circumstances& circumstances) {
    const run::TuningRequest asked = request.tuning.value_or(run::TuningRequest());
    const workload::Profile profile = FB_TRY(prepare(baseline.experiment)).profile;
    DialMaker maker(baseline.target, baseline.setup.settings);
    FB_TRY(maker.askServer(circumstances.pilot.serverVariables));
    Space space = FB_TRY(SpaceMaker(maker, profile, circumstances).make(asked.ranges));

    if (asked.goal.figure == results::Limit::Figure::Throughput && profile.settings.rate > 0) {
        space.notes.push_back(
            fmt::format("The offered rate of {} a second caps the throughput, so settings that "
                        "keep up with it all look alike.",
                        spelled(profile.settings, &workload::Settings::rate)));
    }
    return space;
}

} // namespace fernbench::tuning
