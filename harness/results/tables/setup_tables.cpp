#include "harness/results/tables/setup_tables.h"

#include "engine/base/text.h"
#include "harness/results/analysis/entries.h"

#include <algorithm>

namespace fernbench::results {

namespace {

using ValuesByName = std::map<std::string, std::vector<std::string>>;

template <typename Values>
ValuesByName valuesOf(std::span<const Run> runs, const Values& valuesIn) {
    ValuesByName all;
    for (const Entry& entry : entriesOf(runs)) {
        for (const auto& [name, value] : valuesIn(entry)) {
            addOnce(all[name], value);
        }
    }
    return all;
}

TextTable tableOfValues(std::string title, const ValuesByName& all) {
    TextTable table{.title = std::move(title), .heads = {"Name", "Value"}, .wordColumns = 2};
    for (const bool differing : {true, false}) {
        for (const auto& [name, values] : all) {
            if ((values.size() > 1) == differing) {
                table.rows.push_back({name, join(values, ", ") + (differing ? "  (differs)" : "")});
            }
        }
    }
    return table;
}

} // namespace

TextTable settingTable(std::span<const Run> runs) {
    return tableOfValues("Settings", valuesOf(runs, setupOf));
}

TextTable serverTable(std::span<const Run> runs) {
    return tableOfValues("Server variables, as read back", valuesOf(runs, [](const Entry& entry) {
                             return entry.trial->summary.serverVariables;
                         }));
}

std::vector<std::string> differences(std::span<const Run> runs) {
    std::vector<std::string> lines;
    for (const auto& [name, values] : valuesOf(runs, setupOf)) {
        if (values.size() > 1) {
            lines.push_back(name + ": " + join(values, ", "));
        }
    }
    return lines;
}

TextTable markTable(std::span<const Run> runs) {
    TextTable table{
        .title = "Changes and notes", .heads = {"", "What", "Phase", "At"}, .wordColumns = 3};
    for (const Entry& entry : entriesOf(runs)) {
        const std::vector<PhaseSummary>& phases = entry.trial->summary.phases;
        std::vector<Mark> marks = entry.trial->pins;
        std::ranges::copy_if(
            entry.trial->summary.marks, std::back_inserter(marks), [](const Mark& mark) {
                return mark.kind <= Mark::Kind::RefusedChange || mark.kind >= Mark::Kind::Fault;
            });
        std::ranges::sort(marks, {}, &Mark::seconds);
        for (const Mark& mark : marks) {
            const auto phase =
                std::find_if(phases.rbegin(), phases.rend(),
                             [&](const PhaseSummary& one) { return one.start <= mark.seconds; });
            if (phase != phases.rend()) {
                table.rows.push_back(
                    {entry.label, mark.text, phase->name,
                     formatElapsed(mark.seconds - phase->start, 0.1, phase->seconds >= 600)});
            }
        }
    }
    return table;
}

} // namespace fernbench::results
