// A slow log that a test writes, statement by statement.
#pragma once

#include <fmt/format.h>

#include <string>

namespace fernbench::test {

class WrittenLog {
public:
    /// `settings` go before the timestamp, as in "insert_id=7,".
    WrittenLog& add(int connection, std::string_view statement, std::string_view settings = {}) {
        text += fmt::format("# User@Host: app[app] @ localhost []\n"
                            "# Thread_id: {}  Schema: {}  QC_hit: No\n"
                            "# Query_time: 0.000050  Lock_time: 0.000000  Rows_sent: 0  "
                            "Rows_examined: 0\n"
                            "SET {}timestamp={};\n{};\n",
                            connection, schema, settings, second, statement);
        return *this;
    }

    std::string text;
    // These two hold for the statements that are added next.
    std::string schema = "shop";
    std::int64_t second = 1'700'000'000;
};

} // namespace fernbench::test
