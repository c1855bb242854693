#include "engine/ft/storage/compression.h"

#include <lz4.h>
#include <zstd.h>

namespace fernbench::ft {
namespace {

constexpr std::uint64_t plainLimitBytes = gibibyte;

/// Returns zero if the result does not fit.
std::size_t compressInto(std::span<char> out, Bytes plain, Compression compression) {
    if (compression.codec == Codec::Lz4) {
        return LZ4_compress_default(plain.data(), out.data(), static_cast<int>(plain.size()),
                                    static_cast<int>(out.size()));
    }
    if (compression.codec == Codec::Zstd) {
        thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(
            ZSTD_createCCtx(), ZSTD_freeCCtx);
        const std::size_t size = ZSTD_compressCCtx(context.get(), out.data(), out.size(),
                                                   plain.data(), plain.size(), compression.level);
        return ZSTD_isError(size) != 0 ? 0 : size;
    }
    return 0;
}

bool decompressInto(std::span<char> out, Bytes packed, Codec codec) {
    if (codec == Codec::Lz4) {
        const int size = static_cast<int>(out.size());
        return LZ4_decompress_safe(packed.data(), out.data(), static_cast<int>(packed.size()),
                                   size) == size;
    }
    thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(
        ZSTD_createDCtx(), ZSTD_freeDCtx);
    return codec == Codec::Zstd && ZSTD_decompressDCtx(context.get(), out.data(), out.size(),
                                                       packed.data(), packed.size()) == out.size();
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

Result<Bytes> decompress(Bytes frame, std::string& scratch) {
    ByteReader in(frame);
    const auto codec = in.fixed<Codec>();
    const std::uint64_t size = in.varint();
    if (in.ok() && codec == Codec::None && size == in.rest().size()) {
        return in.rest();
    }
    if (in.ok() && size <= plainLimitBytes) {
        scratch.resize(std::max<std::size_t>(scratch.size(), size));
        if (decompressInto({scratch.data(), size}, in.rest(), codec)) {
            return Bytes(scratch.data(), size);
        }
    }
    return fail(ErrorCode::Damaged, "a block cannot be decompressed");
}

} // namespace fernbench::ft
