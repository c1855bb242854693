// The fixed-width code, and keys that share their starts. The stored forms follow docs/format.md.
#include "engine/ft/storage/block_codec.h"
#include "engine/ft/storage/block_writer.h"
#include "engine/ft/storage/compression.h"
#include "engine/ft/storage/fixed_code.h"
#include "tests/support/expect.h"

#include <random>
#include <set>

namespace fernbench::test {
namespace {

using namespace std::string_literals;

std::optional<std::string> decoded(Bytes coded, std::size_t size) {
    std::string plain(size, '?');
    return ft::readFixedCode(plain, coded) ? std::optional(plain) : std::nullopt;
}

std::string evenlyFrom(unsigned alphabet, std::size_t size, std::mt19937_64& random) {
    std::string text(size, '\0');
    for (char& byte : text) {
        byte = static_cast<char>(random() % 200 == 0 ? random() : 255 - random() % alphabet);
    }
    return text;
}

TEST(FixedCode, AnyBytesComeBackAndTakeTheWidthOfTheirAlphabet) {
    std::mt19937_64 random(1);
    for (unsigned width = 1; width <= 8; ++width) {
        for (const std::size_t size : {0, 1, 7, 8, 9, 63, 64, 65, 72, 4000}) {
            const std::string plain = evenlyFrom(1U << width, size, random);
            std::string coded;
            ft::appendFixedCode(coded, plain);
            ASSERT_EQ(decoded(coded, size), plain);
            EXPECT_TRUE(width == 8 || coded.size() < size * width / 8 + size / 50 + 48);
            coded.pop_back();
            EXPECT_EQ(decoded(coded, size), std::nullopt);
        }
    }
}

TEST(FixedCode, TheStoredFormIsRead) {
    std::string coded(32, '\0');
    coded['a' / 8] = 0b11110; // From a to d.
    coded += "\xe4\x1b\x03\x00"s;
    EXPECT_EQ(decoded(coded, 9), "abcddcbad");
    EXPECT_EQ(decoded(coded + "\x01X\x07Y", 9), "aXcddcbaY");
    EXPECT_EQ(decoded(coded + "\x01X\x08Y", 9), std::nullopt);
    coded['a' / 8] = 0b01110;
    EXPECT_EQ(decoded(coded, 9), std::nullopt);
}

TEST(FixedCode, ItIsUsedOnlyWhereItIsHardlyLarger) {
    std::mt19937_64 random(2);
    const std::string even = evenlyFrom(64, 4000, random);
    for (const auto& [plain, codec] : {std::pair(even, 5), {even + even, 2}}) {
        std::string frame;
        std::string scratch;
        ft::appendQuickToRead(frame, plain, {});
        EXPECT_EQ(frame.front(), codec);
        EXPECT_EQ(must(ft::decompress(frame, scratch)), plain);
    }
}

/// Three keys of two, three and one bytes, with empty values.
Result<ft::BlockPtr> keysSharing(const std::string& shared, const std::string& tails) {
    const std::string plain = "\3\0\0\2\3\1\1\4"s + shared + tails + "\1\0"s;
    return ft::unpack("\0\0"s + static_cast<char>(plain.size()) + plain);
}

TEST(SharedStarts, TheStoredFormIsRead) {
    const ft::BlockPtr block = must(keysSharing("\0\2\0"s, "abcd"));
    EXPECT_THAT((std::array{block->keys()[0], block->keys()[1], block->keys()[2]}),
                testing::ElementsAre("ab", "abc", "d"));
    for (const std::string& tooMuch : {"\1\1\0"s, "\0\3\0"s, "\0\0\2"s}) {
        EXPECT_EQ(errorOf(keysSharing(tooMuch, tooMuch[1] == 3 ? "abc" : "abcd")),
                  "a block is malformed");
    }
}

TEST(SharedStarts, ALongStartIsStoredOnce) {
    std::mt19937_64 random(3);
    const std::string start = evenlyFrom(256, 30'000, random);
    for (const int firstNumber : {0, 100}) { // Of several lengths, and of one.
        ft::BlockWriter out(SIZE_MAX);
        std::set<std::string> keys;
        for (int number = firstNumber; number < firstNumber + 50; ++number) {
            keys.insert(start + std::to_string(number));
        }
        for (const std::string& key : keys) {
            out.add({key, "value"});
        }
        std::string packed;
        ft::appendPacked(packed, *out.take().front(), 0, {ft::Codec::Lz4});
        EXPECT_LT(packed.size(), start.size() + 600);
        const ft::BlockPtr block = must(ft::unpack(packed));
        ASSERT_EQ(block->size(), keys.size());
        for (std::size_t i = 0; const std::string& key : keys) {
            ASSERT_TRUE(block->keys()[i++] == key);
        }
    }
}

} // namespace
} // namespace fernbench::test
