// Any bytes as a block on disk. One that is accepted must come back the same through each codec.
#include "engine/ft/storage/block_codec.h"
#include "engine/ft/storage/slices.h"

using namespace fernbench;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    ByteReader frame({data, size});
    frame.take(1);
    if (frame.varint() > mebibyte) { // Valid, but slow to allocate.
        return -1;
    }
    ft::Slices slices({data, size});
    slices.seek("key", "last key");
    const auto block = slices.atEnd() ? ft::unpack({data, size}) : slices.join();
    if (!block || (*block)->size() > 10'000) {
        return 0;
    }
    std::string packed;
    const auto cut = static_cast<ft::Cut>(size % 4);
    const bool inSlices = cut == ft::Cut::Halves || cut == ft::Cut::Quarters;
    ft::appendCut(packed, **block, cut, size % 40, {static_cast<ft::Codec>(size % 5)});
    const ft::BlockPtr again = (inSlices ? ft::Slices(packed).join() : ft::unpack(packed)).value();
    FB_CHECK(again->size() == (*block)->size());
    for (std::size_t i = 0; i < again->size(); ++i) {
        const ft::Message a = (**block)[i];
        const ft::Message b = (*again)[i];
        FB_CHECK(a.key == b.key && a.value == b.value && a.kind == b.kind);
    }
    return 0;
}
