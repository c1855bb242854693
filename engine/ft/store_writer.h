// Writes a new store straight from its entries, with no log: full leaves and empty buffers.
#pragma once

#include "engine/base/progress.h"
#include "engine/ft/options.h"
#include "engine/ft/write_batch.h"

#include <optional>

namespace fernbench::ft {

/// The folder holds no store until `finish` has succeeded. It works on the caller's thread, in
/// about half of the options' memory. One thread at a time may use it.
class StoreWriter {
public:
    struct NewTree {
        TreeId id{};
        TreeLayout layout;
    };
    struct Duplicate {
        TreeId tree{};
        std::string key;
    };
    /// Entries may come in any order. Those that come sorted are written only once.
    using Put = std::function<Status(TreeId tree, Bytes key, Bytes value)>;
    using Fill = std::function<Status(const Put&)>;

    /// The folder must be new or empty.
    static Result<StoreWriter> begin(const std::string& folder, const Options& options);
    StoreWriter(StoreWriter&&) noexcept;
    /// Empties the folder, unless the store was finished.
    ~StoreWriter();

    /// Makes the trees from what `fill` puts. `merging` follows the work that is left after that.
    /// A repeated key fails it with `DuplicateKey`; the same trees can then be added again.
    Status add(const std::vector<NewTree>& trees, const Fill& fill, const Progress& merging = {});
    /// What the last `add` has failed on, if that was a repeated key.
    const std::optional<Duplicate>& duplicate() const;

    /// Makes the store durable, and gives the bytes that it takes on disk.
    Result<std::uint64_t> finish() &&;

private:
    class Work;
    explicit StoreWriter(std::unique_ptr<Work> work);

    std::unique_ptr<Work> work_;
};

} // namespace fernbench::ft
