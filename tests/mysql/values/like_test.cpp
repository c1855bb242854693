#include "engine/mysql/values/like.h"

#include <gmock/gmock.h>

namespace fernbench::mysql {

TEST(MysqlLike, CaseIsIgnoredOnlyWhenAskedFor) {
    EXPECT_TRUE(matchesLike("Max_Connections", "max\\_c%S", true));
    EXPECT_FALSE(matchesLike("Max_Connections", "max\\_c%S", false));
}

TEST(MysqlLike, APatternThatWouldBacktrackForEverIsAnswered) {
    std::string pattern;
    for (int i = 0; i < 1000; ++i) {
        pattern += "%a_";
    }
    const std::string text(5000, 'a');
    EXPECT_FALSE(matchesLike(text, pattern + "%b%", false));
    EXPECT_TRUE(matchesLike(text + "b", pattern + "%b%", false));
}

} // namespace fernbench::mysql
