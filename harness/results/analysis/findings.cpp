#include "harness/results/analysis/findings.h"

#include "engine/base/text.h"
#include "harness/results/analysis/overtaking.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace fernbench::results {

namespace {

constexpr auto withinSpread = ", which is within the spread of the repeats";

std::string duel(const Variant& first, const Variant& other, std::string_view phase) {
    const auto ratioOf = [&](Outcome outcome) {
        return spreadOf(first, outcome, phase).centre / spreadOf(other, outcome, phase).centre;
    };
    const PhaseSummary* ours = first.entries.front().phase(phase);
    const PhaseSummary* theirs = other.entries.front().phase(phase);
    if (ours == nullptr || theirs == nullptr) {
        return {};
    }
    const Outcome pace = ours->isOneOff ? Outcome::Time : Outcome::Rate;
    const double speed = ours->isOneOff ? 1 / ratioOf(pace) : ratioOf(pace);
    if (!std::isfinite(speed)) {
        return {};
    }
    const auto nameOf = [](const Variant& variant) {
        const Entry& entry = variant.entries.front();
        const std::string values = describe(entry.values);
        return values.empty() ? variant.label()
                              : fmt::format("{} at its fastest ({})",
                                            variant.label().substr(0, variant.label().size() -
                                                                          values.size() - 2),
                                            values);
    };
    std::string text = fmt::format(
        "{} ran {}at {} the {} of {}{}", nameOf(first),
        ours->isOneOff ? "“" + ours->name + "” " : "", formatFigure(speed, Unit::Ratio),
        ours->isOneOff ? "speed" : "rate", nameOf(other),
        isWithinSpread(spreadOf(first, pace, phase), spreadOf(other, pace, phase)) ? withinSpread
                                                                                   : "");
    // A faster target holds more after a timed phase, so space is compared for each logical byte.
    const double space = 1 / ratioOf(Outcome::Compression);
    const auto heldBy = [&](const Variant& variant) {
        return spreadOf(variant, Outcome::Logical, phase).centre;
    };
    const bool holdTheSame = !(std::abs(ratioOf(Outcome::Logical) - 1) > 0.02);
    if (std::isfinite(space) && isKnown(ours->drainSeconds) &&
        std::max(ours->diskBytes, theirs->diskBytes) >= leastTellingBytes) {
        text += fmt::format(", in {} of its disk space{}", formatFigure(100 * space, Unit::Percent),
                            holdTheSame ? "" : " for each byte of data");
    }
    if (!holdTheSame) {
        text +=
            fmt::format("; it held {} of data against {}", formatFigure(heldBy(first), Unit::Bytes),
                        formatFigure(heldBy(other), Unit::Bytes));
    }
    const auto recoveryOf = [&](const Variant& variant) {
        return fmt::format(
            "{} for {} of log",
            formatFigure(spreadOf(variant, Outcome::Recovery, phase).centre, Unit::Seconds),
            formatFigure(spreadOf(variant, Outcome::LogAtKill, phase).centre, Unit::Bytes));
    };
    if (isKnown(ratioOf(Outcome::Recovery))) {
        text += fmt::format(". Recovery after a kill took it {}, against {}{}{}", recoveryOf(first),
                            recoveryOf(other),
                            first.first().isEmbedded != other.first().isEmbedded
                                ? " (the server's start-up included)"
                                : "",
                            isWithinSpread(spreadOf(first, Outcome::Recovery, phase),
                                           spreadOf(other, Outcome::Recovery, phase))
                                ? withinSpread
                                : "");
    }
    const auto wasTuned = [](const Variant& variant) {
        return std::ranges::count(variant.first().marks, Mark::Kind::Change, &Mark::kind) > 0;
    };
    return text +
           (wasTuned(first) || wasTuned(other) ? ". Settings were changed in mid-run." : ".");
}

/// Empty unless two of the variants have the outcome.
std::string rangeOf(std::vector<Variant> variants, Outcome outcome, std::string_view noun,
                    std::string_view phase) {
    const auto centreOf = [&](const Variant& variant) {
        return spreadOf(variant, outcome, phase).centre;
    };
    std::erase_if(variants, [&](const Variant& variant) { return !isKnown(centreOf(variant)); });
    if (variants.size() < 2) {
        return {};
    }
    // The two extremes, in the order in which the values were given.
    const auto extremes = std::ranges::minmax_element(variants, {}, centreOf);
    const auto [from, to] = std::minmax(extremes.min, extremes.max);
    const Unit unit = outcome == Outcome::Rate ? Unit::PerSecond : infoOf(outcome).unit;
    const auto figureOf = [&](const Variant& variant) {
        return formatFigure(centreOf(variant), unit);
    };
    if (figureOf(*from) == figureOf(*to)) {
        return fmt::format("{} was {} for each.", noun, figureOf(*from));
    }
    const auto nameOf = [](const Variant& variant) {
        const Entry& entry = variant.entries.front();
        return entry.values.empty() ? fmt::format("#{}", entry.run->summary.id)
                                    : describe(entry.values);
    };
    return fmt::format(
        "{} went from {} ({}) to {} ({}){}.", noun, figureOf(*from), nameOf(*from), figureOf(*to),
        nameOf(*to),
        isWithinSpread(spreadOf(*from, outcome, phase), spreadOf(*to, outcome, phase))
            ? withinSpread
            : "");
}

/// Empty unless several variants of the target have finished.
std::string effectsOn(const TrialSummary& target, std::span<const Run> runs,
                      std::string_view phase) {
    std::vector<Variant> own = variantsOf(runs);
    const auto finishedOf = [](const Variant& variant) {
        return std::ranges::count(variant.entries, State::Finished,
                                  [](const Entry& entry) { return entry.trial->summary.state; });
    };
    std::erase_if(own, [&](const Variant& variant) {
        return variant.first().title != target.title || finishedOf(variant) == 0;
    });
    std::vector<std::string> sentences;
    for (const auto& [outcome, noun] :
         {isOneOff(runs, phase) ? std::pair(Outcome::Time, "The time")
                                : std::pair(Outcome::Rate, "Throughput"),
          std::pair(Outcome::Stalled, "Time stalled"),
          std::pair(Outcome::Written, "Bytes written per row"),
          std::pair(Outcome::Recovery, "Recovery")}) {
        if (std::string text = rangeOf(own, outcome, noun, phase); !text.empty()) {
            sentences.push_back(std::move(text));
        }
    }
    if (sentences.empty()) {
        return {};
    }
    if (std::ranges::min(own | std::views::transform(finishedOf)) == 1) {
        sentences.emplace_back("Without repeats, a difference may be noise.");
    }
    return target.title + ": " + join(sentences, " ");
}

std::vector<std::string> comparisons(std::span<const Run> runs, std::string_view phase) {
    const std::vector<Variant> fastest = fastestVariants(runs, phase);
    std::vector<std::string> sentences;
    for (std::size_t i = 1; i < fastest.size(); ++i) {
        sentences.push_back(duel(fastest[0], fastest[i], phase));
    }
    for (const Overtaking& found : overtakingsIn(runs, phase)) {
        sentences.push_back(fmt::format(
            "{} overtook {} at about {} rows, and was faster from there on.", found.winner.label,
            found.loser.label, formatFigure(found.rows, Unit::Count)));
    }
    for (const Variant& variant : fastest) {
        sentences.push_back(effectsOn(variant.first(), runs, phase));
    }
    return sentences;
}

} // namespace

