#include "engine/ft/storage/key_bounds.h"

namespace fernbench::ft {

KeyBounds::KeyBounds(Bytes firstKey, Bytes lastKey) {
    const std::size_t raised = lastKey.find_first_not_of('\xff', keptBytes);
    const Bytes low = firstKey.substr(0, keptBytes);
    const Bytes high = raised != Bytes::npos ? lastKey.substr(0, raised + 1) : lastKey;
    lowBytes_ = static_cast<std::uint32_t>(low.size());
    highBytes_ = static_cast<std::uint32_t>(high.size());
    bytes_ = std::make_unique_for_overwrite<char[]>(memoryBytes());
    low.copy(bytes_.get(), low.size());
    high.copy(bytes_.get() + low.size(), high.size());
    if (raised != Bytes::npos) {
        bytes_[low.size() + raised] = '\xff';
    }
}

} // namespace fernbench::ft
