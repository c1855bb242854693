// Fills empty trees from entries in any order: it sorts them in chunks, spills those to the data
// file, merges them into full leaves, and builds the nodes above.
#pragma once

#include "engine/ft/draft.h"

namespace fernbench::ft {

struct LoadOptions {
    /// Those that sort, merge and compress, the caller's included. From 1 to 64.
    unsigned threads = 2;
    /// The message for a key that is given twice. Any of the threads may call it.
    std::function<std::string(TreeId, Bytes key)> describeDuplicate;
};

/// It takes up to half of the store's memory budget, and logs nothing. Destroying it, or a crash,
/// leaves the trees empty. After an error it keeps failing. One thread at a time may use it.
class Loader {
public:
    static Result<Loader> open(Store& store, const std::vector<TreeId>& trees,
                               LoadOptions options = {});
    Loader(Loader&&) noexcept;
    ~Loader();

    /// A repeated key fails a later call, or `finish`, with `DuplicateKey`.
    Status put(TreeId tree, Bytes key, Bytes value);
    /// The trees show their entries once the draft is submitted.
    Result<Draft> finish(const Progress& progress = {}) &&;

private:
    class Work;
    explicit Loader(std::unique_ptr<Work> work);

    std::unique_ptr<Work> work_;
};

} // namespace fernbench::ft