std::vector<std::string> findings(std::span<const Run> runs, std::string_view phase) {
    const bool oneProfile = std::ranges::all_of(
        runs, [&](const Run& run) { return run.summary.profile == runs.front().summary.profile; });
    std::vector<std::string> sentences =
        oneProfile
            ? comparisons(runs, phase)
            : std::vector<std::string>{
                  "The runs are of different profiles, so only those within a run are compared."};
    for (const Run& run : runs) {
        std::vector<std::string> own =
            oneProfile ? std::vector<std::string>() : comparisons({&run, 1}, phase);
        own.insert(own.end(), {run.summary.contentsNote, run.summary.answersNote});
        std::erase(own, "");
        if (runs.size() == 1) {
            sentences.insert(sentences.end(), own.begin(), own.end());
        } else if (!own.empty()) {
            sentences.push_back(fmt::format("#{}: {}", run.summary.id, join(own, " ")));
        }
    }
    std::erase(sentences, "");
    return sentences;
}

std::vector<std::string> notesOf(std::span<const Run> runs) {
    std::vector<std::string> lines;
    for (const Run& run : runs) {
        for (const std::string& note : run.summary.notes) {
            addOnce(lines, note);
        }
        std::size_t unbegun = 0;
        for (const Trial& trial : run.trials) {
            const TrialSummary& summary = trial.summary;
            if (isKnown(trial.thinnedUntil)) {
                addOnce(lines, "Until this long run ends, only the extremes of its older samples "
                               "are on show, and the checkpoint cycles are those of the newer "
                               "ones. The history and the exports have all.");
            }
            if (run.isSweep() && summary.state > State::Finished &&
                summary.state != State::Skipped && summary.wallSeconds == 0) {
                ++unbegun;
            } else if (summary.state > State::Finished) {
                addOnce(
                    lines,
                    fmt::format("{}{} {}{}{}{}.",
                                summary.state == State::Skipped ? summary.title : labelOf(summary),
                                runs.size() > 1 ? fmt::format(" #{}", run.summary.id) : "",
                                summary.state == State::Failed ? "" : "was ", nameOf(summary.state),
                                summary.message.empty() ? "" : ": ", summary.message));
            }
        }
        if (unbegun > 0) {
            lines.push_back(fmt::format("Of the {} trials of run {}, {} never began.",
                                        run.trials.size(), run.summary.id, unbegun));
        }
    }
    std::vector<Entry> entries = entriesOf(runs);
    std::erase_if(entries, [](const Entry& entry) { return entry.trial->summary.notes.empty(); });
    std::vector<std::string> titles;
    std::map<std::string, std::vector<std::string>> notes;
    for (const Entry& entry : entries) {
        const TrialSummary& summary = entry.trial->summary;
        for (const std::string& note : summary.notes) {
            const auto holdsForAll = [&](const auto& areAlike) {
                return std::ranges::all_of(entries, [&](const Entry& other) {
                    return !areAlike(other) ||
                           std::ranges::count(other.trial->summary.notes, note) > 0;
                });
            };
            const bool ofTarget = holdsForAll(
                [&](const Entry& other) { return other.trial->summary.title == summary.title; });
            const bool ofVariant = holdsForAll(
                [&](const Entry& other) { return other.variantLabel == entry.variantLabel; });
            const std::string& title =
                ofTarget ? summary.title : (ofVariant ? entry.variantLabel : entry.label);
            addOnce(titles, title);
            addOnce(notes[title], note);
        }
    }
    for (const std::string& title : titles) {
        lines.push_back(title + ": " + join(notes[title], " "));
    }
    return lines;
}

