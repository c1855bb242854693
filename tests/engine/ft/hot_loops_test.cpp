// Sorting, merging and packing against plain containers, at sizes that reach their quick paths.
#include "engine/ft/storage/block_codec.h"
#include "engine/ft/tree/merger.h"
#include "engine/ft/tree/sorting.h"
#include "tests/support/expect.h"

#include <map>
#include <random>

namespace fernbench::test {

namespace {

using Kind = ft::MessageKind;
using Folded = std::map<std::string, std::pair<Kind, std::string>>;

/// Each seed gives another family of keys and values.
class Messages {
public:
    explicit Messages(std::uint64_t seed)
        : random(seed), lead_(pick(3) == 0 ? pick(40) : 0, 'p'), keyBytes_(1 + pick(40)),
          valueBytes_(pick(50)), isMixed_(pick(2) == 0), hasOnlyPuts_(pick(2) == 0) {
        for (unsigned& choices : choices_) {
            choices = std::array{1U, 1U, 1U, 2U, 5U, 256U}[pick(6)];
        }
    }

    unsigned pick(unsigned count) { return random() % count; }

    /// The model gets the same messages, as newer than those that it has.
    ft::WriteBatch batch(unsigned count, Folded& model) {
        ft::WriteBatch made;
        for (; count > 0; --count) {
            const std::string key = lead_ + text(keyBytes_, 0);
            const std::string value = text(valueBytes_, 40);
            const auto kind = static_cast<Kind>(hasOnlyPuts_ ? 0 : pick(3));
            const ft::Upsert upsert = ft::Upsert(value).add({0, 1}, 1);
            kind == Kind::Put
                ? made.put({}, key, value)
                : (kind == Kind::Delete ? made.erase({}, key) : made.upsert({}, key, upsert));
            ft::MessageFold fold;
            fold.addOlder({key,
                           kind == Kind::Upsert
                               ? upsert.encoded()
                               : Bytes(value).substr(0, kind == Kind::Put ? value.size() : 0),
                           kind});
            if (const auto older = model.find(key); older != model.end()) {
                fold.addOlder({key, older->second.second, older->second.first});
            }
            model[key] = {fold.message(key).kind, std::string(fold.message(key).value)};
        }
        return made;
    }

    ft::Blocks run(Folded& model) {
        return ft::sortedBlocks(
            batch(1 + pick(pick(3) == 0 ? 3000 : 100), model).sections().front(), 64 << pick(11));
    }

    std::mt19937_64 random;

private:
    std::string text(unsigned longest, unsigned firstPlace) {
        std::string made(isMixed_ ? longest - pick(longest / 2 + 1) : longest, '\0');
        for (std::size_t place = 0; place < made.size(); ++place) {
            made[place] = static_cast<char>(pick(choices_[firstPlace + place]));
        }
        return made;
    }

