// A profile's conditions, as each trial left them.
#include "harness/results/analysis/evidence.h"
#include "harness/results/tables/operation_tables.h"

#include <algorithm>
#include <array>
#include <map>

namespace fernbench::results {

TextTable conditionTable(std::span<const Run> runs) {
    constexpr std::array words{"held", "broken", "not checked"};
    TextTable table{.title = "Conditions at the end",
                    .heads = {"Condition", "Outcome", "On"},
                    .wordColumns = 3};
    std::vector<std::string> names;
    std::map<std::string, std::map<std::string, std::vector<std::string>>> trials;
    for (const Entry& entry : entriesOf(runs)) {
        for (const ConditionResult& one : entry.trial->summary.conditions) {
            if (!trials.contains(one.name)) {
                names.push_back(one.name);
            }
            const std::size_t outcome =
                std::min(static_cast<std::size_t>(one.outcome), words.size() - 1);
            trials[one.name][words[outcome] + (one.detail.empty() ? "" : ": " + one.detail)]
                .push_back(entry.label);
        }
    }
    for (const std::string& name : names) {
        for (const auto& [outcome, labels] : trials[name]) {
            table.rows.push_back({name, outcome, someOf(labels)});
        }
    }
    return table;
}

} // namespace fernbench::results
