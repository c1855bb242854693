#include "harness/trial/trial_notes.h"

#include <algorithm>

namespace fernbench::run {

void addNotes(results::TrialSummary& trial, const workload::Profile& profile,
              const LogicalSize& size) {
    using Kind = results::Mark::Kind;
    const auto noteIf = [&](bool condition, std::string note) {
        if (condition) {
            trial.notes.push_back(std::move(note));
        }
    };
    const auto hasMark = [&](Kind kind) {
        return std::ranges::count(trial.marks, kind, &results::Mark::kind) > 0;
    };
    for (const results::Mark& mark : trial.marks) {
        noteIf(mark.kind == Kind::RefusedChange, "The change of " + mark.text + ".");
    }
    noteIf(hasMark(Kind::Change),
           "Settings were changed while it ran, so its figures mix the times before and after.");
    if (!trial.storesRows || trial.phases.size() <= profile.mainPhase) {
        return;
    }
    const results::PhaseSummary& main = trial.phases[profile.mainPhase];
    const workload::Phase& planned = profile.phases[profile.mainPhase];
    noteIf(!trial.contents.empty() &&
               std::ranges::none_of(trial.contents, &results::TableContents::rows),
           "Its tables ended with no rows.");
    noteIf(main.seconds < 1 && !main.isOneOff,
           "The main phase took under a second, too short to plot or to judge by.");
    noteIf(main.warmupSeconds == 0 && !main.isOneOff && profile.settings.warmup > Duration::zero(),
           "The main phase ended within the warm-up, so its figures include that.");
    noteIf(hasMark(Kind::Change)
               ? hasMark(Kind::Overload)
               : main.rowsPerSecond() < 0.95 * static_cast<double>(profile.settings.rate),
           "It fell behind the offered rate, so its latency is mostly time in the queue.");
    noteIf(!hasMark(Kind::Outgrown), "The data never outgrew the memory.");
    noteIf(main.checkpoints < 2 && writes(profile, planned) && !planned.isBulk && !main.isOneOff,
           "The main phase saw fewer than two checkpoints, too few to show their cost.");
    const double hitRate = size.upsertHitRate();
    noteIf(results::isKnown(hitRate),
           fmt::format("About {:.0f}% of the upserts met a row.", 100 * hitRate));
    noteIf(size.isEstimate(),
           "Its plotted compression ratio is an estimate, since rows were changed or deleted.");
}

} // namespace fernbench::run
