#include "engine/ft/upsert.h"
#include "tests/support/expect.h"

#include <random>

namespace fernbench::test {
namespace {

std::string applied(const ft::Upsert& upsert, std::string value) {
    ft::applyUpsert(upsert.encoded(), value);
    return value;
}

TEST(Upsert, EditsFieldsInOrder) {
    EXPECT_EQ(
        applied(ft::Upsert("").set({0, 1}, 'x').add({0, 1}, 1).max({1, 1}, 'm').min({2, 1}, 'a'),
                "abc"),
        "yma");
    EXPECT_EQ(applied(ft::Upsert("").setString(1, 1, "xyz"), "#\1a\2bc\1d"s), "#\1a\3xyz\1d"s);
}

TEST(Upsert, SumsStopAtTheEndsOfTheField) {
    EXPECT_EQ(applied(ft::Upsert("").add({0, 2}, 1'000'000), "ab"), "\xff\xff");
    EXPECT_EQ(applied(ft::Upsert("").add({0, 2}, -1'000'000), "ab"), std::string(2, '\0'));
    EXPECT_EQ(applied(ft::Upsert("").add({0, 1}, 100, 'z'), "a"), "z");
}

TEST(Upsert, AnEditBeyondTheValueIsSkipped) {
    EXPECT_EQ(applied(ft::Upsert("").set({1, 4}, 7).setString(9, 0, "x"), "ab"), "ab");
}

TEST(Upsert, CombiningDoesWhatTheTwoDoInTurn) {
    std::mt19937_64 random(1);
    const auto any = [&] {
        ft::Upsert upsert("0123\1a\1b");
        for (int edits = 0; edits < 3; ++edits) {
            const ft::Field field{static_cast<std::uint32_t>(random() % 3),
                                  static_cast<std::uint8_t>(1 + random() % 2)};
            const std::uint64_t number = random() % 400;
            switch (random() % 6) {
            case 0:
                upsert.set(field, number);
                break;
            case 1:
                upsert.min(field, number);
                break;
            case 2:
                upsert.max(field, number);
                break;
            case 3:
                upsert.setString(4, number % 2, std::to_string(number));
                break;
            default:
                upsert.add(field, Int128{number} - 200);
            }
        }
        return upsert;
    };
    for (int round = 0; round < 20'000; ++round) {
        const ft::Upsert older = any();
        const ft::Upsert newer = any();
        const std::string both = ft::combineUpserts(older.encoded(), newer.encoded());
        std::string value = "wxyz\2ab\1c";
        const std::string expected = applied(newer, applied(older, value));
        ft::applyUpsert(both, value);
        ASSERT_EQ(value, expected) << round;
        ASSERT_EQ(ft::valueIfMissing(both), applied(newer, "0123\1a\1b")) << round;
    }
}

TEST(Upsert, AHotKeysMessageStaysShort) {
    const ft::Upsert one = ft::Upsert(std::string(16, '\0')).add({0, 8}, 1).max({8, 8}, 5);
    std::string all(one.encoded());
    for (int i = 0; i < 10'000; ++i) {
        all = ft::combineUpserts(all, one.encoded());
    }
    EXPECT_LE(all.size(), one.encoded().size() + 4);
}

} // namespace
} // namespace fernbench::test
