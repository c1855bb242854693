// Writes to any number of trees that are committed together or not at all.
#pragma once

#include "engine/base/result.h"
#include "engine/ft/key_range.h"
#include "engine/ft/message.h"
#include "engine/ft/upsert.h"

#include <functional>
#include <map>
#include <unordered_map>
#include <vector>

namespace fernbench::ft {

/// Chosen by the caller, below `treeLimit`.
enum class TreeId : std::uint64_t {};

constexpr std::uint64_t treeLimit = std::uint64_t{1} << 63;
constexpr std::size_t keyLimitBytes = 32 * kibibyte;
constexpr std::size_t valueLimitBytes = 64 * mebibyte;
constexpr std::size_t batchLimitBytes = gibibyte;

/// Hints on what a tree will hold. They change its size and speed, never its answers.
struct TreeLayout {
    /// How many leading bytes of each value are fixed-width fields.
    std::uint32_t fixedValueBytes = 0;
    /// Whether its runs get Bloom filters. A tree that is only scanned needs none.
    bool pointReads = true;
};

void appendLayout(std::string& out, TreeLayout layout);
TreeLayout readLayout(ByteReader& in);

/// Later writes to a key act after earlier ones. One thread at a time may use a batch.
class WriteBatch {
public:
    /// What becomes of a tree as a whole.
    enum class Fate : std::uint8_t { Kept, Created, Dropped, ReplacedByDraft };

    /// One tree's part of the batch.
    struct Section {
        TreeId tree{};
        Fate fate = Fate::Kept;
        TreeLayout layout; ///< Of a tree that is created.
        KeyRanges erased;  ///< These act before the messages.
        std::size_t count = 0;
        std::string encoded;

        /// The first message is at offset zero. The views last until the batch next changes.
        Message messageAt(std::size_t offset) const {
            const char* at = encoded.data() + offset;
            const auto sized = [&at] {
                std::size_t size = 0;
                int shift = 0;
                for (; (*at & 0x80) != 0; shift += 7) {
                    size |= static_cast<std::size_t>(*at++ & 0x7f) << shift;
                }
                size |= static_cast<std::size_t>(*at++) << shift;
                return Bytes(std::exchange(at, at + size), size);
            };
            const auto kind = static_cast<MessageKind>(*at++);
            return {sized(), sized(), kind};
        }
        std::size_t offsetAfter(const Message& message) const {
            return message.value.data() + message.value.size() - encoded.data();
        }
    };

    /// How far a batch had got: the bytes of each of its sections. The default is its start.
    /// `eraseRange` makes void all but that one.
    using Position = std::vector<std::size_t>;

    void createTree(TreeId tree, TreeLayout layout = {});
    /// The batch must do nothing else to that tree. Older snapshots can still read it.
    void dropTree(TreeId tree) { setFate(tree, Fate::Dropped); }

    void put(TreeId tree, Bytes key, Bytes value) { add(tree, {key, value, MessageKind::Put}); }
    void erase(TreeId tree, Bytes key) { add(tree, {key, {}, MessageKind::Delete}); }
    void upsert(TreeId tree, Bytes key, const Upsert& upsert) {
        add(tree, {key, upsert.encoded(), MessageKind::Upsert});
    }
    /// One message, however many keys it removes. The background work then frees their space.
    void eraseRange(TreeId tree, const KeyRange& range);

    /// Adds the puts, deletes and upserts of another batch, and nothing else of it.
    void appendMessages(const WriteBatch& later);

    bool empty() const { return sections_.empty(); }
    const std::vector<Section>& sections() const { return sections_; }
    /// Roughly what it takes to hold the batch and to sort it.
    std::uint64_t memoryBytes() const { return memoryBytes_; }

    /// Null if the batch does nothing to the tree.
    const Section* find(TreeId tree) const;

    Position position() const;
    /// Takes back all that came after a position.
    void rewind(const Position& position);
    /// What came between two positions.
    WriteBatch between(const Position& from, const Position& to) const;

    /// Adds this batch's messages for a key to a fold, so that a writer can read its own writes.
    /// Asking again costs no more as the key's upserts pile up.
    void foldInto(MessageFold& fold, TreeId tree, Bytes key);

    /// Fails if a key, a value or the whole is too long, or if the batch contradicts itself.
    Status validate() const;
    /// Appends the batch, without the messages of the sections that `leavesOut` picks by their
    /// position.
    void encode(std::string& out, const std::function<bool(std::size_t)>& leavesOut = {}) const;
    static Result<WriteBatch> decode(Bytes bytes);

private:
    friend class Draft;

    /// Offsets of a section's messages by their key's hash. It is filled only when a key is looked
    /// up, so that blind writes do not pay for it.
    struct Lookup {
        /// Links are numbered from one.
        struct Link {
            std::size_t offset = 0;
            std::uint32_t hash = 0;
            std::uint32_t older = 0;
        };

        std::uint32_t& newest(std::uint32_t hash) { return buckets[hash & (buckets.size() - 1)]; }
        void cover(const Section& section);
        void rewind(std::size_t bytes);
        void foldInto(MessageFold& fold, const Section& section, Bytes key);

        std::size_t coveredBytes = 0;
        std::vector<Link> links;
        std::vector<std::uint32_t> buckets;
        /// For some links, the fold of their message and of the key's older ones.
        std::map<std::uint32_t, MessageFold> folds;
    };

    /// The number of sections, if the tree has none.
    std::size_t placeOf(TreeId tree) const;
    Section& section(TreeId tree);
    void setFate(TreeId tree, Fate fate);
    void add(TreeId tree, const Message& message);

    std::vector<Section> sections_;
    /// The places of the sections beyond the first few, which are quicker to search.
    std::map<TreeId, std::size_t> latePlaces_;
    std::vector<Lookup> lookups_; ///< As `sections_`, but there may be fewer.
    std::uint64_t memoryBytes_ = 0;
    std::size_t longestKey_ = 0;
    std::size_t longestValue_ = 0;
    bool hasTwoFates_ = false;
};

} // namespace fernbench::ft
