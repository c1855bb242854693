// Byte views, and the integer encodings that the file formats are made of.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

namespace fernbench {

static_assert(std::endian::native == std::endian::little);

/// Borrowed bytes. They compare as `memcmp` does.
using Bytes = std::string_view;
using Int128 = __int128;
using UInt128 = unsigned __int128;

constexpr std::uint64_t kibibyte = 1024;
constexpr std::uint64_t mebibyte = 1024 * kibibyte;
constexpr std::uint64_t gibibyte = 1024 * mebibyte;

/// XXH3, 64 bits.
std::uint64_t checksum(Bytes bytes, std::uint64_t seed = 0);

inline void appendVarint(std::string& out, std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) {
        out.push_back(static_cast<char>(value | 0x80));
    }
    out.push_back(static_cast<char>(value));
}

/// Appends a varint length and then the bytes.
inline void appendSized(std::string& out, Bytes bytes) {
    appendVarint(out, bytes.size());
    out.append(bytes);
}

/// Appends a number as it lies in memory: little-endian.
template <typename T>
void appendFixed(std::string& out, T value) {
    out.append(reinterpret_cast<const char*>(&value), sizeof value);
}

/// Writes the low `width` bytes (1 to 8), most significant first.
inline void storeBigEndian(char* out, std::uint64_t value, std::size_t width) {
    for (std::size_t i = width; i-- > 0; value >>= 8) {
        out[i] = static_cast<char>(value);
    }
}

/// A key's first eight bytes as a number. Where two prefixes differ, the keys order as they do.
[[gnu::always_inline]] inline std::uint64_t keyPrefix(Bytes key) {
    const auto load = [&key]<typename T>(std::size_t at, T part) {
        std::memcpy(&part, key.data() + at, sizeof part);
        return std::uint64_t{part} << 8 * at;
    };
    const std::size_t size = key.size();
    std::uint64_t raw = 0;
    if (size >= 8) [[likely]] {
        raw = load(0, raw);
    } else if (size >= 4) {
        raw = load(0, std::uint32_t{}) | load(size - 4, std::uint32_t{});
    } else if (size > 0) {
        raw = load(0, std::uint8_t{}) | load(size / 2, std::uint8_t{}) |
              load(size - 1, std::uint8_t{});
    }
    return __builtin_bswap64(raw);
}

/// Reads `width` bytes (0 to 8), most significant first.
inline std::uint64_t loadBigEndian(const char* in, std::size_t width) {
    return width == 0 ? 0 : keyPrefix({in, width}) >> (64 - 8 * std::min<std::size_t>(width, 8));
}

/// The order of `<`, mostly without a call.
constexpr auto keyLess = [](Bytes a, Bytes b) {
    const std::uint64_t left = keyPrefix(a);
    const std::uint64_t right = keyPrefix(b);
    return left != right ? left < right : a < b;
};

namespace detail {
template <std::size_t width>
[[gnu::always_inline]] inline void copyBothEnds(char* to, Bytes from) {
    std::memcpy(to, from.data(), width);
    std::memcpy(to + from.size() - width, from.data() + from.size() - width, width);
}
} // namespace detail

/// `memcpy`, without the call for up to 32 bytes.
[[gnu::always_inline]] inline void copyShort(char* to, Bytes from) {
    const std::size_t size = from.size();
    if (size > 32) {
        std::memcpy(to, from.data(), size);
    } else if (size >= 16) {
        detail::copyBothEnds<16>(to, from);
    } else if (size >= 8) {
        detail::copyBothEnds<8>(to, from);
    } else if (size >= 4) {
        detail::copyBothEnds<4>(to, from);
    } else if (size > 0) {
        detail::copyBothEnds<1>(to, from);
        to[size / 2] = from[size / 2];
    }
}

/// Reads untrusted bytes. Past the end it yields zeros and empty views, and `ok()` turns false.
class ByteReader {
public:
    explicit ByteReader(Bytes bytes) : rest_(bytes) {}

    bool ok() const { return ok_; }
    bool atEnd() const { return rest_.empty(); }
    Bytes rest() const { return rest_; }

    Bytes take(std::uint64_t size) {
        if (size > rest_.size()) {
            ok_ = false;
            rest_ = {};
            return {};
        }
        const Bytes taken(rest_.data(), size);
        rest_.remove_prefix(size);
        return taken;
    }

    template <typename T>
    T fixed() {
        T value{};
        if (const Bytes bytes = take(sizeof value); !bytes.empty()) {
            std::memcpy(&value, bytes.data(), sizeof value);
        }
        return value;
    }

    std::uint64_t varint() {
        if (!rest_.empty() && static_cast<std::uint8_t>(rest_.front()) < 0x80) [[likely]] {
            return fixed<std::uint8_t>();
        }
        std::uint64_t value = 0;
        for (int shift = 0; shift < 64; shift += 7) {
            const auto byte = fixed<std::uint8_t>();
            value |= static_cast<std::uint64_t>(byte & 0x7f) << shift;
            if (byte < 0x80) {
                return value;
            }
        }
        ok_ = false;
        return 0;
    }

    Bytes sized() { return take(varint()); }

private:
    Bytes rest_;
    bool ok_ = true;
};

} // namespace fernbench
