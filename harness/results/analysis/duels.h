// Sentences that set one target against another. The first target meets each of the others. If it
// is embedded and its twin ran too, that meets the other servers, which is like for like.
#pragma once

#include "harness/results/analysis/outcomes.h"

namespace fernbench::results {

/// The end of a sentence.
constexpr auto withinSpread = ", which is within the spread of the repeats";

bool wereKilledEarly(const Variant& variant, std::string_view phase);

/// Of one variant for each target. `isOfAll` is false if some variants were passed over, and may
/// have been faster.
std::vector<std::string> duels(const std::vector<Variant>& fastest, std::string_view phase,
                               bool isOfAll);
/// At each offered rate, between the targets' steadiest variants.
std::vector<std::string> pacedDuels(const std::vector<Variant>& variants, std::string_view phase);

} // namespace fernbench::results
