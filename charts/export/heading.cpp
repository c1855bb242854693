#include "charts/export/heading.h"

#include "engine/base/text.h"
#include "harness/results/analysis/entries.h"
#include "harness/results/format.h"

namespace fernbench::charts {

QString titleOf(std::span<const results::Run> runs) {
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
    QString title = joined(profiles, ", ");
    for (std::size_t i = 0; i < targets.size(); ++i) {
        title += (i == 0 ? ": " : (i == 1 ? " against " : ", ")) + qt(targets[i]);
    }
    return title;
}

QString subtitleOf(std::span<const results::Run> runs) {
    std::vector<std::string> numbers;
    std::vector<std::string> machines;
    for (const results::Run& run : runs) {
        numbers.push_back(fmt::format("#{}", run.summary.id));
        addOnce(machines, run.summary.machine);
    }
    std::erase(machines, "");
    return qt(fmt::format("Fernbench {} {} · {}{}{}", runs.size() > 1 ? "runs" : "run",
                          join(numbers, ", "),
                          results::formatMoment(runs.front().summary.startedAt),
                          machines.empty() ? "" : " · ", join(machines, "; ")));
}

Drawing textDrawing(const QString& text, const Lettering& lettering, double width) {
    return {{width, text.isEmpty() ? 0 : lettering.heightOf(text, width)},
            [=](QPainter& painter) { lettering.drawWrapped(painter, {0, 0, width, 0}, text); }};
}

} // namespace fernbench::charts
