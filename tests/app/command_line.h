// The base of tests that start the real program.
#pragma once

#include "tests/support/expect.h"
#include "tests/support/sandbox.h"

#include <nlohmann/json.hpp>

namespace fernbench::test {

using Json = nlohmann::json;
using Words = Sandbox::Words;

inline const std::string program = FERNBENCH_PROGRAM;
/// The server then starts sooner.
inline const std::string smallRedoLog = "--set=innodb.redo_size=64MiB";

inline std::string status(int number) {
    return "exited with status " + std::to_string(number);
}

class CommandRunner {
protected:
    Outcome fernbench(Words words) const {
        words.insert(words.begin(), program);
        return box.run(words);
    }

    /// The result of a command that must succeed.
    Json json(Words words) const {
        words.emplace_back("--json");
        const Outcome outcome = fernbench(words);
        EXPECT_EQ(outcome.end, status(0)) << outcome.errors;
        return Json::parse(outcome.output);
    }

    Sandbox box;
};

class CommandLine : public testing::Test, protected CommandRunner {};

} // namespace fernbench::test
