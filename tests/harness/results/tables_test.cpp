// Answers, and the tables that are made from a run.
#include "harness/results/tables/phase_tables.h"
#include "tests/support/example_run.h"
#include "tests/support/expect.h"

namespace fernbench::test {

namespace {

using results::Answer;

Answer answerOf(const std::vector<Answer::Row>& rows, std::size_t padding = 0) {
    Answer answer{"", {"a", "b"}};
    for (std::size_t i = 0; i < padding; ++i) {
        answer.add({"x", std::to_string(i)});
    }
    for (const Answer::Row& row : rows) {
        answer.add(row);
    }
    return answer;
}

TEST(Answer, OrderAndTheLastDigitsDoNotCountButAllElseDoes) {
    for (const std::size_t padding : {0, 150}) {
        const Answer given =
            answerOf({{"07", "33.333333333333336"}, {std::nullopt, "5.0"}}, padding);
        EXPECT_TRUE(areEqual(given, answerOf({{std::nullopt, "5"}, {"07", "33.3333"}}, padding)));
        for (const std::vector<Answer::Row>& other :
             std::vector<std::vector<Answer::Row>>{{{"7", "33.3333"}, {std::nullopt, "5"}},
                                                   {{"07", "-33.3333"}, {std::nullopt, "5"}},
                                                   {{"07", "33.34"}, {std::nullopt, "5"}},
                                                   {{"07", "33.3333"}, {"", "5"}},
                                                   {{"07", "5"}, {std::nullopt, "33.3333"}},
                                                   {{"07", "33.3333"}}}) {
            EXPECT_FALSE(areEqual(given, answerOf(other, padding))) << padding;
        }
    }
    for (const auto& [one, other] :
         TextPairs{{"1000000", "1000001"}, {"27439695.32", "27439895.32"}, {"1e-05", "6e-05"}}) {
        EXPECT_FALSE(areEqual(answerOf({{"a", one}}), answerOf({{"a", other}}))) << one;
    }
}

TEST(PublishedTable, EveryRatioIsAboveOneWhereTheFractalTreeWins) {
    using Measure = results::PublishedFigure::Measure;
    results::Run run = exampleRun();
    run.summary.published = {
        "A paper.",
        "",
        {{"Rate", "insert", Measure::Rate, "", {}, {{"innodb", 200, 400}, {"ft", 100, 100}}},
         {"Time",
          "insert",
          Measure::Time,
          "",
          {},
          {{"ft", 10, 10}, {"innodb", 30, 30}, {"aria", 0, 5}}},
         {"Size", "insert", Measure::Size, "", {}, {{"ft", 100, 100}, {"innodb", 200, 200}}},
         {"Later",
          "insert",
          Measure::Time,
          "",
          {{"indexes", "after"}},
          {{"ft", 1, 1}, {"innodb", 1, 1}}}}};
    const results::TextTable table = results::publishedTable(run);
    EXPECT_THAT(
        table.rows,
        ElementsAre(
            ElementsAre("Rate", "innodb", "100/s", "200/s to 400/s", "0.25× to 0.5×", "5.00×"),
            ElementsAre("Time", "innodb", "10 s", "30 s", "3×", "5.00×"),
            ElementsAre("Time", "aria", "10 s", "5 s or less", "0.5× or less", "–"),
            ElementsAre("Size", "innodb", "100 B", "200 B", "2×", "4.00×"),
            ElementsAre("Later", "innodb", "1 s", "1 s", "1×", "needs indexes=after")));
    EXPECT_THAT(table.note, HasSubstr("Source: A paper."));
}

TEST(PublishedTable, OurServerStandsForTokuDbAloneOrBesideTheEmbeddedEngine) {
    results::Run run = exampleRunWithTwin();
    run.summary.published.figures = {
        {.title = "Rate", .phase = "insert", .values = {{"ft", 300, 300}, {"innodb", 100, 100}}}};
    EXPECT_EQ(results::publishedTable(run).heads.back(), "Via SQL");
    EXPECT_THAT(results::publishedTable(run).rows.at(0),
                ElementsAre("Rate", "innodb", "300/s", "100/s", "3×", "5.00×", "2.50×"));
    run.trials.erase(run.trials.begin());
    EXPECT_THAT(results::publishedTable(run).rows.at(0),
                ElementsAre("Rate", "innodb", "300/s", "100/s", "3×", "2.50×"));
}

TEST(GroupTable, SaysWhichStatementsAreShownToHaveOverlapped) {
    results::Run run = exampleRun();
    const auto statement = [](const char* name, double start, double end) {
        return results::GroupSummary{.name = name, .start = start, .end = end, .answer = Answer()};
    };
    run.trials[0].summary.phases[0].groups = {statement("insert", 0, 2),
                                              statement("select", 0.1, 1)};
    run.trials[1].summary.phases[0].groups = {statement("insert", 0, 2),
                                              statement("select", 0.1, 2.5)};
    EXPECT_THAT(results::groupTable({&run, 1}).note,
                AllOf(HasSubstr("Fractal tree: select began and ended while insert"),
                      HasSubstr("InnoDB: no statement ended before")));
}

} // namespace

} // namespace fernbench::test
