#include "engine/base/bytes.h"
#include "engine/base/text.h"
#include "harness/settings/setting_table.h"
#include "harness/settings/settings.h"
#include "harness/settings/units.h"
#include "tests/support/expect.h"

namespace fernbench::test {
namespace {

using namespace workload;

TEST(Units, AreReadAsPeopleTypeThem) {
    for (const char* text : {"128MiB", "128M", "128 mb", "131072K", "0.125 GB", "134217728"}) {
        EXPECT_EQ(must(parseBytes(text)), 128 * mebibyte) << text;
    }
    for (const char* text : {"90s", "1.5m", "90000ms", " 90 seconds "}) {
        EXPECT_EQ(must(parseDuration(text)), 90s) << text;
    }
    for (const char* text : {"1M", "1e6", "1_000_000", "1,000,000", "1000k"}) {
        EXPECT_EQ(must(parseCount(text)), 1'000'000U) << text;
    }
}

TEST(Units, WhatIsUnclearIsRefused) {
    for (const char* text : {"", "M", "-1M", "12 parsecs", "1,5G", "nan", "1e99"}) {
        EXPECT_THAT(errorOf(parseBytes(text)), HasSubstr("is not a size")) << text;
    }
    for (const char* text : {"10", "10MiB", "-5s", "infs"}) {
        EXPECT_THAT(errorOf(parseDuration(text)), HasSubstr("is not a time")) << text;
    }
    for (const char* text : {"1.5", "2MiB", "1,00"}) {
        EXPECT_THAT(errorOf(parseCount(text)), HasSubstr("is not a count")) << text;
    }
}

TEST(Settings, EachDefaultIsInItsOwnSpelling) {
    for (const SettingInfo& info : settingTable()) {
        EXPECT_EQ(must(info.normalise(info.defaultValue)), info.defaultValue);
    }
}

TEST(Settings, EachRowHasAFieldOfItsOwn) {
    for (const SettingInfo& changed : settingTable()) {
        for (const std::string& value : split(changed.range, ',')) {
            Settings settings;
            must(changed.read(value, settings));
            for (const SettingInfo& info : settingTable()) {
                EXPECT_EQ(info.spell(settings), &info == &changed ? value : info.defaultValue)
                    << changed.name;
            }
        }
    }
}

TEST(Settings, EachWordIsTheValueThatItNames) {
    const auto with = [](const char* name, const char* value) {
        Settings settings;
        must(settings.set(name, value));
        return settings;
    };
    EXPECT_EQ(with("durability", "commit").durability, ft::Durability::Commit);
    EXPECT_EQ(with("durability", "1s").durability, ft::Durability::EverySecond);
    EXPECT_EQ(with("indexes", "After").indexes, IndexTiming::After);
    EXPECT_EQ(with("ft.checkpoint_pacing", "eager").ftPacing, ft::Pacing::Eager);
    EXPECT_EQ(with("ft.recovery_target", "2s").ftRecoveryTarget, std::chrono::seconds(2));
    EXPECT_TRUE(with("ft.upsert", "read").ftUpsertsRead);
    EXPECT_EQ(with("ft.compression", "lz4").ftCompression.codec, ft::Codec::Lz4);
    EXPECT_EQ(with("ft.compression", "zlib").ftCompression.codec, ft::Codec::Zlib);
    EXPECT_EQ(with("ft.compression", "lzma").ftCompression.codec, ft::Codec::Lzma);
    EXPECT_EQ(with("ft.compression", "ZSTD:9").ftCompression.level, 9);
    EXPECT_EQ(with("server.Max-Connections", " 7").serverVariables.at("max_connections"), "7");
}

TEST(Settings, AMistakeIsNamedAndChangesNothing) {
    Settings settings;
    must(settings.set("memory", "1.5 GB"));
    EXPECT_EQ(errorOf(settings.set("memory", "1K")),
              "memory: 1KiB is outside the range 16MiB to 1TiB");
    EXPECT_EQ(settings.text("memory"), "1536MiB");
    EXPECT_THAT(errorOf(settings.set("memroy", "1G")), HasSubstr("did you mean 'memory'?"));
    EXPECT_THAT(errorOf(settings.set("fanout", "8")), HasSubstr("did you mean 'ft.fanout'?"));
    EXPECT_THAT(errorOf(settings.set("ft.compression", "zstd:40")), HasSubstr("zstd:1 to zstd:19"));
    EXPECT_THAT(errorOf(settings.set("server.x'; --", "1")), HasSubstr("cannot be the name"));
}

} // namespace
} // namespace fernbench::test
