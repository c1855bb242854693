// Any bytes as a store's log. They follow a record with a valid header, whose payload they also
// give, since a fuzzer cannot guess checksums. The store must be refused as damaged, or be sound.
#include "engine/ft/storage/log_format.h"
#include "tests/support/simulation.h"

using namespace fernbench;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    static test::Simulation original;
    if (!original.store) {
        FB_CHECK(original.open().has_value());
        original.createTrees(2);
    }
    const Bytes input(data, size);
    const Bytes payload = input.substr(0, input.find("\xff\xff\xff"));
    test::Simulation sim;
    sim.options.mayOpenReadOnly = false;
    sim.disk.copyFrom(original.disk);
    sim.disk.inode("store/" + sim.disk.list("store")->back()).current =
        ft::RecordHeader{static_cast<std::uint32_t>(payload.size()), 2, 1, checksum(payload)}
            .encode()
            .append(input);

    if (const Status opened = sim.open(); !opened) {
        FB_CHECK(opened.error().code == ErrorCode::Damaged);
        return 0;
    }
    const ft::Snapshot replayed = sim.store->snapshot();
    FB_CHECK(sim.store->optimize() && sim.store->verify().value().empty());
    for (const ft::TreeId tree : replayed.trees()) {
        FB_CHECK(test::contentsOf(replayed, tree).value() ==
                 test::contentsOf(sim.store->snapshot(), tree).value());
    }
    return 0;
}
