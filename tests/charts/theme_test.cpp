#include "charts/figure/theme.h"
#include "tests/support/expect.h"

namespace fernbench::test {
namespace {

TEST(Theme, ATargetHasItsRowsLookAndOneWithoutARowIsGrey) {
    const auto colors = [](const charts::Identity& identity) {
        std::vector<std::string> names;
        for (const charts::Theme& theme :
             {charts::Theme::light(), charts::Theme::dark(), charts::Theme::print()}) {
            names.push_back(theme.colorOf(identity).name().toStdString());
        }
        return names;
    };
    EXPECT_THAT(colors({"ft"}), ElementsAre("#009469", "#22c396", "#000000"));
    EXPECT_THAT(colors({"innodb", 1}), ElementsAre("#6e2c00", "#ffd3a8", "#858585"));
    EXPECT_THAT(colors({"unheard-of"}), ElementsAre("#7d8790", "#7d8790", "#555555"));
}

TEST(Theme, OnlyInPrintDoesAPeerNeedDashes) {
    EXPECT_EQ(charts::Theme::light().penOf({"myisam"}, 1).style(), Qt::SolidLine);
    EXPECT_EQ(charts::Theme::print().penOf({"innodb"}, 1).style(), Qt::SolidLine);
    EXPECT_THAT(charts::Theme::print().penOf({"myisam"}, 1).dashPattern(),
                ElementsAre(3.5, 2, 0.2, 2));
    EXPECT_THAT(charts::Theme::print().penOf({"unheard-of"}, 1).dashPattern(),
                ElementsAre(0.2, 2, 0.2, 4.5));
}

} // namespace
} // namespace fernbench::test
