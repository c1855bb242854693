// The few transactions that stand for a family, and how the values in each hang together.

#pragma once

#include "harness/inference/log_sample.h"

#include <memory>

namespace fernbench::inference {

/// Fewer values, or transactions, say nothing of what is usual.
constexpr std::size_t fewestTelling = 3;

/// A value that is an earlier one of its transaction, plus a constant.
struct Tie {
    std::size_t root = 0; ///< A position that has no tie itself.
    double offset = 0;
};

/// A slot of one of a transaction's statements.
struct Position {
    const StatementForm* form = nullptr;
    const Slot* slot = nullptr;
    std::size_t firstOfStatement = 0; ///< The position of its statement's first slot.
    /// What the log had here, all of one kind. Positions that are alike share them. There may be
    /// none.
    std::shared_ptr<const Observations> values;
    /// If it ends a range, how far that reached.
    std::shared_ptr<const std::vector<double>> widths;
    bool isConstant = false;
    std::optional<Tie> tie;

    ValueKind kind() const { return values->empty() ? ValueKind::Unknown : values->front()->kind; }
};

/// The keys that a statement's `RowMatch` asked for, each as one value.
struct AskedRows {
    const RowMatch* match = nullptr;
    std::size_t firstOfStatement = 0;
    std::shared_ptr<const std::vector<Observed>> keys;
};

struct Variant {
    std::vector<const StatementForm*> forms;
    bool rollsBack = false;
    double transactions = 0; ///< Of the log, that it stands for.
    std::vector<Position> positions;
    std::vector<AskedRows> askedRows;
};

/// Its sequences of statements, if there are at most `most`. Otherwise so many, evenly from the
/// shortest to the longest, as where loops and lists vary in length. They point into the family.
std::vector<Variant> variantsOf(const Family& family, std::size_t most);

} // namespace fernbench::inference