    std::string lead_;
    unsigned keyBytes_;
    unsigned valueBytes_;
    bool isMixed_;
    bool hasOnlyPuts_;
    std::array<unsigned, 90> choices_{};
};

void addInOrder(Folded& all, const ft::Message& message) {
    ASSERT_TRUE(all.empty() || all.rbegin()->first < message.key);
    all.emplace_hint(all.end(), message.key, std::pair(message.kind, message.value));
}

Folded messagesIn(const ft::Blocks& blocks) {
    Folded all;
    for (const ft::BlockPtr& block : blocks) {
        for (std::size_t i = 0; i < block->size(); ++i) {
            addInOrder(all, (*block)[i]);
        }
    }
    return all;
}

Folded asEntries(const Folded& model) {
    Folded entries;
    for (const auto& [key, message] : model) {
        if (message.first != Kind::Delete) {
            entries[key] = {Kind::Put, std::string(message.first == Kind::Put
                                                       ? message.second
                                                       : ft::valueIfMissing(message.second))};
        }
    }
    return entries;
}

class GivenBlocks final : public ft::BlockSource {
public:
    explicit GivenBlocks(ft::Blocks blocks) : blocks_(std::move(blocks)) {}
    Result<ft::BlockPtr> next() override { return at_ < blocks_.size() ? blocks_[at_++] : nullptr; }

private:
    ft::Blocks blocks_;
    std::size_t at_ = 0;
};

TEST(HotLoops, ABatchIsSortedAndItsBlocksComeBackFromEachPacking) {
    for (std::uint64_t seed = 0; seed < 400; ++seed) {
        Messages messages(seed);
        Folded model;
        ft::Blocks blocks = messages.run(model);
        ASSERT_TRUE(messagesIn(blocks) == model) << "seed " << seed;
        for (ft::BlockPtr& block : blocks) {
            std::string packed;
            const unsigned codec = messages.pick(5);
            codec == 4
                ? appendLightlyPacked(packed, *block)
                : appendPacked(packed, *block, messages.pick(60), {static_cast<ft::Codec>(codec)});
            block = must(ft::unpack(packed));
        }
        ASSERT_TRUE(messagesIn(blocks) == model) << "packed, seed " << seed;
    }
}

TEST(HotLoops, RunsMergeAlikeOneByOneAndInBulkUpToEachEnd) {
    for (std::uint64_t seed = 0; seed < 120; ++seed) {
        Messages messages(seed);
        Folded model;
        std::vector<ft::Blocks> runs(1 + messages.pick(seed % 4 == 0 ? 24 : 4));
        std::generate(runs.rbegin(), runs.rend(), [&] { return messages.run(model); });
        const auto output = static_cast<ft::Merger::Output>(messages.pick(2));
        ft::Merger merger(output);
        for (const ft::Blocks& run : runs) {
            merger.add(std::make_unique<GivenBlocks>(run));
        }
        const std::string middle = std::next(model.begin(), std::ssize(model) / 2)->first;
        const Folded expected = output == ft::Merger::Output::Entries ? asEntries(model) : model;
        Folded merged;
        merger.stopAt(middle);
        for (ft::Message message; merger.next(message);) {
            addInOrder(merged, message);
        }
        ASSERT_TRUE(merged == Folded(expected.begin(), expected.lower_bound(middle)))
            << "seed " << seed;
        merger.stopAt({});
        ft::BlockWriter out(64 << messages.pick(10));
        while (merger.copyTo(out, out.rawBytes() + 1 + messages.pick(9000))) {
        }
        ASSERT_TRUE(messagesIn(out.take()) == Folded(expected.lower_bound(middle), expected.end()))
            << "seed " << seed;
    }
}

TEST(HotLoops, BlocksThatMeetNoOtherKeyAreNotCopied) {
    ft::Merger merger(ft::Merger::Output::Entries);
    ft::Blocks all;
    for (const char run : "ab"sv) {
        ft::WriteBatch batch;
        for (int i = 0; i < 1000; ++i) {
            batch.put({}, fmt::format("{}{:04}", run, i), "value");
        }
        const ft::Blocks blocks = ft::sortedBlocks(batch.sections().front(), 4096);
        all.insert(all.end(), blocks.begin(), blocks.end());
        merger.add(std::make_unique<GivenBlocks>(blocks));
    }
    ft::BlockWriter out(4096);
    merger.copyTo(out);
    EXPECT_EQ(out.take(), all);
}

TEST(HotLoops, SteadyBytesTakeNoRoomAndRandomOnesNoMoreThanTheirOwn) {
    std::mt19937_64 random(1); // NOLINT(cert-msc*)
    ft::BlockWriter out(SIZE_MAX);
    for (std::uint64_t i = 0; i < 2000; ++i) {
        std::string key(8, '\0');
        storeBigEndian(key.data(), 1'000'000 + 3 * i, 8);
        std::string value = "INV-00000";
        appendFixed(value, static_cast<std::uint16_t>(random()));
        out.add({key, value});
    }
    const ft::BlockPtr block = out.take().front();
    std::string packed;
    appendPacked(packed, *block, 0, {});
    EXPECT_LT(packed.size(), 2 * 2000 + 200U);
    packed.clear();
    appendLightlyPacked(packed, *block);
    EXPECT_LT(packed.size(), 4 * 2000 + 100U);
}

} // namespace

} // namespace fernbench::test
