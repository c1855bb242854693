// A database of a test's server, as a user dumps it.
#pragma once

#include "tests/app/command_line.h"
#include "tests/support/users_server.h"

namespace fernbench::test {

/// `what` are the last arguments of `mariadb-dump`.
inline std::string dumpOf(const UsersServer& server, const Sandbox& box, const Words& what) {
    const std::string socket =
        must(server.admin().query("SELECT @@socket")).at(0).at(0).value_or("");
    Words words{"mariadb-dump", "--no-defaults", "-S", socket, "-uroot"};
    words.insert(words.end(), what.begin(), what.end());
    const Outcome dumped = box.run(words);
    EXPECT_EQ(dumped.end, status(0)) << dumped.errors;
    return dumped.output;
}

} // namespace fernbench::test
