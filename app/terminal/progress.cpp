#include "app/terminal/progress.h"

#include "engine/base/text.h"
#include "harness/results/analysis/evidence.h"
#include "harness/results/analysis/time_left.h"
#include "harness/results/analysis/tuning_answer.h"
#include "harness/results/analysis/verdicts.h"
#include "harness/results/visible_text.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>

namespace fernbench::app {
namespace {

using results::State;
using results::Unit;

constexpr int barWidth = 20;

std::string barLine(const results::TrialSummary& trial, const std::string& place) {
    std::string line = fmt::format("{}{}: {}", place.empty() ? "" : "[" + place + "] ",
                                   labelOf(trial), trial.message);
    if (!trial.phases.empty() && trial.phases.back().isOneOff && trial.isInPhase) {
        line += fmt::format("  {:.0f} s", trial.phases.back().seconds);
    } else if (results::isKnown(trial.progress) && !trial.phases.empty()) {
        const results::PhaseSummary& phase = trial.phases.back();
        const int done = static_cast<int>(trial.progress * barWidth);
        line += fmt::format(" [{:=<{}}{: <{}}] {:3.0f}%  {} rows  {}  {:.0f} s", "", done, "",
                            barWidth - done, 100 * trial.progress,
                            formatFigure(phase.rows, Unit::Count),
                            formatFigure(phase.rowsPerSecond(), Unit::PerSecond), phase.seconds);
    } else if (trial.isInPhase && !trial.phases.empty()) { // It has no planned end.
        const results::PhaseSummary& phase = trial.phases.back();
        line += fmt::format("  {} rows  {}  {:.0f} s", formatFigure(phase.rows, Unit::Count),
                            formatFigure(phase.rowsPerSecond(), Unit::PerSecond), phase.seconds);
    }
    return line;
}

/// "Trial 7, search: Fractal tree, fanout 32: throughput 301K/s, p99 24.0 ms; fails: p99"
std::string trialEndLine(const results::Run& run, std::size_t place) {
    const results::Trial& trial = run.trials[place];
    const results::TrialSummary& own = trial.summary;
    const results::Tuning& tuning = *run.summary.tuning;
    const std::string head =
        fmt::format("Trial {}: {}: ", place + 1,
                    own.variation.empty() || own.role == results::Role::Confirming
                        ? labelOf(own)
                        : own.title + ", " + results::describe(own.variation));
    if (own.state != State::Finished) {
        return fmt::format("{}{}{}{}", head, nameOf(own.state), own.message.empty() ? "" : ": ",
                           own.message);
    }
    std::vector<std::string> figures;
    const auto add = [&](results::Limit::Figure figure) {
        addOnce(figures,
                fmt::format("{} {}", nameOf(figure),
                            formatFigure(figureOf(own, run.summary.mainPhase, figure), figure)));
    };
    add(tuning.goal.figure);
    for (const results::Limit& limit : tuning.limits) {
        add(limit.figure);
    }
    const results::Entry entry{&run, &trial};
    return head + join(figures, ", ") +
           (tuning.limits.empty() ? "" : "; " + results::judge({{entry}}, tuning.limits).brief()) +
           (wasDisturbed(entry, "") ? "; busy machine" : "");
}

bool isOnTerminal() {
    return ::isatty(STDERR_FILENO) != 0;
}

void write(const std::string& text) {
    std::fputs(text.c_str(), stderr); // A closed stream is no reason to end a run.
}

} // namespace

void ProgressLine::clear() {
    if (std::exchange(isMoving_, false)) {
        write("\r\x1b[K");
    }
}

void ProgressLine::log(const std::string& lines) {
    clear();
    write(results::visibleText(lines) + "\n");
}

void ProgressLine::move(const std::string& line) {
    std::string shown = results::visibleLine(line);
    // A line that wrapped could not be drawn over.
    winsize terminal{};
    if (::ioctl(STDERR_FILENO, TIOCGWINSZ, &terminal) == 0 && terminal.ws_col > 0) {
        while (shown.size() >= terminal.ws_col || (!shown.empty() && !utf8Length(shown))) {
            shown.pop_back();
        }
    }
    write("\r\x1b[K" + shown);
    isMoving_ = true;
}

void ProgressLine::showTuning(const results::Run& run, std::size_t place) {
    const results::TrialSummary& trial = run.trials[place].summary;
    if (trial.state != State::Running) {
        if (watched_ == place) {
            log(trialEndLine(run, place));
            watched_.reset();
        }
        return;
    }
    watched_ = place;
    const std::string progress = tuningProgress(run);
    if (isOnTerminal()) {
        move(fmt::format(
            "[{}] {}{}", progress, trial.message,
            results::isKnown(trial.progress) ? fmt::format(" {:.0f}%", 100 * trial.progress) : ""));
        return;
    }
    // The log has a line for each trial and each preparation, and not for each second.
    if (const std::string step = progress.substr(0, progress.find(", about ")); step != lastLine_) {
        log("[" + progress + "]");
        lastLine_ = step;
    }
}

void ProgressLine::show(const results::Run& run, const results::RunUpdate& update) {
    if (!update.news || update.news->summary.state == State::Waiting) {
        return;
    }
    const results::TrialSummary& trial = update.news->summary;
    const bool isTuning = run.summary.tuning.has_value();
    for (const results::Mark& mark : trial.marks) {
        using Kind = results::Mark::Kind;
        // A search warns of each thing once, and not of the trials that it had before.
        if ((mark.kind == Kind::Warning || mark.kind == Kind::Busy) &&
            (!isTuning || watched_ == update.trial) &&
            warned_.emplace(isTuning ? 0 : update.trial, mark.kind).second) {
            log(fmt::format("Warning: {}: {}.", labelOf(trial), mark.text));
        }
    }
    if (isTuning) {
        showTuning(run, update.trial);
        return;
    }
    if (trial.state == State::Running && isOnTerminal()) {
        move(barLine(trial, sweepProgress(run)));
        return;
    }
    const std::string line = trial.state == State::Running
                                 ? fmt::format("{}: {}", labelOf(trial), trial.message)
                                 : fmt::format("{}: {}{}{}", labelOf(trial), nameOf(trial.state),
                                               trial.message.empty() ? "" : ": ", trial.message);
    if (line != lastLine_) {
        const std::string place = trial.phases.empty() ? sweepProgress(run) : "";
        log((place.empty() ? "" : "[" + place + "]\n") + line);
        lastLine_ = line;
    }
}

} // namespace fernbench::app
