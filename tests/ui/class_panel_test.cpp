// The table of classes in the real window.
#include "harness/results/storage/bundle.h"
#include "tests/support/example_operations.h"
#include "tests/ui/window_fixture.h"

namespace fernbench::test {
namespace {

class ClassTable : public Window {};

TEST_F(ClassTable, SortsByFiguresAndShowsTheChosenClassWithItsPlans) {
    const results::Run run = exampleReplay();
    trigger("import");
    chooseFile(box.write("a.fernrun", results::toBundle({&run, 1})));
    await([&] { return view("compare").isVisible() && !view("compare").runs().empty(); });
    choose("view", "Classes side by side");
    auto& grid = find<QTableView>("classes");
    ASSERT_EQ(grid.model()->rowCount(), 5);
    EXPECT_EQ(text("className"), "insert into t values(?+)");

    EXPECT_EQ(grid.model()->headerData(3, Qt::Horizontal).toString().toStdString(),
              "InnoDB\nmedian");
    EXPECT_EQ(textAt(grid.model(), 4, 1), "not judged");

    grid.sortByColumn(6, Qt::AscendingOrder);
    EXPECT_EQ(grid.model()->index(0, 6).data().toString().toStdString(), "10");
    grid.setCurrentIndex(grid.model()->index(3, 0));
    stateOf(ui::Shelf::Chosen).setLogarithmic(true); // It is drawn again.
    EXPECT_EQ(text("className"), "select <b> from t where a=?");
    EXPECT_THAT(description("classDetails"),
                AllOf(HasSubstr("Its answers differ"), HasSubstr("InnoDB\tt: ref on a")));
}

TEST_F(ClassTable, EachOperationMovesInTheChartAndInTheTableWhileARunGoesOn) {
    type("size", "1h");
    pressRun();
    await([&] { return points("Throughput", 0) > 0; });
    choose("view", "Operations");
    await([&] { return points("insert", 0) > 0; });
    await([&, before = points("upsert", 0)] { return points("upsert", 0) > before; });
    choose("figures", "p99");
    EXPECT_EQ(figure().tracks.at(0).name, "latency_p99_ms");

    choose("view", "Classes side by side");
    ASSERT_EQ(model("classes")->rowCount(), 3);
    const auto count = [&] { return model("classes")->index(0, 4).data().toString(); };
    await([&, before = count()] { return count() != before; });
    trigger("stop");
    awaitEnd();
}

} // namespace
} // namespace fernbench::test
