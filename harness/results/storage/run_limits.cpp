#include "harness/results/storage/run_limits.h"

#include "harness/results/chart_edits.h"
#include "harness/results/storage/tuning_checks.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <span>
#include <string_view>

namespace fernbench::results {
namespace {

constexpr std::size_t listedLimit = 50'000;
constexpr std::size_t settingLimit = 5000;
constexpr std::size_t variedSettingLimit = 16;
constexpr std::size_t phaseGroupLimit = 256;
constexpr std::size_t phaseOperationLimit = 10 * operationLimit;
constexpr std::size_t levelLimit = 64; ///< Of thresholds.
constexpr double figureLimit = 1e18;
constexpr std::size_t nameLimitBytes = 4096;
/// Text that is laid out on a page takes about eighty times its size in memory.
constexpr std::size_t shownTextLimitBytes = std::size_t{4} << 20U;

std::size_t shownBytes(const std::string& text) {
    return text.size();
}
std::size_t shownBytes(const Mark& mark) {
    return mark.text.size();
}
std::size_t shownBytes(const PartSize& size) {
    return size.table.size() + size.index.size();
}
std::size_t shownBytes(const GroupSummary& group) {
    return group.name.size();
}
std::size_t shownBytes(const ConditionResult& condition) {
    return condition.name.size() + condition.detail.size();
}
std::size_t shownBytes(const IndexShape& shape) {
    return shape.name.size();
}
template <typename Name>
std::size_t shownBytes(const std::pair<Name, std::string>& setting) {
    return setting.first.size() + setting.second.size();
}
template <std::ranges::range List>
std::size_t shownBytes(const List& list) {
    std::size_t bytes = 0;
    for (const auto& item : list) {
        bytes += shownBytes(item);
    }
    return bytes;
}

class RunCounter {
public:
    void count(const RunSummary& run, std::size_t trials) {
        totals_["phases"] = run.phases.size() * std::max<std::size_t>(trials, 1);
        totals_["notes"] = run.notes.size();
        for (const PublishedFigure& figure : run.published.figures) {
            totals_["published figures"] += (1 + figure.values.size()) * trials;
            noteTexts(figure.title, figure.phase, figure.table, figure.conditions);
        }
        noteTexts(run.notes, run.contentsNote, run.answersNote, run.command, run.machine,
                  run.version, run.description, run.workload, run.published.source,
                  run.published.summary);
        settings_ = run.workload.size();
        operations_ = run.reference.classes.size();
        noteName(run.reference.replaySpeed);
        noteName(run.name);
        noteName(run.profile);
        for (const PhasePlan& phase : run.phases) {
            noteName(phase.name);
            noteTexts(phase.name);
        }
    }

    void count(const Tuning& tuning) {
        totals_["notes"] += tuning.notes.size();
        noteTexts(tuning.notes, tuning.size.headStart, tuning.size.rows, tuning.size.duration);
        for (const TargetTuning& target : tuning.targets) {
            totals_["notes"] += target.notes.size();
            noteTexts(target.notes, target.baselineCommand, target.finalistCommand,
                      target.serveCommand);
            noteName(target.target);
            noteName(target.title);
            varied_ = std::max({varied_, target.settings.size(), target.changes.size()});
            for (const SearchedSetting& setting : target.settings) {
                totals_["searched values"] += setting.values.size();
                noteName(setting.name);
                noteTexts(setting.values);
                for (const std::string& value : setting.values) {
                    noteName(value);
                }
            }
            for (const SettingChange& change : target.changes) {
                noteName(change.setting);
                noteName(change.from);
                noteName(change.to);
                noteTexts(change.givesUp);
            }
        }
    }

