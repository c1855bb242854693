#include "engine/ft/storage/log_format.h"

#include <algorithm>
#include <charconv>

namespace fernbench::ft {
namespace {
constexpr Bytes segmentPrefix = "log-";
}

std::string RecordHeader::encode() const {
    std::string out;
    out.reserve(bytes);
    out.append(magic);
    appendFixed(out, length);
    appendFixed(out, sequence);
    appendFixed(out, durableSequence);
    appendFixed(out, payloadChecksum);
    appendFixed(out, static_cast<std::uint32_t>(checksum(out)));
    return out;
}

std::optional<RecordHeader> RecordHeader::decode(Bytes data) {
    ByteReader in(data);
    in.take(magic.size());
    const RecordHeader header{in.fixed<std::uint32_t>(), in.fixed<std::uint64_t>(),
                              in.fixed<std::uint64_t>(), in.fixed<std::uint64_t>()};
    return data.starts_with(header.encode()) ? std::optional(header) : std::nullopt;
}

std::string segmentPath(const std::string& directory, std::uint64_t number) {
    return fmt::format("{}/{}{:08}", directory, segmentPrefix, number);
}

Result<std::vector<std::uint64_t>> listSegments(FileSystem& fileSystem,
                                                const std::string& directory) {
    std::vector<std::uint64_t> numbers;
    const std::vector<std::string> names = FB_TRY(fileSystem.list(directory));
    for (const std::string& name : names) {
        std::uint64_t number = 0;
        if (name.starts_with(segmentPrefix)) {
            std::from_chars(name.data() + segmentPrefix.size(), name.data() + name.size(), number);
        }
        if (segmentPath("", number) == "/" + name) {
            numbers.push_back(number);
        }
    }
    std::ranges::sort(numbers);
    return numbers;
}

} // namespace fernbench::ft
