#include "engine/ft/storage/block_codec.h"

#include "engine/ft/storage/compression.h"
#include "engine/ft/storage/planes.h"

#include <array>

namespace fernbench::ft {

namespace {

constexpr std::size_t keyPlaneLimit = 32;
// Constant planes take no room, so without these a few bytes could ask for any amount of memory.
constexpr std::uint64_t messageLimit = 1 << 26;
constexpr std::uint64_t planeLimitBytes = 64 * mebibyte;

/// Whether what follows the fixed-width fields is short and mostly the same in each place, as in
/// `INV-000123`. Then it is one more such field.
bool hasCodeAfter(const Strings& values, std::size_t count, std::size_t fixedBytes) {
    if (values.offsets != nullptr || values.width <= fixedBytes ||
        values.width > fixedBytes + keyPlaneLimit) {
        return false;
    }
    std::size_t steady = 0;
    for (std::size_t place = fixedBytes; place < values.width; ++place) {
        const auto agrees = [&](std::size_t eighth) {
            return values[eighth * (count - 1) / 8][place] == values[0][place];
        };
        steady += std::ranges::all_of(std::array{1, 2, 3, 4, 5, 6, 7, 8}, agrees) ? 1 : 0;
    }
    return 2 * steady >= values.width - fixedBytes;
}

struct Streams {
    std::string plain;
    std::string bare;
};

/// Whether neighbours begin alike for longer than planes would reach.
bool shareLongStarts(const Strings& keys, std::size_t count) {
    constexpr std::size_t samples = 8;
    std::size_t shared = 0;
    for (std::size_t sample = 0; count > 1 && sample < samples; ++sample) {
        const std::size_t i = sample * (count - 1) / samples;
        shared += sharedBytes(keys[i].substr(0, 4 * keyPlaneLimit), keys[i + 1]);
    }
    return shared > samples * keyPlaneLimit && keys.start(count) <= planeLimitBytes;
}

/// Gives the length of the shortest.
std::size_t appendLengths(std::string& out, const Strings& strings, std::size_t count) {
    std::size_t shortest = strings[0].size();
    appendVarint(out, strings.offsets != nullptr ? 0 : strings.width + 1);
    for (std::size_t i = 0; strings.offsets != nullptr && i < count; ++i) {
        appendVarint(out, strings[i].size());
        shortest = std::min(shortest, strings[i].size());
    }
    return shortest;
}

void appendWithSharedStarts(std::string& out, const Strings& strings, std::size_t count) {
    appendLengths(out, strings, count);
    appendVarint(out, 1);
    appendFixed(out, Plane::Form::Shared);
    thread_local std::string tails;
    tails.clear();
    for (std::size_t i = 0; i < count; ++i) {
        const std::size_t shared = i == 0 ? 0 : sharedBytes(strings[i - 1], strings[i]);
        appendVarint(out, shared);
        tails.append(strings[i].substr(shared));
    }
    out.append(tails);
}

void appendStrings(Streams& out, const Strings& strings, std::size_t count, std::size_t planeLimit,
                   PlaneUse purpose) {
    const std::size_t planeCount =
        std::min({planeLimit, appendLengths(out.plain, strings, count), planeLimitBytes / count});
    appendVarint(out.plain, planeCount);
    splitIntoPlanes(strings, count, planeCount, purpose, [&](const Plane& plane) {
        appendFixed(out.plain, plane.form);
        (plane.form == Plane::Form::Bare ? out.bare : out.plain).append(plane.bytes);
    });
    if (planeCount == 0) {
        out.plain.append(strings.data, strings.start(count));
        return;
    }
    std::size_t at = out.plain.size();
    out.plain.resize(at + strings.start(count) - planeCount * count);
    for (std::size_t i = 0; at != out.plain.size(); ++i) {
        const Bytes tail = strings[i].substr(planeCount);
        copyShort(&out.plain[std::exchange(at, at + tail.size())], tail);
    }
}

void pack(std::string& out, const Block& block, std::size_t keyPlanes, std::size_t valuePlanes,
          PlaneUse purpose, Compression compression, Favour favour = Favour::Size) {
    thread_local Streams streams;
    streams.plain.clear();
    streams.bare.clear();
    appendVarint(streams.plain, block.size());
    const auto* kinds = reinterpret_cast<const char*>(block.kinds());
    appendSized(streams.plain, Bytes(kinds, kinds != nullptr ? block.size() : 0));
    if (purpose != PlaneUse::Storing && shareLongStarts(block.keys(), block.size())) {
        appendWithSharedStarts(streams.plain, block.keys(), block.size());
    } else {
        appendStrings(streams, block.keys(), block.size(), keyPlanes, purpose);
    }
    appendStrings(streams, block.values(), block.size(), valuePlanes, purpose);
    appendSized(out, streams.bare);
    const bool mayRecode = favour == Favour::Reading && purpose == PlaneUse::QuickCodec;
    (mayRecode ? appendQuickToRead : appendCompressed)(out, streams.plain, compression);
}

/// A cached block is mostly cold, and zstd reads it backward in four places, which the processor
/// does not foresee.
[[gnu::always_inline]] inline void fetchAhead(Bytes packed) {
    constexpr std::size_t lineBytes = 64;
    for (std::size_t at = 0; at < packed.size(); at += lineBytes) {
        __builtin_prefetch(&packed[at]);
    }
}

/// The keys or the values of a packed block. It is reused from one block to the next.
class PackedStrings {
public:
    /// False if they are malformed.
    bool read(ByteReader& plain, ByteReader& bare, std::size_t count) {
        count_ = count;
        lengths_ = {};
        std::uint64_t shortest = UINT32_MAX;
        std::uint64_t total = 0;
        if (const std::uint64_t tag = plain.varint(); tag != 0) {
            shortest = lengths_.width = static_cast<std::uint32_t>(tag - 1);
            total = shortest * count;
        } else if (count <= plain.rest().size()) {
            offsets_.resize(count + 1);
            for (std::size_t i = 0; i < count; ++i) {
                const std::uint64_t length = static_cast<std::uint32_t>(plain.varint());
                shortest = std::min(shortest, length);
                total += length;
                offsets_[i + 1] = static_cast<std::uint32_t>(total);
            }
            lengths_.offsets = offsets_.data();
        } else {
            return false;
        }
        const std::uint64_t planeCount = plain.varint();
        shared_.clear();
        if (planeCount == 1 && plain.rest().starts_with(static_cast<char>(Plane::Form::Shared))) {
            return readSharedStarts(plain, total);
        }
        if (planeCount > shortest || planeCount > plain.rest().size() ||
            planeCount * count > planeLimitBytes) {
            return false;
        }
        planes_.resize(planeCount);
        for (Plane& plane : planes_) {
            plane.form = plain.fixed<Plane::Form>();
            if (plane.form > Plane::Form::Bare) {
                return false;
            }
            plane.bytes = (plane.form == Plane::Form::Bare ? bare : plain)
                              .take(plane.form == Plane::Form::Constant ? 1 : count);
        }
        tails_ = plain.take(total - planeCount * count);
        return plain.ok() && bare.ok();
    }