    void count(const Trial& trial) {
        const TrialSummary& summary = trial.summary;
        totals_["notes"] += summary.notes.size();
        totals_["marks"] += summary.marks.size() + trial.pins.size();
        totals_["conditions"] += summary.conditions.size();
        noteTexts(summary.conditions);
        for (const auto& [phase, list] : trial.operations) {
            count(list);
        }
        totals_["pictures of indexes"] += trial.shapes.size();
        std::span<const PartSize> sizes; // Only the last list of them is shown.
        for (const PhaseSummary& phase : summary.phases) {
            sizes = phase.sizes.empty() ? sizes : std::span(phase.sizes);
            groups_ = std::max(groups_, phase.groups.size());
            noteName(phase.name);
            noteTexts(phase.whySkipped, phase.groups);
        }
        totals_["sizes of tables and indexes"] += sizes.size();
        noteTexts(summary.title, summary.variation, summary.message, summary.version, summary.notes,
                  summary.settings, summary.serverVariables, summary.marks, trial.pins, sizes,
                  trial.shapes);
        settings_ = std::max({settings_, summary.settings.size(), summary.serverVariables.size()});
        varied_ = std::max(varied_, summary.variation.size());
        settings_ = std::max(settings_, summary.subjects.size());
        noteTexts(summary.subjects);
        for (const Threshold& threshold : summary.thresholds) {
            noteName(threshold.name);
            noteTexts(threshold.name);
        }
        noteName(summary.target);
        noteName(summary.title);
        noteName(summary.twin);
        for (const auto& [name, value] : summary.variation) {
            noteName(name);
            noteName(value);
        }
    }

    /// Tables show only the start of their texts, and only some of them.
    void count(const std::vector<OperationFigures>& list) {
        operations_ = std::max(operations_, list.size());
        for (const OperationFigures& figures : list) {
            noteName(figures.name);
            noteName(figures.group);
        }
    }

    Status check() const {
        for (const auto& [what, total] : totals_) {
            FB_TRY(atMost(listedLimit, total, what));
        }
        FB_TRY(atMost(settingLimit, settings_, "settings in a trial"));
        FB_TRY(atMost(variedSettingLimit, varied_, "varied settings"));
        FB_TRY(atMost(phaseGroupLimit, groups_, "groups in a phase"));
        FB_TRY(atMost(phaseOperationLimit, operations_, "operations or classes in a list"));
        FB_TRY(atMost(nameLimitBytes, nameBytes_, "bytes in a name"));
        return atMost(shownTextLimitBytes, textBytes_, "bytes of text to show");
    }

private:
    static Status atMost(std::size_t limit, std::size_t count, std::string_view what) {
        return count <= limit ? Status() : invalid("a run has more than {} {}", limit, what);
    }

    void noteName(const std::string& name) { nameBytes_ = std::max(nameBytes_, name.size()); }

    template <typename... Texts>
    void noteTexts(const Texts&... texts) {
        textBytes_ += (shownBytes(texts) + ...);
    }

    // Over all the trials.
    std::map<std::string_view, std::size_t> totals_;
    std::size_t textBytes_ = 0;
    // The largest.
    std::size_t settings_ = 0;
    std::size_t varied_ = 0;
    std::size_t groups_ = 0;
    std::size_t operations_ = 0;
    std::size_t nameBytes_ = 0;
};

Status checkThresholds(const std::vector<Threshold>& thresholds) {
    if (thresholds.size() > levelLimit) {
        return invalid("a trial has more than {} thresholds", levelLimit);
    }
    for (const Threshold& threshold : thresholds) {
        if (static_cast<std::size_t>(threshold.metric) >= metrics.size()) {
            return invalid("a trial has a threshold of a metric that this Fernbench lacks");
        }
        if (threshold.level < 0 || threshold.level > figureLimit) {
            return invalid("a trial has a threshold at {}", threshold.level);
        }
    }
    return {};
}

Status checkReview(const Review& review, std::size_t trials) {
    FB_TRY(checkStoredLimits(review.limits));
    if (review.baseline && *review.baseline >= trials) {
        return invalid("a run's baseline is a trial that it does not have");
    }
    return within("the edits of a run's charts", checkChartEdits(review.chart, trials));
}

} // namespace

Status checkRunLimits(const Run& run) {
    FB_TRY(checkReview(run.summary.review, run.trials.size()));
    FB_TRY(checkStoredTuning(run));
    RunCounter counter;
    counter.count(run.summary, run.trials.size());
    if (run.summary.tuning) {
        counter.count(*run.summary.tuning);
    }
    for (const Trial& trial : run.trials) {
        FB_TRY(checkThresholds(trial.summary.thresholds));
        counter.count(trial);
    }
    return counter.check();
}

} // namespace fernbench::results
