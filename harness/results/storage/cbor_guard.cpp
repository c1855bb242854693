#include "harness/results/storage/cbor_guard.h"

#include "engine/base/bytes.h"

#include <cstdint>
#include <vector>

namespace fernbench::results {

bool isShallowCbor(std::string_view bytes) {
    enum Major { Binary = 2, Text, Array, Map, Tag };
    constexpr std::size_t depthLimit = 32;
    ByteReader in(bytes);
    std::vector<std::uint64_t> due{1}; // The values still to come at each depth.
    while (!due.empty()) {
        if (due.back()-- == 0) {
            due.pop_back();
            continue;
        }
        const auto head = in.fixed<std::uint8_t>();
        const unsigned major = head >> 5U;
        const unsigned small = head & 31U;
        if (small > 27 || major == Tag) {
            return false;
        }
        std::uint64_t count = small < 24 ? small : 0;
        for (const char byte : in.take(small < 24 ? 0 : 1U << (small - 24))) {
            count = count << 8U | static_cast<std::uint8_t>(byte);
        }
        if (major == Binary || major == Text) {
            in.take(count);
        } else if (major == Array || major == Map) {
            if (count > bytes.size() || due.size() > depthLimit) {
                return false;
            }
            due.push_back(major == Map ? 2 * count : count);
        }
        if (!in.ok()) {
            return false;
        }
    }
    return in.atEnd();
}

} // namespace fernbench::results
