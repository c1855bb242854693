// Decides which values of a transaction must be new, so that its INSERTs meet no duplicate.

#pragma once

#include "harness/inference/value_drawer.h"

namespace fernbench::inference {

/// The keys of its maps are positions without a tie, and the values are the positions that store
/// them.
struct NewKeys {
    /// The variant's, less those that would let two transactions make the same key.
    std::vector<std::optional<Tie>> ties;
    std::map<std::size_t, std::size_t> alwaysNew;
    /// An upsert's, which are new as often as in the log.
    std::map<std::size_t, std::size_t> sometimesNew;
    /// One that is an earlier position's value and 1, as the items of one new order must differ.
    std::map<std::size_t, std::size_t> successors;

    /// The first position that has the same value.
    std::size_t originOf(std::size_t position) const {
        return ties[position] && ties[position]->offset == 0 ? ties[position]->root : position;
    }
};

NewKeys findNewKeys(const Variant& variant, const DataModel& model, const ValueDrawer& drawer);

} // namespace fernbench::inference
