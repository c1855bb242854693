#include "engine/ft/storage/fixed_code.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>
#include <vector>

namespace fernbench::ft {
namespace {

/// So many codes fill whole bytes, whatever their width.
constexpr std::size_t groupCodes = 8;
constexpr unsigned widestCode = 7;
constexpr std::size_t alphabetBytes = 32;

using ByteTable = std::array<std::uint8_t, 256>;

/// The commonest bytes, as many as make the least whole; in rising order.
std::vector<std::uint8_t> chooseAlphabet(Bytes plain) {
    constexpr std::size_t exceptionBits = 16;
    std::array<std::uint64_t, 256> ranked{}; // A count, above its byte.
    std::iota(ranked.begin(), ranked.end(), 0);
    for (const char byte : plain) {
        ranked[static_cast<std::uint8_t>(byte)] += 256;
    }
    std::vector<std::uint8_t> best;
    std::uint64_t bestBits = UINT64_MAX;
    std::uint64_t exceptions = 0;
    for (unsigned width = widestCode; width > 0; --width) {
        const auto common = ranked.begin() + (1 << width);
        const auto end = common + (1 << width);
        std::nth_element(ranked.begin(), common, end, std::greater());
        for (const std::uint64_t rare : std::span(common, end)) {
            exceptions += rare / 256;
        }
        const std::uint64_t bits = width * plain.size() + exceptionBits * exceptions;
        if (bits > bestBits) {
            break;
        }
        bestBits = bits;
        best.assign(ranked.begin(), common);
    }
    std::ranges::sort(best);
    return best;
}

/// It reads eight bytes for each group, and writes whole groups.
template <unsigned Width>
void decodeGroups(char* out, const char* codes, std::size_t groups, const ByteTable& alphabet) {
    for (; groups > 0; --groups, codes += Width, out += groupCodes) {
        std::uint64_t group = 0;
        std::memcpy(&group, codes, sizeof group);
#pragma GCC unroll 8
        for (std::size_t i = 0; i < groupCodes; ++i) {
            out[i] = static_cast<char>(alphabet[group >> i * Width & ((1U << Width) - 1)]);
        }
    }
}

} // namespace

void appendFixedCode(std::string& out, Bytes plain) {
    const std::vector<std::uint8_t> alphabet = chooseAlphabet(plain);
    const auto width = static_cast<std::size_t>(std::countr_zero(alphabet.size()));
    ByteTable codes{};
    std::array<std::uint8_t, alphabetBytes> members{};
    for (std::size_t code = 0; code < alphabet.size(); ++code) {
        codes[alphabet[code]] = static_cast<std::uint8_t>(code);
        members[alphabet[code] / 8] |= 1 << alphabet[code] % 8;
    }
    out.append(members.begin(), members.end());
    std::string exceptions;
    std::size_t lastException = 0;
    const std::size_t start = out.size();
    const std::size_t groups = (plain.size() + groupCodes - 1) / groupCodes;
    out.resize(start + groups * width + sizeof(std::uint64_t));
    char* next = &out[start];
    for (std::size_t first = 0; first < plain.size(); first += groupCodes, next += width) {
        std::uint64_t group = 0;
        const Bytes bytes = plain.substr(first, groupCodes);
        for (std::size_t i = 0; i < bytes.size(); ++i) {
            const auto byte = static_cast<std::uint8_t>(bytes[i]);
            group |= std::uint64_t{codes[byte]} << i * width;
            if (codes[byte] == 0 && byte != alphabet.front()) [[unlikely]] {
                appendVarint(exceptions, first + i - std::exchange(lastException, first + i));
                exceptions.push_back(bytes[i]);
            }
        }
        std::memcpy(next, &group, sizeof group);
    }
    out.resize(start + groups * width);
    out.append(exceptions);
}

bool readFixedCode(std::span<char> out, Bytes coded) {
    static constexpr std::array decoders{decodeGroups<1>,         decodeGroups<2>, decodeGroups<3>,
                                         decodeGroups<4>,         decodeGroups<5>, decodeGroups<6>,
                                         decodeGroups<widestCode>};
    ByteReader in(coded);
    const Bytes members = in.take(alphabetBytes);
    ByteTable alphabet{};
    std::size_t size = 0;
    for (std::size_t byte = 0; byte < 8 * members.size(); ++byte) {
        alphabet[size] = static_cast<std::uint8_t>(byte);
        size += static_cast<std::uint8_t>(members[byte / 8]) >> byte % 8 & 1;
    }
    if (!std::has_single_bit(size) || size < 2 || size > 1U << widestCode) {
        return false;
    }
    const auto width = static_cast<std::size_t>(std::countr_zero(size));
    const std::size_t groups = (out.size() + groupCodes - 1) / groupCodes;
    const Bytes codes = in.take(groups * width);
    if (!in.ok()) {
        return false;
    }

    // The last groups go through memory that has room for whole words.
    constexpr std::size_t lastGroups = 8;
    const std::size_t direct = groups - std::min(groups, lastGroups);
    decoders[width - 1](out.data(), codes.data(), direct, alphabet);
    std::array<char, lastGroups * groupCodes> lastCodes{};
    std::array<char, lastGroups * groupCodes> lastBytes{};
    codes.copy(lastCodes.data(), lastCodes.size(), direct * width);
    decoders[width - 1](lastBytes.data(), lastCodes.data(), groups - direct, alphabet);
    const std::span rest = out.subspan(direct * groupCodes);
    std::copy_n(lastBytes.begin(), rest.size(), rest.begin());

    for (std::size_t at = 0; !in.atEnd();) {
        const std::uint64_t step = in.varint();
        if (step >= out.size() - at) {
            return false;
        }
        out[at += step] = in.fixed<char>();
    }
    return in.ok();
}

} // namespace fernbench::ft