    const Strings& lengths() const { return lengths_; }

    void writeTo(char* data) const {
        if (!shared_.empty()) {
            writeSharedStartsTo(data);
            return;
        }
        if (planes_.empty()) {
            tails_.copy(data, tails_.size());
            return;
        }
        joinPlanes(data, lengths_, count_, planes_);
        const Strings lengths = lengths_;
        const std::size_t planeCount = planes_.size();
        Bytes rest = tails_;
        for (std::size_t i = 0; !rest.empty(); ++i) {
            const std::size_t start = lengths.start(i) + planeCount;
            const std::size_t size = lengths.start(i + 1) - start;
            copyShort(data + start, {rest.data(), size});
            rest.remove_prefix(size);
        }
    }

private:
    bool readSharedStarts(ByteReader& plain, std::uint64_t total) {
        plain.fixed<Plane::Form>();
        if (total > planeLimitBytes || count_ > plain.rest().size()) {
            return false;
        }
        shared_.resize(count_);
        std::size_t before = 0;
        for (std::size_t i = 0; i < count_; ++i) {
            const std::uint64_t shared = plain.varint();
            const std::size_t length = lengths_.start(i + 1) - lengths_.start(i);
            if (shared > std::min(std::exchange(before, length), length)) {
                return false;
            }
            shared_[i] = static_cast<std::uint32_t>(shared);
            total -= shared;
        }
        tails_ = plain.take(total);
        return plain.ok();
    }

