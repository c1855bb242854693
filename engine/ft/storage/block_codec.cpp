#include "engine/ft/storage/block_codec.h"

#include "engine/ft/storage/compression.h"

#include <algorithm>

namespace fernbench::ft {
namespace {

constexpr std::size_t keyPlaneLimit = 32;
/// Sorted keys mostly share their leading bytes, so these planes hold differences.
constexpr std::size_t keyDeltaPlanes = 8;
constexpr std::uint64_t messageLimit = 1 << 26;

template <typename Start>
void scatter(char* planes, const char* data, std::size_t count, std::size_t planeCount,
             std::size_t deltaPlanes, Start start) {
    for (std::size_t plane = 0; plane < planeCount; ++plane, planes += count) {
        const char keep = plane < deltaPlanes ? char{-1} : char{0};
        char previous = 0;
#pragma GCC unroll 4
        for (std::size_t i = 0; i < count; ++i) {
            const char byte = data[start(i) + plane];
            planes[i] = static_cast<char>(byte - previous);
            previous = static_cast<char>(byte & keep);
        }
    }
}

template <typename Start>
void gather(char* data, const char* planes, std::size_t count, std::size_t planeCount,
            std::size_t deltaPlanes, Start start) {
    for (std::size_t plane = 0; plane < planeCount; ++plane, planes += count) {
        if (plane < deltaPlanes) {
            char sum = 0;
#pragma GCC unroll 4
            for (std::size_t i = 0; i < count; ++i) {
                sum = static_cast<char>(sum + planes[i]);
                data[start(i) + plane] = sum;
            }
        } else {
#pragma GCC unroll 4
            for (std::size_t i = 0; i < count; ++i) {
                data[start(i) + plane] = planes[i];
            }
        }
    }
}

/// Calls `use` with a function from a string's number to its start, free of the test in `Strings`.
template <typename Use>
void withStarts(const Strings& strings, Use use) {
    if (strings.offsets != nullptr) {
        use([offsets = strings.offsets](std::size_t i) { return offsets[i]; });
    } else {
        use([width = strings.width](std::size_t i) { return i * width; });
    }
}

void appendStrings(std::string& out, const Strings& strings, std::size_t count,
                   std::size_t planeLimit, std::size_t deltaPlanes) {
    std::size_t planeCount = std::min(planeLimit, strings[0].size());
    appendVarint(out, strings.offsets != nullptr ? 0 : strings.width + 1);
    for (std::size_t i = 0; strings.offsets != nullptr && i < count; ++i) {
        appendVarint(out, strings[i].size());
        planeCount = std::min(planeCount, strings[i].size());
    }
    appendVarint(out, planeCount);
    const std::size_t planes = out.size();
    out.resize(planes + strings.start(count));
    withStarts(strings, [&](auto start) {
        scatter(out.data() + planes, strings.data, count, planeCount, deltaPlanes, start);
    });
    char* tail = out.data() + planes + planeCount * count;
    for (std::size_t i = 0; tail != out.data() + out.size(); ++i) {
        tail = std::ranges::copy(strings[i].substr(planeCount), tail).out;
    }
}

/// Reused between blocks.
struct StringsScratch {
    std::vector<char> data;
    std::vector<std::uint32_t> offsets;
};

std::optional<Strings> readStrings(ByteReader& in, std::size_t count, std::size_t deltaPlanes,
                                   StringsScratch& scratch) {
    Strings strings;
    std::uint64_t shortest = UINT32_MAX;
    std::uint64_t total = 0;
    if (const std::uint64_t tag = in.varint(); tag != 0) {
        shortest = strings.width = static_cast<std::uint32_t>(tag - 1);
        total = shortest * count;
    } else if (count <= in.rest().size()) {
        scratch.offsets.resize(count + 1);
        for (std::size_t i = 0; i < count; ++i) {
            const std::uint64_t length = static_cast<std::uint32_t>(in.varint());
            shortest = std::min(shortest, length);
            total += length;
            scratch.offsets[i + 1] = static_cast<std::uint32_t>(total);
        }
        strings.offsets = scratch.offsets.data();
    } else {
        return std::nullopt;
    }
    const std::uint64_t planeCount = in.varint();
    const Bytes body = in.take(total);
    if (!in.ok() || planeCount > shortest) {
        return std::nullopt;
    }
    if (planeCount == 0) {
        strings.data = body.data();
        return strings;
    }
    scratch.data.resize(std::max<std::size_t>(scratch.data.size(), total));
    char* data = scratch.data.data();
    strings.data = data;
    withStarts(strings, [&](auto start) {
        gather(data, body.data(), count, planeCount, deltaPlanes, start);
    });
    Bytes tails = body.substr(planeCount * count);
    for (std::size_t i = 0; !tails.empty(); ++i) {
        tails.remove_prefix(
            tails.copy(data + strings.start(i) + planeCount, strings[i].size() - planeCount));
    }
    return strings;
}

} // namespace

void appendPacked(std::string& out, const Block& block, std::size_t fixedValueBytes,
                  Compression compression) {
    thread_local std::string plain;
    plain.clear();
    appendVarint(plain, block.size());
    const auto* kinds = reinterpret_cast<const char*>(block.kinds());
    appendSized(plain, Bytes(kinds, kinds != nullptr ? block.size() : 0));
    appendStrings(plain, block.keys(), block.size(), keyPlaneLimit, keyDeltaPlanes);
    // Upserts of one length are nearly all fixed-width fields, whatever the tree's rows hold.
    const bool likeUpserts = kinds != nullptr && block.values().offsets == nullptr;
    appendStrings(plain, block.values(), block.size(),
                  likeUpserts ? fixedValueBytes + keyPlaneLimit : fixedValueBytes, 0);
    appendCompressed(out, plain, compression);
}

Result<BlockPtr> unpack(Bytes packed) {
    thread_local std::string plainScratch;
    thread_local StringsScratch keyScratch;
    thread_local StringsScratch valueScratch;

    ByteReader in(FB_TRY(decompress(packed, plainScratch)));
    const std::uint64_t count = in.varint();
    const Bytes kinds = in.sized();
    const auto isKind = [](char kind) {
        return static_cast<MessageKind>(kind) <= MessageKind::Upsert;
    };
    if (count > 0 && count <= messageLimit && (kinds.empty() || kinds.size() == count) &&
        std::ranges::all_of(kinds, isKind)) {
        const auto keys = readStrings(in, count, keyDeltaPlanes, keyScratch);
        const auto values = readStrings(in, count, 0, valueScratch);
        if (keys && values && in.atEnd()) {
            return std::make_shared<const Block>(
                count, *keys, *values,
                kinds.empty() ? nullptr : reinterpret_cast<const MessageKind*>(kinds.data()));
        }
    }
    return fail(ErrorCode::Damaged, "a block is malformed");
}

} // namespace fernbench::ft
