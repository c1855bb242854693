#include "harness/import/byte_file.h"

#include <zlib.h>
#include <zstd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>

namespace fernbench::workload {
namespace {
constexpr std::size_t pieceBytes = 256 * 1024;

/// With xz, lz4, 7-Zip or bzip2.
bool isPackedOtherwise(std::string_view start) {
    return start.starts_with("\3757zXZ") || start.starts_with("\004\"M\030") ||
           start.starts_with("7z\274\257") ||
           (start.starts_with("BZh") && start.size() > 4 && start.substr(4).starts_with("1AY"));
}

} // namespace

struct ByteFile::State {
    enum class Packing { None, Gzip, Zstd };

    std::FILE* file = nullptr;
    std::uint64_t size = 0;
    std::uint64_t offset = 0;
    std::string input;
    std::string_view unread;
    Packing packing = Packing::None;
    z_stream gzip{};
    ZSTD_DStream* zstd = nullptr;
    bool withinFrame = false;

    ~State() {
        if (packing == Packing::Gzip) {
            inflateEnd(&gzip);
        }
        ZSTD_freeDStream(zstd);
        if (file != nullptr) {
            std::fclose(file);
        }
    }

    Status refill() {
        input.resize(pieceBytes);
        unread = {input.data(), std::fread(input.data(), 1, input.size(), file)};
        offset += unread.size();
        return std::ferror(file) != 0 ? Status(invalid("{}", systemMessage(errno))) : Status();
    }

    /// Returns the bytes produced.
    Result<std::size_t> unpack(char* out) {
        if (packing == Packing::Zstd) {
            ZSTD_inBuffer from{unread.data(), unread.size(), 0};
            ZSTD_outBuffer to{out, pieceBytes, 0};
            const std::size_t code = ZSTD_decompressStream(zstd, &to, &from);
            if (ZSTD_isError(code) != 0) {
                return invalid("its zstd data is damaged: {}", ZSTD_getErrorName(code));
            }
            unread.remove_prefix(from.pos);
            withinFrame = code != 0;
            return to.pos;
        }
        gzip.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(unread.data()));
        gzip.avail_in = static_cast<uInt>(unread.size());
        gzip.next_out = reinterpret_cast<Bytef*>(out);
        gzip.avail_out = pieceBytes;
        const int code = inflate(&gzip, Z_NO_FLUSH);
        if (code != Z_OK && code != Z_STREAM_END && code != Z_BUF_ERROR) {
            return invalid("its gzip data is damaged");
        }
        unread.remove_prefix(unread.size() - gzip.avail_in);
        const std::size_t produced = pieceBytes - gzip.avail_out;
        withinFrame = code != Z_STREAM_END;
        if (!withinFrame) {
            inflateReset(&gzip); // Another member may follow.
        }
        return produced;
    }
};

ByteFile::ByteFile(std::unique_ptr<State> state) : state_(std::move(state)) {}
ByteFile::ByteFile(ByteFile&&) noexcept = default;
ByteFile& ByteFile::operator=(ByteFile&&) noexcept = default;
ByteFile::~ByteFile() = default;

Result<ByteFile> ByteFile::open(const std::string& path) {
    auto state = std::make_unique<State>();
    std::error_code error;
    state->size = std::filesystem::file_size(path, error);
    if (error == std::errc::not_supported) {
        return invalid(
            "it must be a plain file, not a pipe or a device, as it is read more than once");
    }
    state->file = error ? nullptr : std::fopen(path.c_str(), "rbe");
    if (state->file == nullptr) {
        return invalid("it cannot be read: {}", error ? error.message() : systemMessage(errno));
    }
    FB_TRY(state->refill());
    if (state->unread.starts_with("\x1f\x8b")) {
        FB_CHECK(inflateInit2(&state->gzip, MAX_WBITS + 16) == Z_OK);
        state->packing = State::Packing::Gzip;
    } else if (state->unread.starts_with("\x28\xb5\x2f\xfd")) {
        state->zstd = ZSTD_createDStream();
        state->packing = State::Packing::Zstd;
    } else if (state->unread.starts_with("PK\x03\x04")) {
        return invalid("it is a zip archive or a spreadsheet; unpack it, or save it as CSV");
    } else if (isPackedOtherwise(state->unread)) {
        return invalid("it is packed with something other than gzip or zstd; unpack it");
    }
    return ByteFile(std::move(state));
}

Result<bool> ByteFile::read(std::string& out) {
    State& state = *state_;
    if (state.unread.empty()) {
        FB_TRY(state.refill());
    }
    const bool exhausted = state.unread.empty();
    if (exhausted && !state.withinFrame) {
        return false;
    }
    if (state.packing == State::Packing::None) {
        out += std::exchange(state.unread, {});
        return true;
    }
    const std::size_t start = out.size();
    out.resize(start + pieceBytes);
    out.resize(start + FB_TRY(state.unpack(out.data() + start)));
    if (exhausted && out.size() == start && state.withinFrame) {
        return invalid("its compressed data ends too soon: the file is cut short");
    }
    return true;
}

double ByteFile::progress() const {
    return static_cast<double>(state_->offset) /
           static_cast<double>(std::max<std::uint64_t>(state_->size, 1));
}

} // namespace fernbench::workload