    void writeSharedStartsTo(char* data) const {
        const Strings lengths = lengths_;
        const char* tail = tails_.data();
        const char* before = data;
        for (std::size_t i = 0; i < shared_.size(); ++i) {
            char* string = data + lengths.start(i);
            const std::size_t shared = shared_[i];
            const std::size_t size = lengths.start(i + 1) - lengths.start(i) - shared;
            copyShort(string, {std::exchange(before, string), shared});
            copyShort(string + shared, {std::exchange(tail, tail + size), size});
        }
    }

    std::size_t count_ = 0;
    Strings lengths_;
    std::vector<std::uint32_t> offsets_;
    std::vector<Plane> planes_;
    std::vector<std::uint32_t> shared_;
    Bytes tails_;
};

} // namespace

void appendPacked(std::string& out, const Block& block, std::size_t fixedValueBytes,
                  Compression compression, Favour favour) {
    if (compression.codec == Codec::None) {
        pack(out, block, 0, 0, PlaneUse::Storing, compression);
        return;
    }
    // Upserts of one length are nearly all fixed-width fields, whatever the tree's rows hold.
    const bool likeUpserts = block.kinds() != nullptr && block.values().offsets == nullptr;
    const bool hasMoreFields =
        likeUpserts || hasCodeAfter(block.values(), block.size(), fixedValueBytes);
    pack(out, block, keyPlaneLimit, fixedValueBytes + (hasMoreFields ? keyPlaneLimit : 0),
         isQuick(compression) ? PlaneUse::QuickCodec : PlaneUse::ThoroughCodec, compression,
         favour);
}

void appendLightlyPacked(std::string& out, const Block& block) {
    pack(out, block, keyPlaneLimit, 2 * keyPlaneLimit, PlaneUse::Storing, {Codec::None});
}

Result<BlockPtr> unpack(Bytes packed) {
    thread_local std::string plainScratch;
    thread_local PackedStrings keys;
    thread_local PackedStrings values;
    fetchAhead(packed.substr(0, 16 * kibibyte));
    ByteReader frame(packed);
    ByteReader bare(frame.sized());
    ByteReader in(FB_TRY(decompress(frame.rest(), plainScratch)));
    const std::uint64_t count = in.varint();
    const Bytes kinds = in.sized();
    const auto isKind = [](char kind) {
        return static_cast<MessageKind>(kind) <= MessageKind::Upsert;
    };
    if (count == 0 || count > messageLimit || (!kinds.empty() && kinds.size() != count) ||
        !std::ranges::all_of(kinds, isKind) || !keys.read(in, bare, count) ||
        !values.read(in, bare, count) || !in.atEnd() || !bare.atEnd()) {
        return fail(ErrorCode::Damaged, "a block is malformed");
    }
    return std::make_shared<const Block>(
        count, keys.lengths(), values.lengths(),
        kinds.empty() ? nullptr : reinterpret_cast<const MessageKind*>(kinds.data()),
        [](char* keyData, char* valueData) {
            keys.writeTo(keyData);
            values.writeTo(valueData);
        });
}

} // namespace fernbench::ft
