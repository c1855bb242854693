// Writes to any number of trees that are committed together or not at all.
#pragma once

#include "engine/base/result.h"
#include "engine/ft/message.h"
#include "engine/ft/upsert.h"

#include <unordered_map>
#include <vector>

namespace fernbench::ft {

/// Chosen by the caller, below `treeLimit`.
enum class TreeId : std::uint32_t {};

constexpr std::uint32_t treeLimit = 4096;
constexpr std::size_t keyLimitBytes = 32 * kibibyte;
constexpr std::size_t valueLimitBytes = 64 * mebibyte;
constexpr std::size_t batchLimitBytes = gibibyte;

/// Hints on what a tree will hold. They change its size and speed, never its answers.
struct TreeLayout {
    /// How many leading bytes of each value are fixed-width fields.
    std::uint32_t fixedValueBytes = 0;
    /// Whether buffers get Bloom filters. A tree that is only scanned needs none.
    bool pointReads = true;
};

void appendLayout(std::string& out, TreeLayout layout);
TreeLayout readLayout(ByteReader& in);

/// Later writes to a key act after earlier ones. One thread at a time may use a batch.
class WriteBatch {
public:
    /// One tree's part of the batch.
    struct Section {
        TreeId tree{};
        std::optional<TreeLayout> created;
        std::size_t count = 0;
        std::string encoded;

        /// In the order written. The views last until the batch next changes.
        std::vector<Message> messages() const;
    };

    void createTree(TreeId tree, TreeLayout layout = {});
    void put(TreeId tree, Bytes key, Bytes value) { add(tree, {key, value, MessageKind::Put}); }
    void erase(TreeId tree, Bytes key) { add(tree, {key, {}, MessageKind::Delete}); }
    void upsert(TreeId tree, Bytes key, const Upsert& upsert) {
        add(tree, {key, upsert.encoded(), MessageKind::Upsert});
    }

    bool empty() const { return sections_.empty(); }
    const std::vector<Section>& sections() const { return sections_; }

    /// Adds this batch's messages for a key to a fold, so that a writer can read its own writes.
    void foldInto(MessageFold& fold, TreeId tree, Bytes key);

    /// Appends the batch as the log holds it. Fails if a key, a value or the whole is too long.
    Status encode(std::string& out) const;
    static Result<WriteBatch> decode(Bytes bytes);

private:
    /// Offsets of a section's messages by their key's hash. It is filled only when a key is looked
    /// up, so that blind writes do not pay for it.
    struct Lookup {
        std::size_t coveredBytes = 0;
        std::unordered_multimap<std::uint64_t, std::size_t> offsets;
    };

    Section& section(TreeId tree);
    void add(TreeId tree, const Message& message);

    std::vector<Section> sections_;
    std::unordered_map<TreeId, Lookup> lookups_;
    std::size_t longestKey_ = 0;
    std::size_t longestValue_ = 0;
};

} // namespace fernbench::ft
