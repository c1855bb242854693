#include "harness/results/tables/operation_tables.h"

#include "engine/base/text.h"
#include "harness/results/analysis/evidence.h"
#include "harness/results/analysis/operation_findings.h"
#include "harness/results/analysis/verdicts.h"
#include "harness/results/tables/phase_tables.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

namespace fernbench::results {
namespace {

bool isClassRow(const ComparedOperation& row) {
    return row.first().kind == OperationFigures::Kind::Class;
}

std::string exactCount(std::uint64_t count) {
    return formatExactly(static_cast<double>(count));
}

std::string inMilliseconds(double milliseconds) {
    return formatFigure(milliseconds, Unit::Milliseconds);
}

std::string sayWhoIsShown(const OperationComparison& all) {
    std::string text;
    if (std::ranges::any_of(all.sides,
                            [](const Variant& side) { return side.entries.size() > 1; })) {
        text = " Counts are sums over the repeats, and the other figures their medians.";
    }
    return all.leftOff == 0
               ? text
               : fmt::format("{} There is no room for {}; each target's fastest is shown.", text,
                             counted(all.leftOff, "more variant"));
}

/// How the verdicts are reached, and why some are missing.
std::string explainVerdicts(const OperationComparison& all, std::string_view phase) {
    std::string text;
    if (all.sides.size() > 1) {
        text = fmt::format(" Faster and slower are by the median, from {} on each side, and a "
                           "difference of a tenth that is beyond chance.",
                           counted(LatencyChange::leastSamples, "sample"));
        for (const Variant& side : all.sides) {
            if (const std::string why = whyInDoubt(side, phase); !why.empty()) {
                text += fmt::format(" {} is not judged ({}).", side.label(), why);
            }
        }
        const auto hasDigest = [](const ComparedOperation& row) {
            return row.first().answerDigest.has_value();
        };
        if (all.sides.front().entries.front().run->summary.replay &&
            std::ranges::none_of(all.rows, hasDigest)) {
            text += " Answers are compared only when a serial replay has ended.";
        }
    }
    return text + sayWhoIsShown(all);
}

/// Of the rows that are of the first one's kind.
TextTable mixTable(const OperationComparison& all, TableRoom room) {
    TextTable table{.title = "Operations",
                    .heads = {"Operation", "", "Count", "Rate", "Median", "p99", "Slowest",
                              "Failed", "Retries"},
                    .wordColumns = 2};
    std::size_t operations = 0;
    for (const ComparedOperation& row : all.rows) {
        if (isClassRow(row) != isClassRow(all.rows.front()) || ++operations > room.classes) {
            continue;
        }
        for (std::size_t side = 0; side < row.sides.size(); ++side) {
            const OperationFigures& one = row.sides[side];
            table.rows.push_back(
                {side == 0 ? withoutMiddle(row.first().title(), room.nameBytes) : "",
                 all.sides[side].label(), exactCount(one.count()),
                 formatFigure(one.perSecond, Unit::PerSecond), inMilliseconds(one.latency.median),
                 inMilliseconds(one.latency.p99), inMilliseconds(one.latency.max),
                 exactCount(one.errors()), exactCount(one.retries)});
        }
    }
    table.note = "Latencies are of whole transactions." + sayWhoIsShown(all) +
                 sayWhatIsCut(room.classes, operations, "first");
    return table;
}

std::string classLatencies(const OperationFigures& figures) {
    if (figures.succeeded == 0 && figures.count() > 0) {
        return figures.errors() > 0 ? "failed" : "left out";
    }
    return figures.latency.samples == 0 ? inMilliseconds(absent)
                                        : inMilliseconds(figures.latency.median) + " / " +
                                              inMilliseconds(figures.latency.p99);
}

/// One side beside the base, or the base alone. More would leave the fingerprints no room.
TextTable classTable(const OperationComparison& all, std::size_t side, TableRoom room) {
    const std::string& own = all.sides[side].label();
    const std::string& base = all.sides[all.base].label();
    TextTable table{.title = "Classes of statement" + (all.sides.size() > 2 ? ": " + own : ""),
                    .heads = {"Class", "Count", own}};
    if (side != all.base) {
        table.heads = {"Class", own + " against " + base, "Count", own, base};
        table.wordColumns = 2;
    }
    std::size_t classes = 0;
    bool hasTwoCounts = false;
    for (const ComparedOperation& row : all.rows) {
        if (!isClassRow(row) || row.count() == 0 || ++classes > room.classes) {
            continue;
        }
        std::string count = exactCount(row.sides[side].count());
        if (const std::uint64_t other = row.sides[all.base].count();
            other != row.sides[side].count()) {
            count += " / " + exactCount(other);
            hasTwoCounts = true;
        }
        std::vector<std::string>& cells =
            table.rows.emplace_back(std::vector{withoutMiddle(row.first().title(), room.nameBytes),
                                                count, classLatencies(row.sides[side])});
        if (side != all.base) {
            cells.insert(cells.begin() + 1, row.changes[side].brief());
            cells.push_back(classLatencies(row.sides[all.base]));
        }
    }
    table.note = "Latencies are median / p99." +
                 (hasTwoCounts ? fmt::format(" Two counts are those of {} / {}.", own, base) : "") +
                 sayWhatIsCut(room.classes, classes, "that took the most time");
    return table;
}

/// Pairs of who and what. Sides of which the same is said share one.
using SideRemarks = std::vector<std::pair<std::string, std::string>>;

template <typename Remark>
SideRemarks remarksOn(const OperationComparison& all, Remark remarkOf) {
    SideRemarks remarks;
    for (std::size_t side = 0; side < all.sides.size(); ++side) {
        const std::string remark = remarkOf(side);
        const auto known = std::ranges::find(remarks, remark, &SideRemarks::value_type::second);
        if (known != remarks.end()) {
            known->first += "; " + all.sides[side].label();
        } else if (!remark.empty()) {
            remarks.emplace_back(all.sides[side].label(), remark);
        }
    }
    return remarks;
}

void addRemarks(TextTable& table, std::string name, const SideRemarks& remarks) {
    for (const auto& [who, what] : remarks) {
        table.rows.push_back({std::exchange(name, {}), who, what});
    }
}

TextTable troubleTable(const OperationComparison& all, TableRoom room) {
    TextTable table{.title = "Failed, left out or answered differently",
                    .heads = {"Operation or class", "On", "What"},
                    .wordColumns = 3};
    // Other answers matter most, and then what hit the most statements.
    std::multimap<std::pair<bool, std::uint64_t>, const ComparedOperation*, std::greater<>> rows;
    for (const ComparedOperation& row : all.rows) {
        std::uint64_t notDone = 0;
        for (const OperationFigures& side : row.sides) {
            notDone += side.errors() + side.leftOut();
        }
        if (notDone > 0 || row.answersDiffer()) {
            rows.emplace(std::pair(row.answersDiffer(), notDone), &row);
        }
    }
    std::size_t shown = 0;
    for (auto next = rows.begin(); next != rows.end() && shown < room.classes; ++next, ++shown) {
        const ComparedOperation& row = *next->second;
        const auto troubleOf = [&](std::size_t side) {
            const OperationFigures& one = row.sides[side];
            std::vector<std::string> parts{
                failuresOf(one), omissionsOf(one),
                one.errors() > 0 && one.logged.errors > 0
                    ? exactCount(one.logged.errors) + " had failed in the log"
                    : "",
                row.changes[side].answersDiffer
                    ? "Its answers differ from those of " + all.sides[all.base].label()
                    : ""};
            std::erase(parts, "");
            return join(parts, ". ");
        };
        addRemarks(table, withoutMiddle(row.first().title(), room.nameBytes),
                   remarksOn(all, troubleOf));
    }
    table.note = trimmed(sayWhatIsCut(shown, rows.size(), "worst"));
    return table;
}

TextTable planTable(const OperationComparison& all, TableRoom room) {
    constexpr std::size_t planLimitBytes = 800;
    TextTable table{.title = "Plans", .heads = {"Class", "On", "Plan"}, .wordColumns = 3};
    std::size_t classes = 0;
    for (const ComparedOperation& row : all.rows) {
        const SideRemarks plans = remarksOn(all, [&](std::size_t side) {
            return withoutMiddle(std::string(trimmed(row.sides[side].plan)), planLimitBytes);
        });
        if (!plans.empty() && ++classes <= room.plans) {
            addRemarks(table, withoutMiddle(row.first().title(), room.nameBytes), plans);
        }
    }
    table.note = "Each is of one statement of its class." +
                 sayWhatIsCut(room.plans, classes, "that took the most time");
    return table;
}

bool hasLoneOperation(const std::vector<Variant>& variants, std::string_view phase) {
    return std::ranges::all_of(variants, [&](const Variant& variant) {
        return std::ranges::all_of(variant.entries, [&](const Entry& entry) {
            const std::span<const OperationFigures> list =
                entry.trial->operationsOf(entry.findPhase(phase).value_or(SIZE_MAX));
            return list.empty() ||
                   (list.size() == 1 && list.front().kind == OperationFigures::Kind::Operation);
        });
    });
}

} // namespace

std::vector<TextTable> operationTables(std::span<const Run> runs, std::vector<Variant> variants,
                                       std::string_view phase, TableRoom room) {
    constexpr std::size_t mixSideLimit = 12;
    const OperationComparison mixes = compareOperations(variants, phase, mixSideLimit);
    const OperationComparison all = compareOperations(std::move(variants), phase);
    const bool hasMix = !mixes.rows.empty() && !isClassRow(mixes.rows.front());
    std::vector<TextTable> tables{hasMix ? mixTable(mixes, room) : TextTable()};
    for (std::size_t side = 0; side < all.sides.size(); ++side) {
        if (side != all.base || all.sides.size() == 1) {
            tables.push_back(classTable(all, side, room));
        }
    }
    tables.back().note += explainVerdicts(all, phase);
    tables.insert(tables.end(), {troubleTable(all, room), planTable(all, room)});
    if (runs.size() == 1 && isMainPhase(runs, phase)) {
        tables.push_back(likenessTable(runs.front(), room));
    }
    std::erase_if(tables, [](const TextTable& table) { return table.rows.empty(); });
    return tables;
}

std::vector<TextTable> operationTables(std::span<const Run> runs, TableRoom room) {
    const std::vector<Variant> variants = variantsOf(runs);
    std::vector<std::string> phases = phaseNames(runs);
    std::erase_if(phases,
                  [&](const std::string& phase) { return hasLoneOperation(variants, phase); });
    std::vector<TextTable> all;
    for (const std::string& phase : phases) {
        for (TextTable& table : operationTables(runs, variants, phase, room)) {
            table.title += phases.size() > 1 || !isMainPhase(runs, phase)
                               ? fmt::format(" in “{}”", phase)
                               : "";
            all.push_back(std::move(table));
        }
    }
    return all;
}

std::vector<TextTable> detailTables(const OperationComparison& all, std::size_t row,
                                    std::string_view phase) {
    const OperationComparison one{all.sides, all.base, all.leftOff, {all.rows[row]}};
    std::vector<TextTable> tables{mixTable(one, {}), troubleTable(one, {}), planTable(one, {})};
    tables.front().title = "Figures";
    tables.front().note = trimmed(explainVerdicts(all, phase));
    if (const std::string& why = one.rows.front().first().whyAnswersMayDiffer; !why.empty()) {
        tables.front().note +=
            fmt::format(" Its answers are not compared: {}.", withoutMiddle(why, 200));
    }
    std::erase_if(tables, [](const TextTable& table) { return table.rows.empty(); });
    for (TextTable& table : tables) {
        table.heads.erase(table.heads.begin());
        --table.wordColumns;
        for (std::vector<std::string>& cells : table.rows) {
            cells.erase(cells.begin());
        }
    }
    return tables;
}

std::string sayWhatIsCut(std::size_t shown, std::size_t all, std::string_view which) {
    return shown >= all ? ""
                        : fmt::format(" These are the {} {} of {}; JSON and the window have all.",
                                      shown, which, exactCount(all));
}

std::string_view whyNoOperations(std::span<const Run> runs) {
    return areWatches(runs) ? "A watched server tells nothing of single operations"
                            : "None were counted in this phase";
}

} // namespace fernbench::results
