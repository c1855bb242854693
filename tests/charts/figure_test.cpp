#include "charts/export.h"
#include "tests/support/example_run.h"
#include "tests/support/expect.h"
#include "tests/support/sandbox.h"

#include <QImage>
#include <QXmlStreamReader>

namespace fernbench::test {
namespace {

using results::Unit;

TEST(Scale, EndsAndTicksAreRound) {
    EXPECT_THAT(charts::Scale::linear(730, Unit::Count).ticks(5),
                ElementsAre(0, 200, 400, 600, 800));
    EXPECT_THAT(charts::Scale::linear(3.9 * 1024 * 1024, Unit::Bytes).ticks(3),
                ElementsAre(0, 2 << 20, 4 << 20));
    EXPECT_THAT(charts::Scale::logarithmic(3, 700, Unit::Count).ticks(9),
                ElementsAre(1, 10, 100, 1000));
    EXPECT_EQ(charts::Scale::logarithmic(3, 700, Unit::Count).shareOf(0), 0);
    EXPECT_EQ(charts::Scale::linear(results::absent, Unit::Count).high, 1);
}

TEST(Figure, BandsAndStallsLieWhereTheyHappenedOnEitherAxis) {
    const std::array runs{exampleRun()};
    const charts::Figure byRows = charts::buildFigure(runs, {});
    EXPECT_EQ(byRows.axis.high, 2000);
    EXPECT_DOUBLE_EQ(byRows.lanes[0].checkpoints.at(0).start, 500);
    EXPECT_DOUBLE_EQ(byRows.lanes[1].stalls.at(0).end, 900);
    EXPECT_EQ(byRows.tracks[0].scale.low, 0);

    const charts::Figure byTime = charts::buildFigure(runs, {.axis = results::Axis::Seconds});
    EXPECT_EQ(byTime.axis.high, 10);
    EXPECT_DOUBLE_EQ(byTime.lanes[1].stalls.at(0).end, 4.5);
}

class Export : public testing::Test {
protected:
    Export() { runs[0].summary.profile = runs[1].summary.profile = "<b>R&D</b> %1"; }

    std::string written(const std::string& name) const {
        must(charts::exportRuns(runs, {}, box / name));
        return box / name;
    }

    static auto readsWell() {
        return AllOf(HasSubstr("<b>R&D</b> %1"), HasSubstr("Throughput"),
                     HasSubstr("Compression ratio"), HasSubstr("checkpoint interval 5s"),
                     HasSubstr("5.00×"), HasSubstr("fernbench run example"));
    }

    Sandbox box;
    std::array<results::Run, 2> runs{exampleRun(1, "5s"), exampleRun(2, "1m")};
};

TEST_F(Export, APngShowsEachTrialsCurves) {
    const QImage image(QString::fromStdString(written("a.png")));
    ASSERT_GT(image.width(), 2000);
    for (const charts::Identity& identity :
         {charts::Identity{"ft"}, {"innodb"}, {"ft", 1}, {"innodb", 1}}) {
        const QRgb color = charts::Theme::light().colorOf(identity).rgb();
        int columns = 0;
        for (int x = 0; x < image.width() * 2 / 3; ++x) {
            int y = image.height() / 3;
            while (y < image.height() && image.pixel(x, y) != color) {
                ++y;
            }
            columns += y < image.height() ? 1 : 0;
        }
        EXPECT_GT(columns, 200) << identity.target << identity.variant;
    }
}

TEST_F(Export, AnSvgIsWellFormedVectorsWithRealText) {
    const std::string svg = contentsOf(written("a.svg"));
    QXmlStreamReader reader(QByteArray::fromStdString(svg));
    reader.readNextStartElement();
    EXPECT_THAT(reader.readElementText(QXmlStreamReader::IncludeChildElements).toStdString(),
                readsWell());
    EXPECT_FALSE(reader.hasError());
    EXPECT_THAT(svg, Not(HasSubstr("<image")));
}

TEST_F(Export, APdfIsOnePageWithRealText) {
    const std::string text = box.run({"pdftotext", written("a.pdf"), "-"}).output;
    EXPECT_THAT(text, readsWell());
    EXPECT_EQ(std::ranges::count(text, '\f'), 1);
}

TEST_F(Export, AFailureNamesTheFileAndSparesWhatIsThere) {
    const std::string notes = box.write("notes.txt", "mine");
    EXPECT_THAT(errorOf(charts::exportRuns(runs, {}, notes)),
                HasSubstr("notes.txt: the name must end in .png"));
    EXPECT_EQ(contentsOf(notes), "mine");
    EXPECT_THAT(errorOf(charts::exportRuns(runs, {}, box / "no/a.png")),
                HasSubstr("cannot write " + box / "no/a.png"));
    EXPECT_THAT(errorOf(charts::exportRuns(runs, {"insrt"}, box / "a.png")),
                HasSubstr("did you mean 'insert'?"));
}

} // namespace
} // namespace fernbench::test
