// Any bytes as a block on disk. One that is accepted must come back the same through each codec.
#include "engine/ft/storage/block_codec.h"

using namespace fernbench;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    ByteReader frame({data, size});
    frame.take(1);
    if (frame.varint() > mebibyte) { // Valid, but slow to allocate.
        return -1;
    }
    const auto block = ft::unpack({data, size});
    if (!block || (*block)->size() > 10'000) {
        return 0;
    }
    std::string packed;
    appendPacked(packed, **block, size % 40, {static_cast<ft::Codec>(size % 5)});
    const ft::BlockPtr again = ft::unpack(packed).value();
    FB_CHECK(again->size() == (*block)->size());
    for (std::size_t i = 0; i < again->size(); ++i) {
        const ft::Message a = (**block)[i];
        const ft::Message b = (*again)[i];
        FB_CHECK(a.key == b.key && a.value == b.value && a.kind == b.kind);
    }
    return 0;
}
