#include "engine/ft/write_batch.h"

#include "engine/base/appender.h"

#include <algorithm>
#include <bit>

namespace fernbench::ft {
namespace {

constexpr std::size_t sortingBytesPerMessage = 32;
constexpr std::size_t searchedSections = 16;

std::size_t memoryOf(const Message& message) {
    return message.key.size() + message.value.size() + sortingBytesPerMessage;
}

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

std::size_t WriteBatch::placeOf(TreeId tree) const {
    for (std::size_t place = 0; place < std::min(sections_.size(), searchedSections); ++place) {
        if (sections_[place].tree == tree) {
            return place;
        }
    }
    const auto late = latePlaces_.find(tree);
    return late != latePlaces_.end() ? late->second : sections_.size();
}

WriteBatch::Section& WriteBatch::section(TreeId tree) {
    const std::size_t place = placeOf(tree);
    if (place == sections_.size()) [[unlikely]] {
        sections_.push_back({tree});
        if (place >= searchedSections) {
            latePlaces_.emplace(tree, place);
        }
    }
    return sections_[place];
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
    memoryBytes_ += memoryOf(message);
    longestKey_ = std::max(longestKey_, message.key.size());
    longestValue_ = std::max(longestValue_, message.value.size());
}

void WriteBatch::appendMessages(const WriteBatch& later) {
    for (const Section& part : later.sections_) {
        Section& own = section(part.tree);
        own.encoded += part.encoded;
        own.count += part.count;
        memoryBytes_ += part.encoded.size() + part.count * sortingBytesPerMessage;
    }
    longestKey_ = std::max(longestKey_, later.longestKey_);
    longestValue_ = std::max(longestValue_, later.longestValue_);
}

void WriteBatch::eraseRange(TreeId tree, const KeyRange& range) {
    Section& target = section(tree);
    target.erased.add(range);
    memoryBytes_ += sizeof range + range.from.size() + range.to.size();
    // The range will act before the messages, so those that it should remove must go now.
    const std::string earlier = std::exchange(target.encoded, {});
    target.count = 0;
    if (const std::size_t place = &target - sections_.data(); place < lookups_.size()) {
        lookups_[place] = {};
    }
    for (ByteReader in(earlier); !in.atEnd();) {
        if (const Message message = readMessage(in); !range.contains(message.key)) {
            appendMessage(target, message);
        }
    }
}

const WriteBatch::Section* WriteBatch::find(TreeId tree) const {
    const std::size_t place = placeOf(tree);
    return place < sections_.size() ? &sections_[place] : nullptr;
}

WriteBatch::Position WriteBatch::position() const {
    Position position(sections_.size());
    std::ranges::transform(sections_, position.begin(),
                           [](const Section& part) { return part.encoded.size(); });
    return position;
}

void WriteBatch::rewind(const Position& position) {
    FB_CHECK(position.size() <= sections_.size());
    for (std::size_t place = 0; place < sections_.size(); ++place) {
        Section& part = sections_[place];
        const std::size_t kept = place < position.size() ? position[place] : 0;
        FB_CHECK(kept <= part.encoded.size());
        for (ByteReader in(Bytes(part.encoded).substr(kept)); !in.atEnd(); --part.count) {
            memoryBytes_ -= memoryOf(readMessage(in));
        }
        part.encoded.resize(kept);
        if (place < lookups_.size()) {
            lookups_[place].rewind(kept);
        }
    }
    for (; sections_.size() > position.size(); sections_.pop_back()) {
        latePlaces_.erase(sections_.back().tree);
    }
    lookups_.resize(std::min(lookups_.size(), sections_.size()));
}

WriteBatch WriteBatch::between(const Position& from, const Position& to) const {
    WriteBatch piece;
    for (std::size_t place = 0; place < to.size(); ++place) {
        const Section& part = sections_[place];
        const bool isNew = place >= from.size();
        if (isNew) {
            piece.section(part.tree) = {part.tree, part.fate, part.layout, part.erased};
        }
        const std::size_t start = isNew ? 0 : from[place];
        for (ByteReader in(Bytes(part.encoded).substr(start, to[place] - start)); !in.atEnd();) {
            piece.add(part.tree, readMessage(in));
        }
    }
    return piece;
}

void WriteBatch::Lookup::cover(const Section& section) {
    constexpr std::size_t fewestBuckets = 8;
    std::size_t linked = links.size();
    if (buckets.size() <= section.count) {
        buckets.assign(std::bit_ceil(std::max(fewestBuckets, 2 * section.count)), 0);
        linked = 0;
    }
    while (coveredBytes < section.encoded.size()) {
        const Message message = section.messageAt(coveredBytes);
        links.push_back({coveredBytes, static_cast<std::uint32_t>(checksum(message.key))});
        coveredBytes = section.offsetAfter(message);
    }
    for (; linked < links.size(); ++linked) {
        links[linked].older =
            std::exchange(newest(links[linked].hash), static_cast<std::uint32_t>(linked + 1));
    }
}

void WriteBatch::Lookup::rewind(std::size_t bytes) {
    for (; !links.empty() && links.back().offset >= bytes; links.pop_back()) {
        newest(links.back().hash) = links.back().older;
    }
    coveredBytes = std::min(coveredBytes, bytes);
    folds.erase(folds.upper_bound(static_cast<std::uint32_t>(links.size())), folds.end());
}

// A series of upserts leaves a fold after each stretch of it, so that a later call, also after a
// rewind, goes back no further than one stretch. A stretch has at least the bytes of the fold
// before it, so the folds' memory goes with that of the messages.
void WriteBatch::Lookup::foldInto(MessageFold& fold, const Section& section, Bytes key) {
    constexpr std::size_t shortestStretch = 4;
    const auto messageOf = [&](std::uint32_t number) {
        return section.messageAt(links[number - 1].offset);
    };
    const auto hash = static_cast<std::uint32_t>(checksum(key));
    std::vector<std::uint32_t> upserts; // Newest first.
    std::optional<Message> beneath;
    for (std::uint32_t number = newest(hash); number != 0 && !beneath;
         number = links[number - 1].older) {
        if (links[number - 1].hash != hash || messageOf(number).key != key) {
            continue;
        }
        if (messageOf(number).kind != MessageKind::Upsert) {
            beneath = messageOf(number);
        } else if (const auto kept = folds.find(number); kept != folds.end()) {
            beneath = kept->second.message(key);
        } else {
            upserts.push_back(number);
        }
    }

    const auto foldFrom = [&](std::size_t first, MessageFold& into) {
        for (std::size_t i = first; i < upserts.size(); ++i) {
            into.addOlder(messageOf(upserts[i]));
        }
        if (beneath) {
            into.addOlder(*beneath);
        }
    };
    std::size_t stretchBytes = 0;
    for (std::size_t first = upserts.size(); first-- > 0;) {
        stretchBytes += memoryOf(messageOf(upserts[first]));
        if (upserts.size() - first >= shortestStretch &&
            (!beneath || stretchBytes >= beneath->value.size())) {
            MessageFold& kept = folds[upserts[first]];
            foldFrom(first, kept);
            beneath = kept.message(key);
            upserts.resize(first);
            stretchBytes = 0;
        }
    }
    foldFrom(0, fold);
}

void WriteBatch::foldInto(MessageFold& fold, TreeId tree, Bytes key) {
    const Section* found = find(tree);
    if (found == nullptr) {
        return;
    }
    lookups_.resize(sections_.size());
    Lookup& lookup = lookups_[found - sections_.data()];
    lookup.cover(*found);
    lookup.foldInto(fold, *found, key);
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
