// Random commits on a simulated store, beside a model of what it should hold.
#pragma once

#include "tests/support/simulation.h"

namespace fernbench::test {

/// The seed also chooses the store's options. The first commit makes the trees.
class Scenario {
public:
    static constexpr std::uint32_t treeCount = 3;
    using Model = std::array<Contents, treeCount>;

    explicit Scenario(std::uint64_t seed);

    unsigned pick(std::size_t below) { return static_cast<unsigned>(random() % below); }
    std::string key();
    ft::KeyRange range();
    /// Adds random writes to a batch and to a model.
    ft::WriteBatch write(Model& to);

    /// A batch, or now and then a draft. Each also adds one to a counter, by an upsert.
    Status commit();
    /// Some time and some steps of the background work; now and then a checkpoint or `optimize`.
    void background();
    Status checkpoint();

    Result<Model> stored() const;
    /// After an opening: fails unless the store is sound and holds a prefix of the commits, with
    /// all that were durable, or with all that were acknowledged if the power stayed on. The model
    /// then goes on from there.
    Status checkRecovery(bool powerWasLost);

    std::mt19937_64 random;
    Simulation sim;
    Model model;
    unsigned deleteShare = 2; ///< In tenths.
    /// Whether each power loss leaves a store of format 1, which the next opening must migrate.
    bool migrates = false;
    /// Whether half of the keys are about as long as what a run keeps of its bounds, or longer.
    bool hasLongKeys = false;

private:
    std::string shortKey();
    Status commitDraft(const ft::WriteBatch& first);

    unsigned rising_ = 0;
    /// Of the model, after each number of commits.
    std::vector<std::uint64_t> digests_;
    std::uint64_t acknowledged_ = 0;
    std::uint64_t durable_ = 0;
};

/// One store's life of power losses, kills and single faults, some of them during recovery. Returns
/// how often the power was lost.
Result<int> surviveCrashes(Scenario& run);

} // namespace fernbench::test
