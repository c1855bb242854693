#include "harness/results/comparison.h"

#include "engine/base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

namespace fernbench::results {
namespace {

template <auto figure, Unit unit>
std::string shown(const PhaseSummary& phase) {
    return formatFigure(std::invoke(figure, phase), unit);
}

std::string differingSettings(const Entry& entry, const std::vector<Entry>& all) {
    std::string text;
    for (const auto& setting : entry.trial->summary.settings) {
        const auto differs = [&](const Entry& other) {
            const TrialSummary& summary = other.trial->summary;
            const auto same = summary.settings.find(setting.first);
            return summary.target == entry.trial->summary.target &&
                   (same == summary.settings.end() || same->second != setting.second);
        };
        if (std::ranges::any_of(all, differs)) {
            std::string name = setting.first.substr(setting.first.find('.') + 1);
            std::ranges::replace(name, '_', ' ');
            text += fmt::format(", {} {}", name, setting.second);
        }
    }
    return text;
}

} // namespace

std::optional<std::size_t> Entry::findPhase(std::string_view name) const {
    const std::vector<PhasePlan>& plans = run->summary.phases;
    const auto found = std::ranges::find(plans, name, &PhasePlan::name);
    const std::size_t index = name.empty() ? run->summary.mainPhase : found - plans.begin();
    return index < plans.size() ? std::optional(index) : std::nullopt;
}

const PhaseSummary* Entry::phase(std::string_view name) const {
    const auto index = findPhase(name);
    return index ? trial->phase(*index) : nullptr;
}

std::vector<Entry> entriesOf(std::span<const Run> runs) {
    std::vector<Entry> entries;
    std::map<std::string, std::size_t> variants;
    for (const Run& run : runs) {
        for (const Trial& trial : run.trials) {
            if (trial.summary.state != State::Skipped) {
                entries.push_back(
                    {&run, &trial, trial.summary.title, variants[trial.summary.target]++});
            }
        }
    }
    if (runs.size() > 1) {
        for (Entry& entry : entries) {
            const std::string& profile = entry.run->summary.profile;
            const bool oneProfile = std::ranges::all_of(
                runs, [&](const Run& run) { return run.summary.profile == profile; });
            entry.label +=
                fmt::format(" #{}{}", entry.run->summary.id,
                            oneProfile ? differingSettings(entry, entries) : ", " + profile);
        }
    }
    return entries;
}

bool isOneOff(std::span<const Run> runs, std::string_view phase) {
    const auto index = runs.empty() ? std::nullopt : Entry{&runs.front()}.findPhase(phase);
    return index && runs.front().summary.phases[*index].isOneOff;
}

std::span<const Outcome> outcomes(std::span<const Run> runs, std::string_view name) {
    using Phase = PhaseSummary;
    static constexpr auto all = std::to_array<Outcome>({
        {"Rows", "Operations done; a full scan counts its rows",
         [](const Phase& phase) { return formatExactly(phase.rows); }},
        {"Rows/s", "Over the phase, without its drain", shown<&Phase::rowsPerSecond, Unit::Count>},
        {"With drain", "Rows a second, counting the time to finish the deferred work",
         shown<&Phase::drainedRowsPerSecond, Unit::Count>},
        {"p99", "The 99th percentile of the transactions' latency",
         shown<&Phase::latencyP99Ms, Unit::Milliseconds>},
        {"Slowest", "The longest transaction", shown<&Phase::latencyMaxMs, Unit::Milliseconds>},
        {"Stalled", "Time in which no transaction completed, for far longer than usual",
         shown<&Phase::stalledSeconds, Unit::Seconds>},
        {"On disk", "Allocated to tables and indexes, without logs",
         shown<&Phase::diskBytes, Unit::Bytes>},
        {"Compression", "Logical bytes ÷ bytes on disk",
         shown<&Phase::compressionRatio, Unit::Ratio>},
    });
    static constexpr auto ofOneOff = std::to_array<Outcome>(
        {{"Rows", "Returned or changed", all[0].text},
         {"Time", "Without the drain", shown<&Phase::seconds, Unit::Seconds>},
         {"With drain", "Counting the time to finish the deferred work",
          [](const Phase& phase) {
              return formatFigure(phase.seconds + phase.drainSeconds, Unit::Seconds);
          }},
         all[6],
         all[7]});
    return isOneOff(runs, name) ? std::span<const Outcome>(ofOneOff) : all;
}

std::vector<std::string> findings(const Run& run, std::string_view phase) {
    std::vector<Entry> entries = entriesOf({&run, 1});
    std::erase_if(entries, [&](const Entry& entry) {
        return entry.trial->summary.state != State::Finished || entry.phase(phase) == nullptr ||
               !entry.phase(phase)->whySkipped.empty() ||
               (entry.phase(phase)->isOneOff && !entry.trial->summary.storesRows);
    });
    std::vector<std::string> sentences;
    for (std::size_t i = 1; i < entries.size(); ++i) {
        const PhaseSummary& first = *entries[0].phase(phase);
        const PhaseSummary& other = *entries[i].phase(phase);
        const double speed = first.isOneOff ? other.seconds / first.seconds
                                            : first.rowsPerSecond() / other.rowsPerSecond();
        if (!std::isfinite(speed)) {
            continue;
        }
        std::string text = fmt::format("{} ran {}at {} the {} of {}", entries[0].label,
                                       first.isOneOff ? "“" + first.name + "” " : "",
                                       formatFigure(speed, Unit::Ratio),
                                       first.isOneOff ? "speed" : "rate", entries[i].label);
        // A faster target holds more after a timed phase, so space is compared for each logical
        // byte.
        const double space = other.compressionRatio() / first.compressionRatio();
        const bool holdTheSame = !(std::abs(first.logicalBytes / other.logicalBytes - 1) > 0.02);
        if (std::isfinite(space) && isKnown(first.drainSeconds) &&
            std::max(first.diskBytes, other.diskBytes) >= leastTellingBytes) {
            text +=
                fmt::format(", in {} of its disk space{}", formatFigure(100 * space, Unit::Percent),
                            holdTheSame ? "" : " for each byte of data");
        }
        if (!holdTheSame) {
            text += fmt::format("; it held {} of data against {}",
                                formatFigure(first.logicalBytes, Unit::Bytes),
                                formatFigure(other.logicalBytes, Unit::Bytes));
        }
        sentences.push_back(text + ".");
    }
    for (const std::string& verdict : {run.summary.contentsNote, run.summary.answersNote}) {
        if (!verdict.empty()) {
            sentences.push_back(verdict);
        }
    }
    return sentences;
}

std::vector<std::string> notesOf(std::span<const Run> runs) {
    std::vector<std::string> lines;
    std::vector<std::string> titles;
    std::map<std::string, std::vector<std::string>> notes;
    const auto addOnce = [](std::vector<std::string>& list, const std::string& text) {
        if (std::ranges::count(list, text) == 0) {
            list.push_back(text);
        }
    };
    for (const Run& run : runs) {
        const std::string number = runs.size() > 1 ? fmt::format(" #{}", run.summary.id) : "";
        for (const std::string& note : run.summary.notes) {
            addOnce(lines, note);
        }
        for (const Trial& trial : run.trials) {
            const TrialSummary& summary = trial.summary;
            if (summary.state > State::Finished) {
                lines.push_back(fmt::format("{}{} {}{}{}{}.", summary.title, number,
                                            summary.state == State::Failed ? "" : "was ",
                                            nameOf(summary.state),
                                            summary.message.empty() ? "" : ": ", summary.message));
            }
            for (const std::string& note : summary.notes) {
                const bool ofAll = std::ranges::all_of(entriesOf(runs), [&](const Entry& other) {
                    const TrialSummary& peer = other.trial->summary;
                    return peer.target != summary.target ||
                           std::ranges::count(peer.notes, note) > 0;
                });
                addOnce(titles, summary.title + (ofAll ? "" : number));
                addOnce(notes[summary.title + (ofAll ? "" : number)], note);
            }
        }
    }
    for (const std::string& title : titles) {
        lines.push_back(title + ": " + join(notes[title], " "));
    }
    return lines;
}

std::string whyFailed(const Run& run) {
    for (const Trial& trial : run.trials) {
        if (trial.summary.state == State::Failed) {
            return trial.summary.title + " failed: " + trial.summary.message;
        }
    }
    if (entriesOf({&run, 1}).empty() && !run.trials.empty()) {
        return fmt::format("No target could run. {} was skipped: {}",
                           run.trials.front().summary.title, run.trials.front().summary.message);
    }
    const bool isOfAnswers =
        run.summary.answers == Contents::Different && run.summary.contents != Contents::Different;
    return isOfAnswers ? run.summary.answersNote : run.summary.contentsNote;
}

std::string_view whyNoTime(const Entry& entry, const PhaseSummary& phase) {
    if (!phase.whySkipped.empty()) {
        return "skipped";
    }
    const State state = entry.trial->summary.state;
    return phase.isOneOff && phase.groups.empty() && state > State::Finished ? nameOf(state) : "";
}

} // namespace fernbench::results
