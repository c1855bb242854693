// Finds the generator that draws numbers as a sample has them.

#pragma once

#include "harness/inference/formula.h"
#include "harness/inference/observed.h"

namespace fernbench::inference {

/// `places` are whole numbers below the extent's count, and there is at least one. The generator
/// adds `first` to them. As the extent grows, each stretch of it keeps its share of the draws.
std::string drawLike(std::vector<double> places, const Extent& extent, Int128 first = 0);

/// The same, but places that rise evenly with their `turns` go on doing so with `row`.
std::string drawInTurn(const std::vector<double>& places, const std::vector<double>& turns,
                       const Extent& extent, Int128 first = 0);

/// For numbers that stand for no row, such as amounts. Long ones are blurred.
std::string drawNumbersLike(std::vector<double> numbers, unsigned decimals = 0);

/// How much the places rise in a turn, if they lie close to a rising line.
std::optional<double> slopeOf(const std::vector<double>& places, const std::vector<double>& turns);

/// How far the shares of a sample of this size may be off by chance, once in a hundred times.
double chanceDeviation(std::size_t size);

} // namespace fernbench::inference
