// Reads what is left of a damaged store, and changes none of its files.
#pragma once

#include "engine/base/progress.h"
#include "engine/ft/options.h"
#include "engine/ft/snapshot.h"

#include <optional>

namespace fernbench::ft {

struct SalvageOptions {
    /// The memory and the file system, and the sizes and compression of a copy.
    Options store;
    /// An entry is doubtful if it can be read, but a damaged part may have changed or deleted it.
    bool keepsDoubtful = false;
};

/// Entries may be missing between two that were saved. Others between the two may be saved too.
struct LostKeys {
    std::optional<std::string> after;  ///< Empty if the range begins with the tree.
    std::optional<std::string> before; ///< Empty if it ends with the tree.
    std::string cause;
};

struct SalvagedTree {
    TreeId tree{};
    std::uint64_t entries = 0;  ///< Those that were saved.
    std::uint64_t doubtful = 0; ///< Saved or not. They all lie in the lost ranges.
    std::vector<LostKeys> lost; ///< In order.
};

/// What is wrong with the log, in sentences.
struct LogDamage {
    /// Commits that are missing. The keys that they wrote are unknown, so any entry may be wrong.
    std::vector<std::string> losses;
    /// What a crash leaves too.
    std::vector<std::string> notes;
};

/// It keeps writers out of the store. One thread at a time may use it.
class DamagedStore {
public:
    using Visit = std::function<Status(Bytes key, Bytes value)>;

    /// Applies every commit of the log that can be read, also after a gap. They stay in memory.
    /// `progress` gets the share of the log.
    static Result<DamagedStore> open(const std::string& directory,
                                     const SalvageOptions& options = {},
                                     const Progress& progress = {});
    DamagedStore(DamagedStore&&) noexcept;
    ~DamagedStore();

    const LogDamage& logDamage() const;
    /// Its reads fail where they meet damage. It must end before this does.
    Snapshot snapshot() const;

    /// Visits the entries that can be saved, in order, and goes on past damage. An entry for which
    /// `visit` fails with `Damaged` counts as lost.
    Result<SalvagedTree> read(TreeId tree, const Visit& visit, const Progress& progress = {}) const;
    /// Saves those of every tree as a new store, with the promises of `backup`.
    Result<std::vector<SalvagedTree>> salvage(const std::string& folder,
                                              const Progress& progress = {}) const;

private:
    struct Parts;
    explicit DamagedStore(std::unique_ptr<Parts> parts);

    std::unique_ptr<Parts> parts_;
};

} // namespace fernbench::ft
