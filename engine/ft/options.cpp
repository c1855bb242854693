#include "engine/ft/options.h"

namespace fernbench::ft {
namespace {

template <typename T>
Status inRange(std::string_view name, T value, std::type_identity_t<T> least,
               std::type_identity_t<T> most) {
    if (value < least || value > most) {
        return invalid(ErrorKind::BadOption, "the {} must be from {} to {}, not {}", name, least,
                       most, value);
    }
    return {};
}

Status inSeconds(std::string_view name, Duration value, Duration least) {
    constexpr std::chrono::seconds most(10'000'000);
    if (value < least || value > most) {
        return invalid(ErrorKind::BadOption, "the {} must be from {} to {} seconds, not {}", name,
                       toSeconds(least), most.count(), toSeconds(value));
    }
    return {};
}

} // namespace

Status validate(const Options& options) {
    FB_TRY(inRange("block size in bytes", options.blockBytes, 64, 4 * mebibyte));
    FB_TRY(inRange("leaf size in bytes", options.leafBytes, 128, 256 * mebibyte));
    FB_TRY(inRange("node size in bytes", options.nodeBytes, 256, 256 * mebibyte));
    FB_TRY(inRange("memory in bytes", options.memoryBytes, 4 * kibibyte, 65536 * gibibyte));
    FB_TRY(inRange("fanout", options.fanout, 3, 256));
    FB_TRY(inRange("number of flush threads", options.flushThreads, 1, 64));
    FB_TRY(inRange("zstd level", options.compression.level, 1, 19));
    FB_TRY(
        inSeconds("checkpoint interval", options.checkpointInterval, std::chrono::milliseconds(1)));
    FB_TRY(inSeconds("recovery target", options.recoveryTarget, Duration(0)));
    FB_TRY(inRange("log limit in bytes", options.logLimitBytes, kibibyte, 65536 * gibibyte));
    if (options.compression.codec > Codec::Lzma) {
        return invalid(ErrorKind::BadOption, "the codec is not known");
    }
    if (options.blockBytes > options.leafBytes) {
        return invalid(ErrorKind::BadOption,
                       "the block size ({} bytes) must not exceed the leaf size ({} bytes)",
                       options.blockBytes, options.leafBytes);
    }
    const std::uint64_t needed = 2 * (options.nodeBytes + options.leafBytes);
    if (options.memoryBytes < needed) {
        return invalid(ErrorKind::BadOption,
                       "the memory must be at least twice the node size plus the leaf size: {} KiB "
                       "are needed, and {} KiB are given",
                       needed / kibibyte, options.memoryBytes / kibibyte);
    }
    if (options.fileSystem == nullptr || options.clock == nullptr || options.scheduler == nullptr) {
        return invalid(ErrorKind::BadOption,
                       "a store needs a file system, a clock and a scheduler");
    }
    return {};
}

} // namespace fernbench::ft
