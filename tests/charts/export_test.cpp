#include "charts/export/export.h"
#include "engine/base/text.h"
#include "tests/support/example_run.h"
#include "tests/support/expect.h"
#include "tests/support/sandbox.h"

#include <QImage>
#include <QXmlStreamReader>

namespace fernbench::test {
namespace {

class Export : public testing::Test {
protected:
    Export() {
        runs[0].summary.profile = runs[1].summary.profile = "<b>R&D</b> %1";
        runs[0].trials[0].pins = {{results::Mark::Kind::Note, 1, "<script>x</script>"}};
    }

    std::string written(const std::string& name, const charts::ExportOptions& options = {}) const {
        must(charts::exportRuns(runs, options, box / name));
        return box / name;
    }

    static auto readsWell() {
        return AllOf(HasSubstr("<b>R&D</b> %1"), HasSubstr("<script>x</script>"),
                     HasSubstr("SQL over a socket"), HasSubstr("Throughput"),
                     HasSubstr("Compression ratio"), HasSubstr("interval 5s"), HasSubstr("5.00×"),
                     HasSubstr("fernbench run example"));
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

TEST_F(Export, AMarkDoesNotFillTheCurvesWithItsColour) {
    const auto pixelsInked = [&] {
        charts::ExportOptions options;
        options.figure.tracks = {results::Metric::DiskBytes};
        options.figure.inRows = false;
        const QImage image(QString::fromStdString(written("a.png", options)));
        const QRgb color = charts::Theme::light().colorOf({"innodb", 1}).rgb();
        const auto* pixels = reinterpret_cast<const QRgb*>(image.constBits());
        return std::count(pixels, pixels + image.sizeInBytes() / sizeof(QRgb), color);
    };
    for (results::Sample& sample : runs[1].trials[1].samples) {
        sample.readings[results::Metric::DiskBytes] = 4e7 * sample.seconds * (10 - sample.seconds);
    }
    const auto before = pixelsInked();
    ASSERT_GT(before, 0);
    runs[1].trials[1].summary.marks = {{results::Mark::Kind::Outgrown, 1, "outgrows memory"}};
    EXPECT_LT(pixelsInked(), 2 * before);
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

TEST_F(Export, ARunThatHasNotEndedIsMarked) {
    for (results::Run& run : runs) {
        run.summary.state = results::State::Finished;
    }
    EXPECT_THAT(contentsOf(written("a.svg")), Not(HasSubstr("still running")));
    runs[1].summary.state = results::State::Running;
    EXPECT_THAT(contentsOf(written("b.svg")), HasSubstr("(still running)"));
}

TEST_F(Export, APdfIsAReportOfSeveralPagesWithRealText) {
    const std::string text = box.run({"pdftotext", written("a.pdf"), "-"}).output;
    EXPECT_THAT(text, AllOf(readsWell(), HasSubstr("folded onto one"), HasSubstr("unexplained"),
                            HasSubstr("(differs)")));
    EXPECT_GT(std::ranges::count(text, '\f'), 2);
    EXPECT_EQ(split(trimmed(box.run({"pdfimages", "-list", box / "a.pdf"}).output), '\n').size(),
              2U)
        << "only the heading";
}

TEST_F(Export, AnHtmlReportStandsAloneAndKeepsTextAsText) {
    const std::string html = contentsOf(written("a.html"));
    QXmlStreamReader reader(QByteArray::fromStdString(html));
    reader.readNextStartElement();
    EXPECT_THAT(reader.readElementText(QXmlStreamReader::IncludeChildElements).toStdString(),
                readsWell());
    EXPECT_FALSE(reader.hasError()) << reader.errorString().toStdString();
    EXPECT_THAT(html, AllOf(HasSubstr("<svg"), HasSubstr("<table"), Not(HasSubstr("<script")),
                            Not(HasSubstr("src=")), Not(HasSubstr("href="))));
}

TEST_F(Export, AChartForAPapersColumnHasItsSizeAndNoColour) {
    const charts::ExportOptions options{{},
                                        charts::ExportOptions::Content::Chart,
                                        charts::sizePresets[0],
                                        charts::Theme::print(),
                                        300};
    const QImage image(QString::fromStdString(written("a.png", options)));
    EXPECT_EQ(image.width(), 1004);
    EXPECT_TRUE(image.allGray());
    EXPECT_THAT(box.run({"pdfinfo", written("a.pdf", options)}).output,
                testing::ContainsRegex("Page size: +24[01]"));
}

TEST_F(Export, EveryViewOfRunsWithNothingInThemCanBeDrawn) {
    runs[0].trials.clear();
    runs[1].trials = {{{.target = "ft",
                        .title = "Fractal tree",
                        .state = results::State::Failed,
                        .message = "no room"}}};
    for (int view = 0; view <= static_cast<int>(charts::View::Classes); ++view) {
        EXPECT_THAT(contentsOf(written("a.svg", {{.view = static_cast<charts::View>(view)}})),
                    AllOf(HasSubstr("no room"), Not(HasSubstr("nan"))));
    }
    EXPECT_THAT(contentsOf(written("a.html")), HasSubstr("no room"));
}

TEST_F(Export, AFailureNamesTheFileAndSparesWhatIsThere) {
    const std::string notes = box.write("notes.txt", "mine");
    EXPECT_THAT(errorOf(charts::exportRuns(runs, {}, notes)),
                HasSubstr("notes.txt: the name must end in .png"));
    EXPECT_EQ(contentsOf(notes), "mine");
    EXPECT_THAT(errorOf(charts::exportRuns(runs, {}, box / "no/a.png")),
                HasSubstr("cannot write " + box / "no/a.png"));
    EXPECT_THAT(errorOf(charts::exportRuns(runs, {{"insrt"}}, box / "a.png")),
                HasSubstr("did you mean 'insert'?"));
}

} // namespace
} // namespace fernbench::test
