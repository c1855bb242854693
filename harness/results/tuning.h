// What is known of a search for better settings. Histories hold the enums as numbers, so new values
// go last.
#pragma once

#include "harness/results/review.h"

#include <cstdint>

namespace fernbench::results {

struct Goal {
    Limit::Figure figure = Limit::Figure::Throughput;
    bool isMaximized = true;

    bool operator==(const Goal&) const = default;
};

/// Why the tuner ran a trial. Only confirming trials give its answer.
enum class Role { None, Baseline, Search, Pruning, Confirming };

/// In seconds, bytes and rows a second.
struct Figures {
    std::map<Limit::Figure, double> known;

    /// Absent if it is not known.
    double operator[](Limit::Figure figure) const {
        const auto found = known.find(figure);
        return found != known.end() ? found->second : absent;
    }
};

/// A value with its interval. As a gain, it is a ratio that is above 1 when better.
struct Estimate {
    double centre = absent;
    double least = absent;
    double most = absent;
};

struct SearchedSetting {
    std::string name;
    /// As `--set` takes them. Ordered ones rise in about even steps, those of a size on a log
    /// scale.
    std::vector<std::string> values;
    bool isOrdered = true;
    std::size_t baseline = 0;         ///< The position of the baseline's value.
    std::optional<std::size_t> usual; ///< That of Fernbench's default, if it is among them.
    bool shapesFiles = false;         ///< Each value needs a prepared state of its own.

    // The rest is the model's estimate, and not measured.

    /// Its share of what all the settings do to the goal, from 0 to 1.
    double importance = absent;
    /// The goal at each value, with the other settings at their best.
    std::vector<Estimate> slice;
};

struct SettingChange {
    std::string setting;
    std::string from;
    std::string to;
    /// The gain of all the changes over all but this one.
    Estimate contribution;
    /// How many trials measured that. With none, it is the model's estimate.
    std::size_t trialsWithout = 0;
    std::vector<Limit> neededFor; ///< The limits that are broken without it.
    std::string givesUp;          ///< A sentence, if it costs safety or memory.
};

struct TargetTuning {
    enum class Stage { Waiting, Preparing, Searching, Pruning, Confirming, Done };
    /// It is open until the stage is `Done`, and stays so if the target was skipped or failed.
    enum class Verdict { Open, Improved, NoBetter, Infeasible };

    std::string target;
    std::string title;
    Stage stage = Stage::Waiting;
    Verdict verdict = Verdict::Open;
    std::vector<SearchedSetting> settings;
    double spentSeconds = 0;
    /// How many of its trials had ended when a finished search was last given more time.
    std::size_t passStart = 0;
    /// Among the run's trials: the one that the model holds best so far, or nearest to the limits.
    std::optional<std::size_t> bestTrial;

    /// The finalist's, largest contribution first. They are the answer only if it is `Improved`.
    /// With `Infeasible` they are the nearest miss, and with `NoBetter` what was not confirmed.
    std::vector<SettingChange> changes;
    /// The confirming rounds, among the run's trials. If the baseline is the finalist, `changes`
    /// and `finalistTrials` are empty, and the finalist's figures are the baseline's.
    std::vector<std::size_t> baselineTrials;
    std::vector<std::size_t> finalistTrials;
    Estimate gain; ///< Of the finalist, with the interval in which a rerun should fall.
    Figures baseline;
    Figures finalist;
    std::vector<Limit> brokenByBaseline;
    std::vector<Limit> missedByFinalist;

    /// These run the confirming rounds again by hand.
    std::string baselineCommand;
    std::string finalistCommand;
    /// What bears on the answer, such as trials too short to hold two checkpoints.
    std::vector<std::string> notes;
    /// Starts the same server with the answer's settings; empty if no command of ours does.
    std::string serveCommand;
};

/// What the trials of all targets have in place of the main phase's own size, as the run options
/// take it. All are empty if they do the main phase whole.
struct TrialSize {
    std::string headStart;
    std::string rows;
    std::string duration;
    double seconds =
        absent; ///< What the main phase takes on the slowest baseline; absent at first.
};

struct Tuning {
    Goal goal;
    std::vector<Limit> limits; ///< As they were asked for. The review's may change afterwards.
    /// Both are of all targets, and of every time that it was resumed.
    double budgetSeconds = 0;
    double spentSeconds = 0; ///< Before the trial under way.
    TrialSize size;
    std::vector<TargetTuning> targets;
    std::vector<std::string> notes;
};

} // namespace fernbench::results
