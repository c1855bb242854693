#include "harness/workload/phase_counts.h"

#include "engine/base/text.h"
#include "harness/workload/generators/row_maker.h"

#include <cmath>

namespace fernbench::workload {

Result<std::uint64_t> countOf(const GeneratorText& formula, const Profile& profile) {
    const auto resolve = [&](const std::string& word) -> Result<Expression> {
        std::vector<std::string> known;
        for (const auto& [name, value] : profile.parameters) {
            if (name == word) {
                return expressionOfParameter(value);
            }
            known.push_back(name);
        }
        if (parseCount(word)) { // Such as 100K.
            return expressionOfParameter(word);
        }
        return invalid("there is no parameter '{}'; {}", word, suggestion(word, known));
    };
    const Expression expression =
        FB_TRY(within(formula.place, compileExpression(formula.text, resolve)));
    Draw draw;
    const double count = std::round(FB_TRY(within(formula.place, asReal(expression)))(draw));
    if (draw.error != nullptr || !(count >= 1 && count <= 1e15)) {
        return invalid("{}: '{}' must come to a count from 1 to 10^15", formula.place,
                       excerpt(formula.text));
    }
    return static_cast<std::uint64_t>(count);
}

Status settleCounts(Profile& profile) {
    for (Phase& phase : profile.phases) {
        if (phase.countFormula) {
            (phase.rows ? phase.rows : phase.times) = FB_TRY(countOf(*phase.countFormula, profile));
        }
    }
    return {};
}

} // namespace fernbench::workload
