#include "app/terminal/progress.h"

#include "engine/base/text.h"
#include "harness/results/analysis/entries.h"
#include "harness/results/analysis/time_left.h"
#include "harness/results/visible_text.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

namespace fernbench::app {
namespace {

using results::State;
using results::Unit;

constexpr int barWidth = 20;

std::string barLine(const results::TrialSummary& trial, const std::string& place) {
    std::string line = results::visibleLine(fmt::format(
        "{}{}: {}", place.empty() ? "" : "[" + place + "] ", labelOf(trial), trial.message));
    if (!trial.phases.empty() && trial.phases.back().isOneOff && trial.isInPhase) {
        line += fmt::format("  {:.0f} s", trial.phases.back().seconds);
    } else if (results::isKnown(trial.progress) && !trial.phases.empty()) {
        const results::PhaseSummary& phase = trial.phases.back();
        const int done = static_cast<int>(trial.progress * barWidth);
        line += fmt::format(" [{:=<{}}{: <{}}] {:3.0f}%  {} rows  {}  {:.0f} s", "", done, "",
                            barWidth - done, 100 * trial.progress,
                            formatFigure(phase.rows, Unit::Count),
                            formatFigure(phase.rowsPerSecond(), Unit::PerSecond), phase.seconds);
    }
    // A line that wrapped could not be drawn over.
    winsize terminal{};
    if (::ioctl(STDERR_FILENO, TIOCGWINSZ, &terminal) == 0 && terminal.ws_col > 0) {
        while (line.size() >= terminal.ws_col || (!line.empty() && !utf8Length(line))) {
            line.pop_back();
        }
    }
    return line;
}

void write(const std::string& text) {
    std::fputs(text.c_str(), stderr); // A closed stream is no reason to end a run.
}

} // namespace

void ProgressLine::show(const results::Run& run, const results::RunUpdate& update) {
    if (!update.news || update.news->summary.state == State::Waiting) {
        return;
    }
    const results::TrialSummary& trial = update.news->summary;
    const bool onTerminal = ::isatty(STDERR_FILENO) != 0;
    const std::string clear = onTerminal ? "\r\x1b[K" : "";
    for (const results::Mark& mark : trial.marks) {
        using Kind = results::Mark::Kind;
        if ((mark.kind == Kind::Warning || mark.kind == Kind::Busy) &&
            warned_.emplace(update.trial, mark.kind).second) {
            write(clear + results::visibleText(
                              fmt::format("Warning: {}: {}.\n", labelOf(trial), mark.text)));
        }
    }
    if (trial.state == State::Running && onTerminal) {
        write(clear + barLine(trial, sweepProgress(run)));
        return;
    }
    const std::string line = trial.state == State::Running
                                 ? fmt::format("{}: {}\n", labelOf(trial), trial.message)
                                 : fmt::format("{}: {}{}{}\n", labelOf(trial), nameOf(trial.state),
                                               trial.message.empty() ? "" : ": ", trial.message);
    if (line != lastLine_) {
        const std::string place = trial.phases.empty() ? sweepProgress(run) : "";
        write(clear + (place.empty() ? "" : "[" + place + "]\n") + results::visibleText(line));
        lastLine_ = line;
    }
}

} // namespace fernbench::app
