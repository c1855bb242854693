// The base of tests that start `fernbench serve`, and point real clients at it.
#pragma once

#include "harness/targets/mysql/client/connection.h"
#include "tests/app/command_line.h"

namespace fernbench::test {

class ServedStore : public CommandLine {
protected:
    /// Serves the store `store`, and returns once the server answers. The words go before and
    /// after the command's own.
    void serve(Words environment = {}, const Words& options = {}) {
        Words words = std::move(environment);
        words.insert(words.end(), {program, "serve", store, "--socket", socket});
        words.insert(words.end(), options.begin(), options.end());
        server = serverBox.start(words);
        ASSERT_TRUE(eventually(
            [&] { return server->waitFor({}) || targets::Connection::open({.socket = socket}); }));
        ASSERT_FALSE(server->waitFor({})) << serverBox.finish(*server).errors;
    }

    Outcome stop(int signal) const {
        ::kill(server->id(), signal);
        return serverBox.finish(*server);
    }

    /// The output of a program that must succeed.
    std::string outputOf(const Words& words) const {
        const Outcome outcome = box.run(words);
        EXPECT_EQ(outcome.end, status(0)) << outcome.errors << outcome.output;
        return outcome.output;
    }

    /// Through the `mariadb` client, with a tab between values.
    std::string sql(const std::string& statements, const std::string& otherSocket = {}) const {
        return outputOf({"mariadb", "--no-defaults", "--default-character-set=utf8mb4", "-uroot",
                         "-NS", otherSocket.empty() ? socket : otherSocket, "-e", statements});
    }

    Sandbox serverBox;
    const std::string store = serverBox / "store";
    const std::string socket = serverBox / "socket";
    std::unique_ptr<targets::ChildProcess> server;
};

} // namespace fernbench::test