std::string caveatOf(std::span<const Run> runs) {
    std::vector<std::string> embedded;
    std::vector<std::string> served;
    for (const Entry& entry : entriesOf(runs)) {
        const TrialSummary& trial = entry.trial->summary;
        if (trial.isEmbedded || !trial.serverVariables.empty()) {
            addOnce(trial.isEmbedded ? embedded : served, trial.title);
        }
    }
    if (embedded.empty() || served.empty()) {
        return {};
    }
    return fmt::format("{}: embedded calls. {}: SQL over a socket.", join(embedded, ", "),
                       served.size() > 2 ? "The others" : join(served, ", "));
}

std::string headlineOf(const Run& run) {
    std::vector<std::string> parts;
    for (const Trial& trial : run.trials) {
        for (const auto& [name, value] : trial.summary.variation) {
            addOnce(parts, shortName(name));
        }
        if (const PhaseSummary* main = trial.phase(run.summary.mainPhase);
            main != nullptr && !run.isSweep()) {
            parts.push_back(trial.summary.target + " " + main->headline());
        }
    }
    return (run.isSweep()
                ? fmt::format("{} trial{}{}", run.trials.size(), run.trials.size() == 1 ? "" : "s",
                              parts.empty() ? "" : ": ")
                : "") +
           join(parts, ", ");
}

std::string whyFailed(const Run& run) {
    for (const Trial& trial : run.trials) {
        if (const State state = trial.summary.state;
            state == State::Failed || state == State::Interrupted ||
            (state == State::Stopped && hasFault(trial.summary))) {
            return fmt::format("{} {}{}: {}", labelOf(trial.summary),
                               state == State::Failed ? "" : "was ", nameOf(state),
                               trial.summary.message);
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
