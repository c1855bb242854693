#include "engine/ft/storage/compression.h"

#include "engine/ft/storage/fixed_code.h"

#include <lz4.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>

#include <array>
#include <memory>
#include <span>

namespace fernbench::ft {
namespace {

constexpr std::uint64_t plainLimitBytes = gibibyte;
/// A frame's codec byte. No option names it.
constexpr std::uint8_t fixedCodeMark = 5;

template <typename Use>
bool withLzmaFilters(Use use) {
    lzma_options_lzma options{};
    lzma_lzma_preset(&options, 2);
    options.dict_size = 256 * kibibyte; // Part of the format.
    const std::array filters{lzma_filter{LZMA_FILTER_LZMA2, &options},
                             lzma_filter{LZMA_VLI_UNKNOWN, nullptr}};
    return use(filters.data()) == LZMA_OK;
}

/// Returns zero if the result does not fit.
std::size_t compressInto(std::span<char> out, Bytes plain, Compression compression) {
    auto* to = reinterpret_cast<std::uint8_t*>(out.data());
    const auto* from = reinterpret_cast<const std::uint8_t*>(plain.data());
    std::size_t size = 0;
    switch (compression.codec) {
    case Codec::Lz4:
        return LZ4_compress_default(plain.data(), out.data(), static_cast<int>(plain.size()),
                                    static_cast<int>(out.size()));
    case Codec::Zstd: {
        thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(
            ZSTD_createCCtx(), ZSTD_freeCCtx);
        size =
            ZSTD_compressCCtx(context.get(), to, out.size(), from, plain.size(), compression.level);
        return ZSTD_isError(size) != 0 ? 0 : size;
    }
    case Codec::Zlib:
        size = out.size();
        return compress(to, &size, from, plain.size()) == Z_OK ? size : 0;
    case Codec::Lzma:
        return withLzmaFilters([&](const lzma_filter* filters) {
            return lzma_raw_buffer_encode(filters, nullptr, from, plain.size(), to, &size,
                                          out.size());
        })
                   ? size
                   : 0;
    default:
        return 0;
    }
}

bool decompressInto(std::span<char> out, Bytes packed, Codec codec) {
    auto* to = reinterpret_cast<std::uint8_t*>(out.data());
    const auto* from = reinterpret_cast<const std::uint8_t*>(packed.data());
    std::size_t size = 0;
    switch (codec) {
    case Codec::Lz4:
        return LZ4_decompress_safe(packed.data(), out.data(), static_cast<int>(packed.size()),
                                   static_cast<int>(out.size())) == std::ssize(out);
    case Codec::Zstd: {
        thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(
            ZSTD_createDCtx(), ZSTD_freeDCtx);
        return ZSTD_decompressDCtx(context.get(), to, out.size(), from, packed.size()) ==
               out.size();
    }
    case Codec::Zlib:
        size = out.size();
        return uncompress(to, &size, from, packed.size()) == Z_OK && size == out.size();
    case Codec::Lzma:
        return withLzmaFilters([&](const lzma_filter* filters) {
                   std::size_t used = 0;
                   return lzma_raw_buffer_decode(filters, nullptr, from, &used, packed.size(), to,
                                                 &size, out.size());
               }) &&
               size == out.size();
    default:
        return false;
    }
}

} // namespace

void appendCompressed(std::string& out, Bytes plain, Compression compression) {
    const std::size_t frame = out.size();
    out.push_back(static_cast<char>(compression.codec));
    appendVarint(out, plain.size());
    const std::size_t body = out.size();
    out.resize(body + plain.size());
    const std::size_t size = compressInto({out.data() + body, plain.size()}, plain, compression);
    if (size == 0) {
        out[frame] = static_cast<char>(Codec::None);
        plain.copy(out.data() + body, plain.size());
    } else {
        out.resize(body + size);
    }
}

void appendQuickToRead(std::string& out, Bytes plain, Compression compression) {
    const std::size_t frame = out.size();
    appendCompressed(out, plain, compression);
    std::string coded(1, fixedCodeMark);
    appendVarint(coded, plain.size());
    appendFixedCode(coded, plain);
    if (const std::size_t size = out.size() - frame;
        coded.size() <= size + size / 16 && coded.size() < plain.size()) {
        out.replace(frame, size, coded);
    }
}

Result<Bytes> decompress(Bytes frame, std::string& scratch) {
    ByteReader in(frame);
    const auto codec = in.fixed<Codec>();
    const std::uint64_t size = in.varint();
    if (in.ok() && codec == Codec::None && size == in.rest().size()) {
        return in.rest();
    }
    if (in.ok() && !in.atEnd() && size <= plainLimitBytes) {
        scratch.resize(std::max<std::size_t>(scratch.size(), size));
        const std::span out(scratch.data(), size);
        if (frame.front() == fixedCodeMark ? readFixedCode(out, in.rest())
                                           : decompressInto(out, in.rest(), codec)) {
            return Bytes(scratch.data(), size);
        }
    }
    return fail(ErrorCode::Damaged, "a block cannot be decompressed");
}

} // namespace fernbench::ft
