#include "harness/results/analysis/notes.h"

#include "engine/base/text.h"
#include "harness/results/analysis/evidence.h"
#include "harness/results/analysis/offered_rate.h"
#include "harness/results/analysis/operation_findings.h"
#include "harness/results/analysis/steadiness.h"
#include "harness/results/analysis/tuning_answer.h"
#include "harness/results/format.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace fernbench::results {

namespace {

/// Whether a person wrote it into the profile. That of a load has Fernbench's advice on the file.
bool isAuthorsNote(const std::string& note, const RunSummary& run) {
    return !run.command.starts_with("fernbench load ") &&
           run.profileText.find(note) != std::string::npos;
}

/// At an offered rate, the latency tells targets apart, and the rate does only if it was not held.
std::string headlineOfTrial(const Entry& entry, const PhaseSummary& main) {
    const Variant alone{{entry}};
    std::string text = entry.trial->summary.target + " ";
    if (!wasEverOffered(entry, "") || !isKnown(main.latencyP99Ms)) {
        text += main.headline();
    } else if (!heldItsRate(alone, "")) {
        text += "behind at " + main.headline();
    } else {
        text += "p99 " + formatFigure(main.latencyP99Ms, Unit::Milliseconds);
    }
    if (const double notDone = main.errors + main.leftOut; notDone > 0) {
        text += fmt::format(" ({} not done)",
                            formatFigure(100 * notDone / (main.rows + notDone), Unit::Percent));
    }
    if (isSubject(alone)) {
        text += fmt::format(" ({})", describe(entry.trial->summary.subjects));
    }
    return text + (main.interference.disturbs() ? " (busy)" : "");
}

/// Whether the notes of the trial's tuning, which count over all its rounds, tell the same.
bool isToldByTuning(const Entry& entry, const std::string& note) {
    if (!entry.run->summary.tuning) {
        return false;
    }
    constexpr std::string_view tooShort = "two checkpoints";
    const auto tellsOfCheckpoints = [&](const TargetTuning& target) {
        return target.target == entry.trial->summary.target &&
               join(target.notes, " ").find(tooShort) != std::string::npos;
    };
    return note.starts_with("The machine was busy") ||
           (note.find(tooShort) != std::string::npos &&
            std::ranges::any_of(entry.run->summary.tuning->targets, tellsOfCheckpoints));
}

/// Whether they differ in no more than their figures.
bool readAlike(std::string a, std::string b) {
    for (std::string* text : {&a, &b}) {
        std::erase_if(*text, [](char c) { return !isLetter(c); });
    }
    return a == b;
}

/// Of each target, the first trial in which something failed or was left out stands for the others.
std::vector<std::string> notesOnOperations(const std::vector<Entry>& entries) {
    std::vector<std::string> lines;
    std::set<std::pair<const Run*, std::string>> told;
    for (const Entry& entry : entries) {
        const std::pair target(entry.run, entry.trial->summary.target);
        if (told.contains(target)) {
            continue;
        }
        if (const std::vector<std::string> notes = operationNotes(*entry.trial); !notes.empty()) {
            lines.push_back(entry.label + ": " + join(notes, " "));
            told.insert(target);
        }
    }
    return lines;
}

std::string whyTuningFailed(const Run& run, Reader reader) {
    if (run.summary.state == State::Interrupted) {
        return "The tuning was interrupted.";
    }
    if (!trimmed(run.summary.contentsNote).empty()) {
        return std::string(trimmed(run.summary.contentsNote));
    }
    std::vector<std::string> answers;
    for (const TargetTuning& target : run.summary.tuning->targets) {
        if (target.verdict == TargetTuning::Verdict::Open) {
            answers.push_back(target.title + ": " + answerOf(run, target, reader));
        }
    }
    return answers.empty() ? "The tuning failed." : join(answers, " ");
}

} // namespace

