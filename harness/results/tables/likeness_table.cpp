// An inferred profile's classes beside those of its log.
#include "harness/results/analysis/likeness.h"
#include "harness/results/tables/operation_tables.h"

#include <fmt/format.h>

#include <algorithm>

namespace fernbench::results {

TextTable likenessTable(const Run& run, TableRoom room) {
    const Likeness likeness = likenessOf(run);
    const Reference& reference = run.summary.reference;
    TextTable table{.title = "The profile beside its log",
                    .heads = {"Class", "Share in the log", "Share here", "Mean in the log"}};
    std::ranges::transform(likeness.sides, std::back_inserter(table.heads), &Variant::label);
    for (const ClassLikeness& one :
         std::span(likeness.classes).first(std::min(likeness.classes.size(), room.classes))) {
        std::vector<std::string>& cells = table.rows.emplace_back(std::vector{
            withoutMiddle(one.fingerprint, room.nameBytes),
            fmt::format("{:.2f}%", 100 * one.loggedShare), fmt::format("{:.2f}%", 100 * one.share),
            formatFigure(one.loggedMeanMs, Unit::Milliseconds)});
        for (const ClassLikeness::Medians& medians : one.sides) {
            cells.push_back((reference.replayRun != 0
                                 ? formatFigure(medians.replayedMs, Unit::Milliseconds) + " / "
                                 : "") +
                            formatFigure(medians.hereMs, Unit::Milliseconds));
        }
    }
    table.note =
        reference.replayRun != 0
            ? fmt::format("A target's latencies are the median in the replay (run {}, speed {}) / "
                          "the median here. The replay's shares are the log's. It sent text, and "
                          "the profile prepares its statements.",
                          reference.replayRun, reference.replaySpeed)
            : "A target's latency is the median here. Replay the log first, and the next run has "
              "the replay's beside it.";
    table.note += " The log's own times are its server's, without the way to the client." +
                  sayWhatIsCut(room.classes, likeness.classes.size(), "commonest");
    return table;
}

} // namespace fernbench::results
