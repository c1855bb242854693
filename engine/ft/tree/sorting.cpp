#include "engine/ft/tree/sorting.h"

#include <algorithm>

namespace fernbench::ft {

Blocks sortedBlocks(const WriteBatch::Section& section, std::size_t blockBytes,
                    std::optional<std::string>* repeated) {
    struct Slot {
        std::uint64_t prefix;
        const Message* message;
    };
    const std::vector<Message> messages = section.messages();
    std::vector<Slot> order;
    order.reserve(messages.size());
    for (const Message& message : messages) {
        order.push_back({keyPrefix(message.key), &message});
    }
    const auto before = [](const Slot& a, const Slot& b) {
        if (a.prefix != b.prefix) {
            return a.prefix < b.prefix;
        }
        const int comparison = a.message->key.compare(b.message->key);
        return comparison != 0 ? comparison < 0 : a.message > b.message; // Newest first.
    };
    if (!std::ranges::is_sorted(order, before)) {
        std::ranges::sort(order, before);
    }

    BlockWriter out(blockBytes);
    MessageFold fold;
    for (auto slot = order.begin(); slot != order.end();) {
        const auto differs = [&](const Slot& other) {
            return other.prefix != slot->prefix || other.message->key != slot->message->key;
        };
        const auto end = std::find_if(slot + 1, order.end(), differs);
        if (end == slot + 1) {
            out.add(*slot->message);
        } else {
            fold.clear();
            std::for_each(slot, end, [&](const Slot& same) { fold.addOlder(*same.message); });
            out.add(fold.message(slot->message->key));
            if (repeated != nullptr) {
                *repeated = slot->message->key;
            }
        }
        slot = end;
    }
    return out.take();
}

} // namespace fernbench::ft
