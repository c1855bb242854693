#include "engine/ft/tree/commit_record.h"

#include "engine/ft/storage/block_codec.h"

namespace fernbench::ft {

namespace {

bool areInOrder(const Blocks& blocks) {
    std::optional<Bytes> previous;
    for (const BlockPtr& block : blocks) {
        for (std::size_t i = 0; i < block->size(); ++i) {
            if (previous && !keyLess(*previous, block->keys()[i])) {
                return false;
            }
            previous = block->keys()[i];
        }
    }
    return true;
}

} // namespace

void appendCommit(std::string& out, const WriteBatch& batch, const SortedSections& sorted) {
    out.reserve(out.size() + batch.memoryBytes());
    appendVarint(out, sorted.size());
    std::string packed;
    for (const Blocks& blocks : sorted) {
        appendVarint(out, blocks.size());
        for (const BlockPtr& block : blocks) {
            packed.clear();
            appendLightlyPacked(packed, *block);
            appendSized(out, packed);
        }
    }
    batch.encode(out, [&](std::size_t section) { return !sorted[section].empty(); });
}

Result<CommitRecord> readCommit(Bytes payload) {
    ByteReader in(payload);
    CommitRecord record;
    for (std::uint64_t sections = in.varint(); sections > 0 && in.ok(); --sections) {
        Blocks& blocks = record.sorted.emplace_back();
        for (std::uint64_t left = in.varint(); left > 0; --left) {
            blocks.push_back(FB_TRY(within("a log record", unpack(in.sized()))));
        }
    }
    record.batch = FB_TRY(WriteBatch::decode(in.rest()));
    if (!in.ok() || record.sorted.size() != record.batch.sections().size() ||
        !std::ranges::all_of(record.sorted, areInOrder)) {
        return fail(ErrorCode::Damaged, "a log record is malformed");
    }
    return record;
}

} // namespace fernbench::ft
