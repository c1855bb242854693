#include "charts/export/heading.h"

#include "charts/views/tuning/tuning_options.h"
#include "engine/base/text.h"
#include "harness/results/analysis/entries.h"
#include "harness/results/analysis/evidence.h"
#include "harness/results/format.h"

#include <algorithm>

namespace fernbench::charts {

QString titleOf(std::span<const results::Run> runs, const results::ChartEdits& edits) {
    if (!edits.title.empty()) {
        return qt(edits.title);
    }
    std::vector<std::string> profiles;
    std::vector<std::string> targets;
    for (const results::Run& run : runs) {
        addOnce(profiles, run.summary.profile);
    }
    for (const results::Entry& entry : results::entriesOf(runs)) {
        if (!entry.trial->summary.phases.empty()) {
            addOnce(targets, entry.trial->summary.title);
        }
    }
    if (isTuning(runs)) {
        for (const results::TargetTuning& target : runs.front().summary.tuning->targets) {
            addOnce(targets, target.title);
        }
        return qt(fmt::format("{}: tuning {}", profiles.front(), join(targets, ", ")));
    }
    QString title = joined(profiles, ", ");
    // A target that was set up to show a weakness is in no contest.
    const char* between =
        std::ranges::any_of(results::variantsOf(runs), results::isSubject) ? " and " : " against ";
    for (std::size_t i = 0; i < targets.size(); ++i) {
        title += (i == 0 ? ": " : (i == 1 ? between : ", ")) + qt(targets[i]);
    }
    return title;
}

QString namesOf(std::span<const results::Run> runs) {
    std::vector<std::string> names;
    std::vector<std::string> profiles;
    for (const results::Run& run : runs) {
        const std::string& name = run.summary.name;
        addOnce(names, fmt::format("#{}{}{}", run.summary.id, name.empty() ? "" : " “" + name + "”",
                                   run.summary.state == results::State::Running ? " (still running)"
                                                                                : ""));
        addOnce(profiles, run.summary.profile);
    }
    return qt(fmt::format("Fernbench {} {} · {} · {}", runs.size() > 1 ? "runs" : "run",
                          join(names, ", "), join(profiles, ", "),
                          results::formatMoment(runs.front().summary.startedAt)));
}

QString subtitleOf(std::span<const results::Run> runs) {
    std::vector<std::string> machines;
    for (const results::Run& run : runs) {
        addOnce(machines, run.summary.machine);
    }
    std::erase(machines, "");
    return namesOf(runs) + (machines.empty() ? "" : " · ") + joined(machines, "; ");
}

Drawing textDrawing(const QString& text, const Lettering& lettering, double width) {
    return {{width, text.isEmpty() ? 0 : lettering.heightOf(text, width)},
            [=](QPainter& painter) { lettering.drawWrapped(painter, {0, 0, width, 0}, text); }};
}

} // namespace fernbench::charts
