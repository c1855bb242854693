#include "harness/import/text_file.h"
#include "tests/harness/import/loaded_file.h"

#include <algorithm>

namespace fernbench::test {
namespace {

std::string utf16Of(std::u16string_view text, bool isBigEndian) {
    std::string bytes;
    for (const char16_t unit : text) {
        bytes += static_cast<char>(isBigEndian ? unit >> 8 : unit);
        bytes += static_cast<char>(isBigEndian ? unit : unit >> 8);
    }
    return bytes;
}

TEST(Encoding, ShortWesternTextIsNotTakenForAnotherLanguage) {
    for (const auto& [western, text] : TextPairs{{"caf\xe9", "café"},
                                                 {"5\xb0", "5°"},
                                                 {"\xe9", "é"},
                                                 {"5 \x80", "5 €"},
                                                 {"S\xe3o", "São"},
                                                 {"it\x92s", "it’s"},
                                                 {"informa\xe7\xf5"
                                                  "es",
                                                  "informações"}}) {
        for (const std::string end : {"", "\n"}) {
            EXPECT_THAT(rowsLoadedFrom(fmt::format("1,2,{}{}", western, end)),
                        ElementsAre("1|2|" + text));
            EXPECT_THAT(rowsLoadedFrom(fmt::format("1,2,{}{}", text, end)),
                        ElementsAre("1|2|" + text));
        }
    }
    EXPECT_THAT(decisionsOn("a\ncafé\n"), HasSubstr("read as UTF-8 (--encoding"));
    EXPECT_THAT(decisionsOn("a\ncafe\n"), HasSubstr("read as ASCII (--encoding"));
}

TEST(Encoding, WesternUnitsAreNotTakenForChinese) {
    std::string lines;
    for (int i = 0; i < 50; ++i) {
        lines += "1,5 \xb5M\n2,3 \xb5g\n";
    }
    EXPECT_EQ(rowsLoadedFrom(lines).back(), "2|3 µg");
}

TEST(Encoding, ItIsFoundHoweverLateTheTextLeavesAscii) {
    const TempFolder folder;
    for (const std::size_t ascii : {4095, 262'143, 262'144, 600'000}) {
        const std::string start(ascii, 'x');
        for (const std::string last : {"é€\n", "\xe9\x80\n"}) {
            const std::string text = must(workload::readTextFile(folder.write("t", start + last)));
            EXPECT_EQ(text.substr(ascii), "é€\n") << ascii;
        }
    }
    EXPECT_THAT(decisionsOn(manyLinesOf("1,some plain text\n") + "2,K\xf6ln\n"),
                HasSubstr("read as windows-1252"));
}

TEST(Encoding, Utf16IsReadWithOrWithoutItsMark) {
    for (const bool isBigEndian : {false, true}) {
        for (const std::u16string mark : {u"", u"\ufeff"}) {
            const std::string bytes = utf16Of(mark + u"a\n東京😀\n", isBigEndian);
            EXPECT_THAT(must(loadText(bytes)), ElementsAre("a VARCHAR(3)", "東京😀"));
            EXPECT_THAT(rowsLoadedFrom(bytes, "CREATE TABLE t (a BLOB)"), ElementsAre("東京😀"));
            EXPECT_THAT(errorOf(loadText(bytes + "x")),
                        HasSubstr("ends in the middle of a character"));
        }
    }
}

TEST(Encoding, JapaneseIsRecognised) {
    const std::string line =
        "1,\x82\xb1\x82\xea\x82\xcd\x93\xfa\x96\x7b\x82\xcc\x95\x5c\x82\xc5\x82\xb7\n";
    EXPECT_EQ(rowsLoadedFrom(line + line + line + line).back(), "1|これは日本の表です");
}

TEST(Encoding, TheOneTakenIsNamedAndTheUserCanChooseAnother) {
    const std::string text = "id,city\n1,\xca\xe0\xe7\xe0\xed\xfc\n";
    EXPECT_THAT(decisionsOn(text), HasSubstr("read as windows-1252 (--encoding"));
    for (const std::string sql : {"", "CREATE TABLE t (id BLOB, city TEXT)"}) {
        EXPECT_THAT(rowsLoadedFrom(text, sql, {{"encoding", "cp1251"}}), ElementsAre("1|Казань"));
        EXPECT_THAT(errorOf(loadText(text, sql, {{"encoding", "utf8mb4"}})),
                    HasSubstr("line 2: it has bytes that are not UTF-8"));
    }
    EXPECT_THAT(rowsLoadedFrom("1,\x80\n", "", {{"encoding", "latin1"}}), ElementsAre("1|€"));
    for (const std::string name : {"klingon", "", "../x"}) {
        EXPECT_THAT(errorOf(loadText(text, "", {{"encoding", name}})),
                    HasSubstr("is not a known encoding"));
    }
}

TEST(Encoding, BytesOfAnotherAreRefusedWithTheirLine) {
    const std::string lines = manyLinesOf("1,été à Köln\n");
    EXPECT_THAT(errorOf(loadText(lines + "2,K\xf6ln\n")),
                HasSubstr(fmt::format("line {}: it has bytes that are not UTF-8",
                                      std::ranges::count(lines, '\n') + 1)));
}

} // namespace
} // namespace fernbench::test
