// What the cache keeps when it is full, and what a scan leaves in it.
#include "engine/ft/storage/cache.h"
#include "tests/support/store_test.h"

namespace fernbench::test {
namespace {

using ft::Cache;

/// Of an old unpacked block, an index and a new packed block, those left when one must go.
std::vector<bool> keptOfThree(bool hasRoomForAll) {
    Cache cache;
    std::uint64_t part = 0;
    for (const Cache::Worth worth :
         {Cache::Worth::Unpacking, Cache::Worth::DiskRead, Cache::Worth::PackedBlock}) {
        cache.insert({1, part++}, std::make_shared<const int>(), 1000, worth);
    }
    cache.shrinkTo(cache.figures().bytes - 1, hasRoomForAll);
    std::vector<bool> kept;
    while (kept.size() < part) {
        kept.push_back(cache.find({1, kept.size()}).item != nullptr);
    }
    return kept;
}

TEST(BlockCache, PackedCopiesGoFirstOnlyIfAllBlocksFitUnpacked) {
    EXPECT_EQ(keptOfThree(true), (std::vector{true, true, false}));
    EXPECT_EQ(keptOfThree(false), (std::vector{false, true, true}));
}

using ScanCaching = SimulatedStoreTest;

TEST_F(ScanCaching, AStoreThatFitsInMemoryIsReadOnce) {
    sim.options.memoryBytes = 16 * mebibyte;
    start();
    const Contents contents = fill(3000);
    must(sim.open());
    EXPECT_EQ(stored(), contents);
    const std::uint64_t reads = sim.store->statistics().reads;
    EXPECT_EQ(stored(), contents);
    EXPECT_EQ(sim.store->statistics().reads, reads);
}

} // namespace
} // namespace fernbench::test
