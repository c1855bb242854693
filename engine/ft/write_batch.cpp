#include "engine/ft/write_batch.h"

#include "engine/base/appender.h"

#include <algorithm>

namespace fernbench::ft {
namespace {

constexpr std::size_t sortingBytesPerMessage = 32;

Message readMessage(ByteReader& in) {
    Message message;
    message.kind = in.fixed<MessageKind>();
    message.key = in.sized();
    message.value = in.sized();
    return message;
}

void appendMessage(WriteBatch::Section& section, const Message& message) {
    Appender out(section.encoded);
    out.byte(static_cast<char>(message.kind));
    out.sized(message.key);
    out.sized(message.value);
    ++section.count;
}

} // namespace

void appendLayout(std::string& out, TreeLayout layout) {
    appendVarint(out, layout.fixedValueBytes);
    appendVarint(out, layout.pointReads ? 1 : 0);
}

TreeLayout readLayout(ByteReader& in) {
    return {static_cast<std::uint32_t>(in.varint()), in.varint() != 0};
}

WriteBatch::Section& WriteBatch::section(TreeId tree) {
    const auto found = std::ranges::find(sections_, tree, &Section::tree);
    return found != sections_.end() ? *found : sections_.emplace_back(Section{tree});
}

void WriteBatch::setFate(TreeId tree, Fate fate) {
    hasTwoFates_ |= std::exchange(section(tree).fate, fate) != Fate::Kept;
}

void WriteBatch::createTree(TreeId tree, TreeLayout layout) {
    setFate(tree, Fate::Created);
    section(tree).layout = layout;
}

void WriteBatch::add(TreeId tree, const Message& message) {
    appendMessage(section(tree), message);
    memoryBytes_ += message.key.size() + message.value.size() + sortingBytesPerMessage;
    longestKey_ = std::max(longestKey_, message.key.size());
    longestValue_ = std::max(longestValue_, message.value.size());
}

void WriteBatch::eraseRange(TreeId tree, const KeyRange& range) {
    Section& target = section(tree);
    target.erased.add(range);
    memoryBytes_ += sizeof range + range.from.size() + range.to.size();
    // The range will act before the messages, so those that it should remove must go now.
    const std::string earlier = std::exchange(target.encoded, {});
    target.count = 0;
    lookups_.erase(tree);
    for (ByteReader in(earlier); !in.atEnd();) {
        if (const Message message = readMessage(in); !range.contains(message.key)) {
            appendMessage(target, message);
        }
    }
}

void WriteBatch::foldInto(MessageFold& fold, TreeId tree, Bytes key) {
    const auto found = std::ranges::find(sections_, tree, &Section::tree);
    if (found == sections_.end()) {
        return;
    }
    const Bytes encoded = found->encoded;
    Lookup& lookup = lookups_[tree];
    for (ByteReader in(encoded.substr(lookup.coveredBytes)); !in.atEnd();) {
        const Message message = readMessage(in);
        const std::uint64_t hash = checksum(message.key);
        // Otherwise a key that is rewritten again and again would be ever slower to find.
        if (message.kind != MessageKind::Upsert) {
            for (auto [older, end] = lookup.offsets.equal_range(hash); older != end;) {
                ByteReader at(encoded.substr(older->second));
                older = readMessage(at).key == message.key ? lookup.offsets.erase(older)
                                                           : std::next(older);
            }
        }
        lookup.offsets.emplace(hash, lookup.coveredBytes);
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
    if (found->erased.find(key) != nullptr) {
        fold.addOlder({.kind = MessageKind::Delete});
    }
}

Status WriteBatch::validate() const {
    if (longestKey_ > keyLimitBytes) {
        return invalid(ErrorKind::KeyTooLarge, "a key of {} bytes is over the limit of {}",
                       longestKey_, keyLimitBytes);
    }
    if (longestValue_ > valueLimitBytes) {
        return invalid(ErrorKind::ValueTooLarge, "a value of {} bytes is over the limit of {}",
                       longestValue_, valueLimitBytes);
    }
    std::size_t total = 0;
    for (const Section& part : sections_) {
        total += part.encoded.size() + part.erased.bytes();
        if (static_cast<std::uint64_t>(part.tree) >= treeLimit) {
            return invalid(ErrorKind::Misuse, "tree ids must be below {}", treeLimit);
        }
        if (hasTwoFates_ ||
            (part.fate > Fate::Created && (part.count > 0 || !part.erased.empty()))) {
            return invalid(
                ErrorKind::Misuse,
                "a batch can create a tree once, and do nothing else to one that it drops");
        }
    }
    if (total > batchLimitBytes) {
        return invalid(ErrorKind::CommitTooLarge, "a commit of {} bytes is over the limit of {}",
                       total, batchLimitBytes);
    }
    return {};
}

void WriteBatch::encode(std::string& out, const std::function<bool(std::size_t)>& leavesOut) const {
    for (const Section& part : sections_) {
        appendVarint(out, static_cast<std::uint64_t>(part.tree));
        appendFixed(out, part.fate);
        if (part.fate == Fate::Created) {
            appendLayout(out, part.layout);
        }
        part.erased.appendTo(out);
        appendSized(out, leavesOut && leavesOut(&part - sections_.data()) ? Bytes() : part.encoded);
    }
}

Result<WriteBatch> WriteBatch::decode(Bytes bytes) {
    WriteBatch batch;
    bool wellFormed = true;
    for (ByteReader in(bytes); wellFormed && !in.atEnd();) {
        Section& part = batch.section(TreeId{in.varint()});
        part.fate = in.fixed<Fate>();
        if (part.fate == Fate::Created) {
            part.layout = readLayout(in);
        }
        part.erased = KeyRanges::read(in);
        for (ByteReader messages(in.sized()); wellFormed && !messages.atEnd();) {
            const Message message = readMessage(messages);
            wellFormed = messages.ok() && message.kind <= MessageKind::Upsert;
            batch.add(part.tree, message);
        }
        wellFormed = wellFormed && in.ok() && part.fate <= Fate::ReplacedByDraft;
    }
    if (!wellFormed || !batch.validate()) {
        return fail(ErrorCode::Damaged, "a log record is malformed");
    }
    return batch;
}

} // namespace fernbench::ft
