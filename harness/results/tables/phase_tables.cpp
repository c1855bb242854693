#include "harness/results/tables/phase_tables.h"

#include "engine/base/text.h"
#include "harness/results/analysis/notes.h"
#include "harness/results/tables/figure_tables.h"
#include "harness/results/tables/operation_tables.h"

#include <fmt/format.h>

#include <algorithm>

namespace fernbench::results {

namespace {

TextTable withEntries(std::string title, std::vector<std::string> heads,
                      const std::vector<Entry>& entries) {
    TextTable table{.title = std::move(title), .wordColumns = heads.size()};
    table.heads = std::move(heads);
    for (const Entry& entry : entries) {
        table.heads.push_back(entry.label);
    }
    return table;
}

std::string outcomeOf(const Entry& entry, const PhaseSummary* phase) {
    if (phase == nullptr) {
        return formatFigure(absent, Unit::Seconds);
    }
    if (const std::string_view why = whyNoTime(entry, *phase); !why.empty()) {
        return std::string(why);
    }
    return phase->headline();
}

std::string workOf(const GroupSummary& group) {
    if (group.answer) {
        return fmt::format("{} to {}", formatFigure(group.start, Unit::Seconds),
                           formatFigure(group.end, Unit::Seconds));
    }
    return fmt::format("{}, p99 {}",
                       formatFigure(group.rows / (group.end - group.start), Unit::PerSecond),
                       formatFigure(group.latencyP99Ms, Unit::Milliseconds));
}

/// Empty unless the phase ran statements side by side.
std::string overlapIn(const PhaseSummary& phase, const std::string& label) {
    std::vector<std::string> found;
    for (const GroupSummary& inner : phase.groups) {
        if (!inner.answer) {
            return {};
        }
        const auto outer = std::ranges::find_if(phase.groups, [&](const GroupSummary& other) {
            return other.start < inner.start && inner.end < other.end;
        });
        if (outer != phase.groups.end()) {
            found.push_back(
                fmt::format("{} began and ended while {} was under way", inner.name, outer->name));
        }
    }
    return fmt::format("{}: {}.", label,
                       found.empty() ? "no statement ended before one that began earlier, so none "
                                       "is shown to have overlapped"
                                     : join(found, "; "));
}

} // namespace

std::vector<std::string> phaseNames(std::span<const Run> runs) {
    std::vector<std::string> names;
    for (const Run& run : runs) {
        for (const PhasePlan& plan : run.summary.phases) {
            addOnce(names, plan.name);
        }
    }
    return names;
}

TextTable phaseTable(std::span<const Run> runs) {
    const std::vector<Entry> entries = entriesOf(runs);
    TextTable table = withEntries("Phases", {"Phase"}, entries);
    std::vector<std::string> skips;
    std::vector<std::string> answers;
    for (const std::string& name : phaseNames(runs)) {
        std::vector<std::string>& row = table.rows.emplace_back(1, name);
        std::vector<std::string> briefs;
        for (const Entry& entry : entries) {
            const PhaseSummary* phase = entry.phase(name);
            row.push_back(outcomeOf(entry, phase));
            if (phase != nullptr && phase->answer() != nullptr && entry.trial->summary.storesRows) {
                addOnce(briefs, phase->answer()->brief());
            }
            if (phase != nullptr && !phase->whySkipped.empty()) {
                addOnce(skips, fmt::format("{} was skipped: {}.", name, phase->whySkipped));
            }
        }
        answers.push_back(join(briefs, " or "));
    }
    if (!std::ranges::all_of(answers, &std::string::empty)) {
        table.heads.emplace_back("Answer");
        for (std::size_t i = 0; i < answers.size(); ++i) {
            table.rows[i].push_back(answers[i]);
        }
    }
    table.note = join(skips, " ");
    return table;
}

TextTable sizeTable(std::span<const Run> runs) {
    const std::vector<Entry> entries = entriesOf(runs);
    TextTable table = withEntries("Sizes on disk", {"Table", "Part"}, entries);
    for (std::size_t column = 0; column < entries.size(); ++column) {
        const auto& phases = entries[column].trial->summary.phases;
        const auto last =
            std::find_if(phases.rbegin(), phases.rend(),
                         [](const PhaseSummary& phase) { return !phase.sizes.empty(); });
        if (last == phases.rend()) {
            continue;
        }
        for (const PartSize& size : last->sizes) {
            const std::string part =
                size.index.empty()
                    ? "data"
                    : (size.index == PartSize::allIndexes ? "all indexes" : "index " + size.index);
            auto row = std::ranges::find_if(table.rows, [&](const auto& cells) {
                return cells[0] == size.table && cells[1] == part;
            });
            if (row == table.rows.end()) {
                const auto sibling =
                    std::find_if(table.rows.rbegin(), table.rows.rend(),
                                 [&](const auto& cells) { return cells[0] == size.table; });
                row = table.rows.insert(sibling == table.rows.rend() ? table.rows.end()
                                                                     : sibling.base(),
                                        {size.table, part});
                row->resize(table.heads.size(), formatFigure(absent, Unit::Bytes));
            }
            (*row)[2 + column] = formatFigure(size.bytes, Unit::Bytes);
        }
    }
    table.note = "At the end of each trial. The parts leave out the free space in a file, which "
                 "the total on disk includes.";
    return table;
}

TextTable groupTable(std::span<const Run> runs) {
    const std::vector<Entry> entries = entriesOf(runs);
    TextTable table = withEntries("Side by side", {"Phase", "Group"}, entries);
    std::vector<std::string> overlaps;
    for (const std::string& name : phaseNames(runs)) {
        const std::size_t first = table.rows.size();
        for (std::size_t column = 0; column < entries.size(); ++column) {
            const PhaseSummary* phase = entries[column].phase(name);
            if (phase == nullptr || phase->groups.size() < 2) {
                continue;
            }
            for (std::size_t i = 0; i < phase->groups.size(); ++i) {
                if (first + i == table.rows.size()) {
                    table.rows.push_back({name, phase->groups[i].name});
                    table.rows.back().resize(table.heads.size(), formatFigure(absent, Unit::Count));
                }
                table.rows[first + i][2 + column] = workOf(phase->groups[i]);
            }
            if (std::string text = overlapIn(*phase, entries[column].label); !text.empty()) {
                overlaps.push_back(std::move(text));
            }
        }
    }
    table.note = join(overlaps, " ");
    return table;
}

std::vector<TextTable> tablesOf(std::span<const Run> runs) {
    std::vector<TextTable> tables;
    const TextTable phases = phaseTable(runs);
    const bool addsToSummary = phases.rows.size() > 1 || isOneOff(runs, "");
    for (const TextTable& table :
         {addsToSummary ? phases : TextTable(), groupTable(runs), sizeTable(runs)}) {
        if (!table.rows.empty()) {
            std::ranges::move(narrowed(table, runs.size() > 1 || runs.front().isSweep() ? 4 : 12),
                              std::back_inserter(tables));
        }
    }
    for (const TextTable& table : {conditionTable(runs), recoveryTable(runs)}) {
        if (!table.rows.empty()) {
            tables.push_back(table);
        }
    }
    if (runs.size() == 1 && !runs.front().summary.published.source.empty()) {
        tables.push_back(publishedTable(runs.front()));
    }
    return tables;
}

} // namespace fernbench::results
