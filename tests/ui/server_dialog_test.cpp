#include "harness/workspace/preferences.h"
#include "tests/support/users_server.h"
#include "tests/ui/window_fixture.h"

namespace fernbench::test {
namespace {

TEST_F(Window, TheServerDialogTestsAndSavesEachTlsMode) {
    const UsersServer server("DNS:elsewhere.invalid");
    trigger("server");
    find<QRadioButton>("own").click();
    type("host", "127.0.0.1");
    find<QWidget>("port").setProperty("value", server.port());
    type("user", "dba");
    type("password", "top secret");
    type("authority", server.authority());
    const auto told = [&](const QString& mode) {
        choose("tls", mode);
        find<QAbstractButton>("test").click();
        await([&] { return !text("outcome").starts_with("Connecting"); });
        return text("outcome") + text("serverProblem");
    };
    EXPECT_THAT(told("VERIFY_IDENTITY: authority and host"), HasSubstr("cannot connect"));
    EXPECT_EQ(find<QLineEdit>("authority").placeholderText().toStdString(), "The system's");
    EXPECT_THAT(told("REQUIRED: any certificate"), HasSubstr("that was not checked"));
    EXPECT_THAT(told("VERIFY_CA: authority alone"), HasSubstr("from the named authority"));
    type("serverName", "prod");
    acceptDialog();
    EXPECT_EQ(must(run::Preferences::load()).servers.at("prod").tls,
              targets::ServerAddress::Tls::VerifyAuthority);

    open();
    trigger("server");
    EXPECT_EQ(find<QComboBox>("tls").currentText().toStdString(), "VERIFY_CA: authority alone");
    EXPECT_EQ(find<QLineEdit>("authority").placeholderText().toStdString(), "Must be given");
}

} // namespace
} // namespace fernbench::test
