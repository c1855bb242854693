#include "engine/ft/tree/sorting.h"

#include "engine/ft/storage/block_writer.h"
#include "engine/ft/tree/ordering.h"

namespace fernbench::ft {

Blocks sortedBlocks(const WriteBatch::Section& section, std::size_t blockBytes,
                    std::optional<std::string>* repeated) {
    const auto storage = std::make_unique_for_overwrite<Slot[]>(2 * section.count);
    const std::span slots(storage.get(), section.count);
    std::size_t offset = 0;
    std::size_t rawBytes = 0;
    for (Slot& slot : slots) {
        slot.position = static_cast<std::uint32_t>(offset);
        slot.age = ~slot.position;
        const Message message = section.messageAt(offset);
        rawBytes += message.key.size() + message.value.size() + 1;
        offset = section.offsetAfter(message);
    }
    const auto keyOf = [&section](const Slot& slot) {
        return section.messageAt(slot.position).key;
    };
    const bool repeats = sortSlots(slots, storage.get() + slots.size(), 0, keyOf);

    // Equal blocks leave no small last one, so all of them can go down the tree uncopied.
    BlockWriter out(rawBytes / (rawBytes / blockBytes + 1) + 1);
    MessageFold fold;
    for (auto slot = slots.begin(); slot != slots.end();) {
        const Message message = section.messageAt(slot->position);
        const auto differs = [&](const Slot& other) {
            return other.prefix != slot->prefix || keyOf(other) != message.key;
        };
        const auto end = repeats ? std::find_if(slot + 1, slots.end(), differs) : slot + 1;
        if (end == slot + 1) {
            out.add(message);
        } else {
            fold.clear();
            std::for_each(slot, end, [&](const Slot& same) {
                fold.addOlder(section.messageAt(same.position));
            });
            out.add(fold.message(message.key));
            if (repeated != nullptr) {
                *repeated = message.key;
            }
        }
        slot = end;
    }
    return out.take();
}

} // namespace fernbench::ft
