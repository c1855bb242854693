#include "engine/ft/write_batch.h"

#include <algorithm>

namespace fernbench::ft {
namespace {

Message readMessage(ByteReader& in) {
    Message message;
    message.kind = in.fixed<MessageKind>();
    message.key = in.sized();
    message.value = in.sized();
    return message;
}

} // namespace

void appendLayout(std::string& out, TreeLayout layout) {
    appendVarint(out, layout.fixedValueBytes);
    appendVarint(out, layout.pointReads ? 1 : 0);
}

TreeLayout readLayout(ByteReader& in) {
    return {static_cast<std::uint32_t>(in.varint()), in.varint() != 0};
}

std::vector<Message> WriteBatch::Section::messages() const {
    std::vector<Message> all;
    all.reserve(count);
    for (ByteReader in(encoded); !in.atEnd();) {
        all.push_back(readMessage(in));
    }
    return all;
}

WriteBatch::Section& WriteBatch::section(TreeId tree) {
    const auto found = std::ranges::find(sections_, tree, &Section::tree);
    return found != sections_.end() ? *found : sections_.emplace_back(Section{tree});
}

void WriteBatch::createTree(TreeId tree, TreeLayout layout) {
    section(tree).created = layout;
}

void WriteBatch::add(TreeId tree, const Message& message) {
    Section& target = section(tree);
    target.encoded.push_back(static_cast<char>(message.kind));
    appendSized(target.encoded, message.key);
    appendSized(target.encoded, message.value);
    ++target.count;
    longestKey_ = std::max(longestKey_, message.key.size());
    longestValue_ = std::max(longestValue_, message.value.size());
}

void WriteBatch::foldInto(MessageFold& fold, TreeId tree, Bytes key) {
    const auto found = std::ranges::find(sections_, tree, &Section::tree);
    if (found == sections_.end()) {
        return;
    }
    const Bytes encoded = found->encoded;
    Lookup& lookup = lookups_[tree];
    for (ByteReader in(encoded.substr(lookup.coveredBytes)); !in.atEnd();) {
        lookup.offsets.emplace(checksum(readMessage(in).key), lookup.coveredBytes);
        lookup.coveredBytes = encoded.size() - in.rest().size();
    }
    std::vector<std::size_t> offsets;
    for (auto [match, end] = lookup.offsets.equal_range(checksum(key)); match != end; ++match) {
        offsets.push_back(match->second);
    }
    std::ranges::sort(offsets, std::greater());
    for (const std::size_t offset : offsets) {
        ByteReader in(encoded.substr(offset));
        if (const Message message = readMessage(in); message.key == key) {
            fold.addOlder(message);
        }
    }
}

Status WriteBatch::encode(std::string& out) const {
    if (longestKey_ > keyLimitBytes) {
        return invalid("a key of {} bytes is over the limit of {}", longestKey_, keyLimitBytes);
    }
    if (longestValue_ > valueLimitBytes) {
        return invalid("a value of {} bytes is over the limit of {}", longestValue_,
                       valueLimitBytes);
    }
    std::size_t total = 0;
    for (const Section& part : sections_) {
        total += part.encoded.size();
    }
    if (total > batchLimitBytes) {
        return invalid("a commit of {} bytes is over the limit of {}", total, batchLimitBytes);
    }
    out.reserve(out.size() + total + 32 * sections_.size());
    for (const Section& part : sections_) {
        appendVarint(out, static_cast<std::uint32_t>(part.tree));
        appendVarint(out, part.created ? 1 : 0);
        if (part.created) {
            appendLayout(out, *part.created);
        }
        appendSized(out, part.encoded);
    }
    return {};
}

Result<WriteBatch> WriteBatch::decode(Bytes bytes) {
    WriteBatch batch;
    bool wellFormed = true;
    for (ByteReader in(bytes); wellFormed && !in.atEnd();) {
        const auto tree = static_cast<TreeId>(in.varint());
        if (in.varint() != 0) {
            batch.createTree(tree, readLayout(in));
        }
        for (ByteReader messages(in.sized()); wellFormed && !messages.atEnd();) {
            const Message message = readMessage(messages);
            wellFormed = messages.ok() && message.kind <= MessageKind::Upsert;
            batch.add(tree, message);
        }
        wellFormed = wellFormed && in.ok();
    }
    if (!wellFormed) {
        return fail(ErrorCode::Damaged, "a log record is malformed");
    }
    return batch;
}

} // namespace fernbench::ft
