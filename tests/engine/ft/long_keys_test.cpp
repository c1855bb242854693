// Keys that are longer than what a run keeps of its bounds. The model tests have such keys too.
#include "engine/ft/loader.h"
#include "engine/ft/storage/block_writer.h"
#include "engine/ft/storage/run_reader.h"
#include "tests/support/store_test.h"

namespace fernbench::test {
namespace {

constexpr std::size_t keptBytes = ft::KeyBounds::keptBytes;

TEST(KeyBounds, TheyEncloseTheKeysAndAreCutOnlyOnce) {
    for (const std::size_t length : {std::size_t{0}, keptBytes - 1, keptBytes, 4 * keptBytes}) {
        for (const char filler : {'\0', 'k', '\xfe', '\xff'}) {
            for (const char* const end : {"", "a", "\xff", "\xff\xff-"}) {
                const std::string key = std::string(length, filler) + end;
                const ft::KeyBounds bounds(key, key);
                EXPECT_TRUE(bounds.contains(key));
                EXPECT_EQ(ft::KeyBounds(bounds.low(), bounds.high()), bounds);
                EXPECT_EQ(bounds.areExact(), key.size() < keptBytes);
                EXPECT_TRUE(filler == '\xff' || bounds.memoryBytes() <= 2 * keptBytes + 4);
            }
        }
    }
}

TEST(KeyBounds, AReferenceOfFormatOneHasTheWholeKeys) {
    const ft::LiveOptions options({});
    SimulatedDisk disk;
    ft::DataFile data(must(disk.open("store/data", {.create = true})), 0, 0);
    ft::RunPool pool(data, options);
    const std::string key(4 * keptBytes, 'k');
    const ft::KeyBounds cut(key, key);
    ft::BlockWriter out(SIZE_MAX);
    out.add({key, "value"});
    std::string reference;
    ft::RunPtr run = ft::Run::create(pool, out.take(), {}, 0);
    must(run->write());
    run->appendReference(reference);
    run.reset();

    const auto spelled = [](Bytes low, Bytes high) {
        std::string both;
        appendSized(both, low);
        appendSized(both, high);
        return both;
    };
    const std::string stored = spelled(cut.low(), cut.high());
    reference.replace(reference.find(stored), stored.size(), spelled(key, key));
    ByteReader in(reference);
    ft::Run::Known known;
    const ft::RunPtr old = must(ft::Run::readReference(pool, in, known, false));
    EXPECT_EQ(old->summary().bounds, cut);
    EXPECT_EQ(must(ft::RunReader(*old, key, ft::ReadPurpose::Lookup).next())->values()[0], "value");
}

class LongKeys : public SimulatedStoreTest {
protected:
    LongKeys() {
        sim.options.blockBytes = 16 * kibibyte;
        sim.options.leafBytes = sim.options.nodeBytes = 128 * kibibyte;
        sim.options.memoryBytes = 512 * kibibyte;
    }

    /// They differ after `shared` bytes.
    static Contents rows(int count, std::size_t shared) {
        Contents all;
        for (int i = 0; i < count; ++i) {
            std::string key = std::string(shared, 'k') + std::to_string(i * 7919 % 99'991);
            key.resize(8 * kibibyte, '.');
            all.emplace(std::move(key), std::to_string(i));
        }
        return all;
    }
};

TEST_F(LongKeys, AStoreOfManyDoesNotKeepThemInMemory) {
    start();
    const Contents contents = rows(1500, 0);
    std::vector<const Contents::value_type*> shuffled;
    for (const auto& row : contents) {
        shuffled.push_back(&row);
    }
    std::ranges::shuffle(shuffled, std::mt19937_64(1));
    for (const auto* row : shuffled) {
        must(put(row->first, row->second));
    }
    must(sim.open());
    EXPECT_LT(sim.store->statistics().memoryBytes, sim.options.memoryBytes);
    EXPECT_EQ(stored(), contents);
    EXPECT_TRUE(must(sim.store->verify()).empty());
}

TEST_F(LongKeys, ALoaderPartsLeavesThatBeginAlike) {
    start();
    const Contents contents = rows(300, 2 * keptBytes);
    ft::Loader loader = must(ft::Loader::open(*sim.store, {tree}, {.threads = 1}));
    for (const auto& [key, value] : contents) {
        must(loader.put(tree, key, value));
    }
    must(must(std::move(loader).finish()).submit());
    must(sim.open());
    ASSERT_GE(levels(), 3U);
    for (const auto& [key, value] : contents) {
        ASSERT_EQ(must(sim.store->snapshot().get(tree, key)), value);
    }
    EXPECT_TRUE(must(sim.store->verify()).empty());
}

} // namespace
} // namespace fernbench::test
