#include "app/options/headless_run.h"

#include "app/options/settings_file.h"
#include "app/terminal/progress.h"
#include "app/terminal/prompts.h"
#include "app/terminal/run_tables.h"
#include "engine/base/text.h"
#include "harness/plan/shell_word.h"
#include "harness/results/analysis/notes.h"
#include "harness/results/data_export.h"
#include "harness/tuning/space/answer_file.h"
#include "harness/tuning/tuner.h"
#include "harness/workspace/leftovers.h"

namespace fernbench::app {
namespace {

Status approve(const run::Briefing& briefing, bool isTrusted, const run::Control& control) {
    if (!briefing.schemaNotice.empty()) {
        say(briefing.schemaNotice);
    }
    for (const std::string& line : briefing.coverage) {
        say(line);
    }
    for (const auto* lines : {&briefing.serverNotes, &briefing.warnings}) {
        for (const std::string& line : *lines) {
            say("Warning: " + line);
        }
    }
    if (const std::optional<run::ShortSweep>& tooShort = briefing.shortSweep) {
        say("Warning: " + tooShort->warning +
            (tooShort->length.empty() ? ""
                                      : " For that, give --duration " + tooShort->length + "."));
    }
    if (briefing.foreignLines.empty()) {
        return {};
    }
    // One who is to agree sees every line.
    constexpr std::size_t noticeLines = 10;
    const bool mustAgree = briefing.needsConsent && !isTrusted;
    std::vector<std::string> shown = briefing.foreignLines;
    if (const std::size_t all = shown.size(); !mustAgree && all > noticeLines + 1) {
        shown.resize(noticeLines);
        shown.push_back(fmt::format("and {} more", all - noticeLines));
    }
    say("This run has SQL or server settings that did not come with Fernbench:\n  " +
        join(shown, "\n  "));
    if (!mustAgree) {
        return {};
    }
    if (!canAsk()) {
        return invalid("nothing was run; if you agree to those lines, add --trust");
    }
    return FB_TRY(confirm("Run them?", control)) ? Status()
                                                 : fail(ErrorCode::Cancelled, "nothing was run");
}

/// Returns what to tell the user of the file.
Result<std::string> saveAnswer(const results::Run& run, const std::string& path) {
    using Verdict = results::TargetTuning::Verdict;
    const std::vector<results::TargetTuning>& targets = run.summary.tuning->targets;
    const auto countOf = [&](Verdict verdict) {
        return std::ranges::count(targets, verdict, &results::TargetTuning::verdict);
    };
    if (run.summary.state == results::State::Stopped ||
        countOf(Verdict::Open) == std::ssize(targets)) {
        return fmt::format("{} was not written, since the run has no answer.", path);
    }
    FB_TRY(writeSettingsFile(path, FB_TRY(tuning::answerFileFor(run, path))));
    return countOf(Verdict::Improved) > 0
               ? fmt::format("The answer is in {}.", path)
               : fmt::format("{} has the baseline's settings, unchanged.", path);
}

} // namespace

Result<ExitStatus> runHeadless(const run::Request& request, const RunOptions& options,
                               const Invocation& invocation, run::Control& control,
                               const std::string& answerFile) {
    results::History history = FB_TRY(results::History::open(invocation.historyPath));
    const std::vector<run::Leftover> found = run::leftoversIn(request.scratchRoot);
    if (const std::size_t left = found.size();
        !std::ranges::all_of(found, &run::Leftover::isEmpty)) {
        say(fmt::format(
            "Runs that were cut off have left {} in {}; 'fernbench clean' removes them.",
            results::counted(left, "folder"), request.scratchRoot));
    }
    ProgressLine progress;
    const results::Run run = FB_TRY(tuning::runOrTune(
        request, invocation.program, history, control,
        [&](const results::Run& soFar, const results::RunUpdate& update) {
            progress.show(soFar, update);
        },
        [&](const run::Briefing& briefing) { return approve(briefing, options.trusts, control); }));
    progress.clear();
    // A closed output must not cost the file, nor a bad file the output.
    const Result<std::string> saved = answerFile.empty() || !run.summary.tuning
                                          ? std::string()
                                          : within("--out", saveAnswer(run, answerFile));
    FB_TRY(print(options.json ? results::toJson(run) : runTable(run)));
    if (saved && !saved->empty()) {
        say(*saved);
    }
    if (run.summary.tuning && control.stop && !options.places.scratch.empty()) {
        say(fmt::format("To measure the same disk, resume it with --scratch {}.",
                        run::shellWord(options.places.scratch)));
    }
    if (!saved) {
        say("fernbench: " + saved.error().message);
    }
    if (run.wentWrong()) {
        say("fernbench: " + results::whyFailed(run, results::Reader::Terminal));
        return ExitStatus::Failed;
    }
    if (control.stop) {
        return ExitStatus::Interrupted;
    }
    return saved ? ExitStatus::Done : ExitStatus::Failed;
}

} // namespace fernbench::app