std::vector<std::string> notesOf(std::span<const Run> runs, Reader reader) {
    std::vector<std::string> lines;
    for (const Run& run : runs) {
        for (const std::string& note : tuningNotes(run, reader)) {
            lines.push_back(runs.size() > 1 ? fmt::format("#{}: {}", run.summary.id, note) : note);
        }
        for (const std::string& note : run.summary.notes) {
            addOnce(lines, isAuthorsNote(note, run.summary) ? note : worded(note, reader));
        }
        std::size_t unbegun = 0;
        for (const Trial& trial : run.trials) {
            const TrialSummary& summary = trial.summary;
            if (isKnown(trial.thinnedUntil)) {
                addOnce(lines, "Until this long run ends, only the extremes of its older samples "
                               "are on show, and the checkpoint cycles are those of the newer "
                               "ones. The history and the exports have all.");
            }
            if (run.summary.tuning) { // Its own notes and findings tell what went wrong.
                continue;
            }
            if (run.isSweep() && summary.state > State::Finished &&
                summary.state != State::Skipped && summary.wallSeconds == 0) {
                ++unbegun;
            } else if (summary.state > State::Finished) {
                addOnce(lines,
                        fmt::format(
                            "{}{} {}{}{}{}.",
                            summary.state == State::Skipped ? summary.title : labelOf(summary),
                            runs.size() > 1 ? fmt::format(" #{}", run.summary.id) : "",
                            summary.state == State::Failed ? "" : "was ", nameOf(summary.state),
                            summary.message.empty() ? "" : ": ", worded(summary.message, reader)));
            }
        }
        if (unbegun > 0) {
            lines.push_back(fmt::format("Of the {} trials of run {}, {} never began.",
                                        run.trials.size(), run.summary.id, unbegun));
        }
    }
    std::vector<Entry> entries = entriesOf(runs);
    std::ranges::copy(notesOnOperations(entries), std::back_inserter(lines));
    std::erase_if(entries, [](const Entry& entry) { return entry.trial->summary.notes.empty(); });
    std::vector<std::string> titles;
    std::map<std::string, std::vector<std::string>> notes;
    for (const Entry& entry : entries) {
        const TrialSummary& summary = entry.trial->summary;
        for (const std::string& note : summary.notes) {
            if (isToldByTuning(entry, note)) {
                continue;
            }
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
            const std::string own =
                entry.part.empty() ? entry.label : entry.variantLabel + ", in some rounds";
            const std::string& title =
                ofTarget ? summary.title : (ofVariant ? entry.variantLabel : own);
            addOnce(titles, title);
            const std::string text = worded(note, reader);
            if (entry.part.empty() ||
                std::ranges::none_of(notes[title], [&](const std::string& known) {
                    return readAlike(known, text);
                })) {
                addOnce(notes[title], text);
            }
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
    std::string likeForLike;
    bool hasLikeForLike = false;
    for (const Entry& entry : entriesOf(runs)) {
        const TrialSummary& trial = entry.trial->summary;
        if (trial.isEmbedded) {
            addOnce(embedded, trial.title);
            likeForLike = trial.twin.empty() ? likeForLike : trial.twin;
        } else if (!trial.twin.empty() || !trial.serverVariables.empty()) {
            addOnce(served, trial.title);
            hasLikeForLike = hasLikeForLike || !trial.twin.empty();
        }
    }
    if (embedded.empty() || served.empty()) {
        return {};
    }
    return fmt::format("{}: embedded calls. {}: SQL over a socket.{}", join(embedded, ", "),
                       served.size() > 2 ? "The others" : join(served, ", "),
                       likeForLike.empty() || hasLikeForLike
                           ? ""
                           : fmt::format(" The target {} is like for like.", likeForLike));
}

std::string headlineOf(const Run& run) {
    if (run.summary.tuning) {
        return tuningHeadline(run);
    }
    std::vector<std::string> parts;
    for (const Trial& trial : run.trials) {
        for (const auto& [name, value] : trial.summary.variation) {
            addOnce(parts, shortName(name));
        }
        if (const PhaseSummary* main = trial.phase(run.summary.mainPhase);
            main != nullptr && !run.isSweep()) {
            parts.push_back(headlineOfTrial({&run, &trial}, *main));
        }
    }
    return (run.isSweep() ? counted(run.trials.size(), "trial") + (parts.empty() ? "" : ": ")
                          : "") +
           join(parts, ", ");
}

std::string whyFailed(const Run& run, Reader reader) {
    if (run.summary.tuning) {
        return run.wentWrong() ? whyTuningFailed(run, reader) : "";
    }
    for (const Trial& trial : run.trials) {
        if (const State state = trial.summary.state;
            state == State::Failed || state == State::Interrupted ||
            (state == State::Stopped && hasFault(trial.summary))) {
            return fmt::format("{} {}{}: {}", labelOf(trial.summary),
                               state == State::Failed ? "" : "was ", nameOf(state),
                               worded(trial.summary.message, reader));
        }
        if (const std::string broken = brokenCondition(trial.summary); !broken.empty()) {
            return fmt::format("On {}, {}", labelOf(trial.summary), broken);
        }
    }
    if (entriesOf({&run, 1}).empty() && !run.trials.empty()) {
        return fmt::format("No target could run. {} was skipped: {}",
                           run.trials.front().summary.title,
                           worded(run.trials.front().summary.message, reader));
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
