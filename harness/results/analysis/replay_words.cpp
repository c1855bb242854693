#include "harness/results/analysis/replay_words.h"

#include "harness/results/analysis/verdicts.h"

#include <algorithm>

namespace fernbench::results {

bool playsLog(std::span<const Run> runs, std::string_view phase) {
    return !runs.empty() && isMainPhase(runs, phase) &&
           std::ranges::all_of(runs, [](const Run& run) { return run.summary.replay.has_value(); });
}

std::string inWordsOf(std::span<const Run> runs, std::string_view phase, std::string_view label) {
    using Change = std::pair<std::string_view, std::string_view>;
    std::string text(label);
    for (const auto& [usual, own] :
         {Change("Rows", "Statements"), Change("rows a second", "statements a second"),
          Change("transaction", "statement")}) {
        if (const std::size_t at = text.find(usual);
            at != std::string::npos && playsLog(runs, phase)) {
            text.replace(at, usual.size(), own);
        }
    }
    return text;
}

} // namespace fernbench::results
