// Blocks that are packed in slices.
#include "engine/ft/storage/block_writer.h"
#include "engine/ft/storage/slices.h"
#include "tests/support/store_test.h"

namespace fernbench::test {
namespace {

std::string randomLetters(std::mt19937_64& random, std::size_t count, unsigned alphabet = 26) {
    std::string letters(count, 'a');
    for (char& letter : letters) {
        letter = static_cast<char>('a' + random() % alphabet);
    }
    return letters;
}

ft::BlockPtr blockHolding(const Contents& contents) {
    ft::BlockWriter out(SIZE_MAX);
    for (const auto& [key, value] : contents) {
        out.add({key, value, value.empty() ? ft::MessageKind::Delete : ft::MessageKind::Put});
    }
    return out.take().front();
}

TEST(SlicedBlock, EachKeyIsInTheSliceThatASeekGives) {
    std::mt19937_64 random(1);
    for (int round = 0; round < 60; ++round) {
        Contents contents; // Many keys are the start of others.
        while (std::ssize(contents) <= round) {
            contents[randomLetters(random, random() % 9, 2)] = randomLetters(random, random() % 30);
        }
        const ft::BlockPtr block = blockHolding(contents);
        std::string packed;
        ft::appendCut(packed, *block, round % 3 == 0 ? ft::Cut::Halves : ft::Cut::Quarters, 0, {});
        const ft::BlockPtr whole = must(ft::Slices(packed).join());
        ASSERT_EQ(whole->size(), block->size());
        for (std::size_t i = 0; i < block->size(); ++i) {
            const ft::Message message = (*block)[i];
            ASSERT_TRUE((*whole)[i].key == message.key && (*whole)[i].value == message.value &&
                        (*whole)[i].kind == message.kind);
            ft::Slices slices(packed);
            slices.seek(message.key, block->lastKey());
            const ft::BlockPtr slice = must(slices.next());
            const std::size_t place = slice->lowerBound(message.key);
            ASSERT_TRUE(place < slice->size() && slice->keys()[place] == message.key);
        }
    }
}

TEST(SlicedBlock, OneThatIsCutShortIsDamaged) {
    std::string packed;
    ft::appendCut(packed, *blockHolding({{"a", "1"}, {"b", "2"}, {"c", "3"}}), ft::Cut::Quarters, 0,
                  {});
    packed.pop_back();
    EXPECT_EQ(ft::Slices(packed).join().error().code, ErrorCode::Damaged);
}

TEST(SlicedBlock, TheLessRowsShrinkTheFinerTheyAreCut) {
    std::mt19937_64 random(2);
    const std::string phrase = randomLetters(random, 100);
    Contents alike;
    Contents unlike;
    Contents tokens;
    for (int i = 0; i < 160; ++i) {
        alike[std::to_string(i)] = phrase;
        unlike[std::to_string(i)] = randomLetters(random, 100);
        tokens[std::to_string(i)] = randomLetters(random, 100, 128);
    }
    EXPECT_EQ(ft::bestCut(*blockHolding(alike), 0, {}), ft::Cut::Whole);
    EXPECT_EQ(ft::bestCut(*blockHolding(unlike), 0, {}), ft::Cut::Quarters);
    EXPECT_EQ(ft::bestCut(*blockHolding(tokens), 0, {}), ft::Cut::SmallBlocks);
}

TEST(SlicedBlock, LongKeysStayTogetherSoThatTheIndexIsSmall) {
    std::mt19937_64 random(4);
    Contents contents;
    while (contents.size() < 8) {
        contents[randomLetters(random, 8 * kibibyte, 128)] = "value";
    }
    const ft::BlockPtr block = blockHolding(contents);
    EXPECT_EQ(ft::bestCut(*block, 0, {}), ft::Cut::Quarters);
    EXPECT_EQ(ft::blocksToWrite({block}, ft::Cut::SmallBlocks).size(), 1U);
}

class SlicedStore : public SimulatedStoreTest {
protected:
    /// The values are drawn from an alphabet of that size.
    void compareWithMap(std::uint64_t blockBytes, unsigned alphabet);
};

void SlicedStore::compareWithMap(std::uint64_t blockBytes, unsigned alphabet) {
    sim.options.blockBytes = blockBytes;
    sim.options.leafBytes = 8 * blockBytes;
    sim.options.nodeBytes = 128 * kibibyte;
    sim.options.memoryBytes = 2 * (sim.options.nodeBytes + sim.options.leafBytes);
    start();
    std::mt19937_64 random(3);
    Contents model;
    for (int step = 0; step < 12'000; ++step) {
        const std::string key = randomLetters(random, 1 + random() % 14, 3);
        if (step % 5 == 0) {
            erase(key);
            model.erase(key);
        } else {
            must(put(key, model[key] = randomLetters(random, 100 + random() % 200, alphabet)));
        }
        sim.scheduler.step("ft-flush");
        if (step % 8 != 0) {
            continue;
        }
        const ft::Snapshot snapshot = sim.store->snapshot();
        const std::string wanted = randomLetters(random, 1 + random() % 7, 3);
        ASSERT_EQ(must(snapshot.get(tree, wanted)).value_or(""),
                  model.contains(wanted) ? model[wanted] : "");
        ft::Cursor up = must(snapshot.scan(tree, {wanted, ""}));
        ft::Cursor down = must(snapshot.scan(tree, {"", wanted}, ft::Direction::Backward));
        auto above = model.lower_bound(wanted);
        auto below = std::reverse_iterator(above);
        for (int i = 0; i < 20 && above != model.end() && below != model.rend(); ++i) {
            ASSERT_TRUE(must(up.next()) && up.key() == above++->first);
            ASSERT_TRUE(must(down.next()) && down.value() == below++->second);
        }
    }
    must(sim.open());
    EXPECT_EQ(stored(), model);
    EXPECT_TRUE(must(sim.store->verify()).empty());
}

TEST_F(SlicedStore, ReadsAgreeWithAMapWhileTheStoreOutgrowsItsMemory) {
    compareWithMap(8 * kibibyte, 26);
    // The mark of a sliced block, and the empty bound of its first slice.
    EXPECT_NE(dataFile().find(std::string("\0\x80\0\0", 4)), std::string::npos);
}

TEST_F(SlicedStore, RowsThatHardlyShrinkAreReadInSmallBlocks) {
    compareWithMap(16 * kibibyte, 128);
    must(sim.store->optimize());
    const Contents contents = stored();
    must(sim.open());
    const auto bytesToGet = [&](const std::string& key) {
        const std::uint64_t before = sim.store->statistics().readBytes;
        EXPECT_EQ(must(sim.store->snapshot().get(tree, key)), contents.at(key));
        return sim.store->statistics().readBytes - before;
    };
    // Up to three pages for the block, and one for the leaf's index.
    EXPECT_LE(bytesToGet(contents.begin()->first), 4 * ft::pageBytes);
    EXPECT_EQ(bytesToGet(contents.begin()->first), 0U);
}

} // namespace
} // namespace fernbench::test
