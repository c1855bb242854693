// Watching a real server from the window.
#include "tests/support/users_server.h"
#include "tests/ui/window_fixture.h"

namespace fernbench::test {
namespace {

TEST_F(Window, AServerIsWatchedLiveUntilStop) {
    const UsersServer server;
    must(server.admin().execute("CREATE USER watcher IDENTIFIED BY 'looks on'"));
    must(server.admin().execute("GRANT PROCESS ON *.* TO watcher"));
    trigger("watch");
    type("host", "127.0.0.1");
    find<QWidget>("port").setProperty("value", server.port());
    type("user", "watcher");
    type("serverName", "prod");
    type("watchTime", "soon");
    agree();
    EXPECT_THAT(text("serverProblem"), HasSubstr("“Duration”: 'soon'"));
    find<QLineEdit>("watchTime").clear();
    agree();
    answer("looks on");
    await([this] { return !view().runs().empty() && points("Throughput", 0) > 1; });
    EXPECT_TRUE(view().runs()[0].summary.isWatch);
    const auto& side = find<QTabWidget>("side");
    EXPECT_TRUE(side.tabText(side.currentIndex()).startsWith("Stalls"));
    EXPECT_FALSE(window->findChild<QAction*>("watch")->isEnabled());
    trigger("stop");
    awaitEnd();
    EXPECT_EQ(text("status"), "Run #1 finished");
    EXPECT_EQ(text("problem"), "");
    EXPECT_EQ(window->findChild<QAction*>("server")->iconText().toStdString(), "Server: private");

    trigger("watch");
    EXPECT_EQ(find<QComboBox>("saved").currentText().toStdString(), "prod");
    find<QAbstractButton>("test").click();
    await([this] { return text("outcome") == "Connected."; });
    type("watchTime", "1s");
    agree();
    await([this] { return text("status") == "Run #2 finished"; });

    trigger("server");
    find<QRadioButton>("own").click();
    choose("saved", "prod");
    type("password", "looks on");
    find<QAbstractButton>("test").click();
    await([this] { return text("outcome").starts_with("Connected, but only for watching"); });
}

TEST_F(Window, AServerThatCannotBeWatchedIsNamed) {
    trigger("watch");
    type("socket", box / "none");
    agree();
    await([this] { return !text("problem").empty(); });
    EXPECT_THAT(text("problem"), AllOf(HasSubstr("did not start"), HasSubstr(box / "none")));
}

} // namespace
} // namespace fernbench::test
