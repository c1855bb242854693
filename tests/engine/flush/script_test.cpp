// Runs each file in scripts/ on the real planner, executor and installer of flushes.
//
// A script is steps with blank lines between them. A step is a command, its input, and after "----"
// the output that it must give. Lines that start with # are comments.
//
//   limits node=N leaf=N fanout=N   comes first; the sizes count puts
//   tree                            replaces the tree by its input, which tree_text.h describes
//   commit [RUN]                    adds a run to the inbox
//   flush [draining]                does the most urgent job, and shows it and the tree
//   start [draining]                plans and executes that job, which keeps its claims
//   finish N                        installs the Nth job that was started on this tree
#include "engine/base/text.h"
#include "engine/ft/tree/flush_job.h"
#include "engine/ft/walks/verifier.h"
#include "tests/engine/flush/tree_text.h"
#include "tests/support/simulation.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace fernbench::test {
namespace {

constexpr const char* scriptFolder = FERNBENCH_SOURCE "/tests/engine/flush/scripts/";

struct ScriptStep {
    int line = 0;
    std::string command;
    std::vector<std::string> input;
    std::string output;
};

std::vector<ScriptStep> readScript(const std::string& path) {
    enum class Part { Command, Input, Output };
    std::vector<ScriptStep> steps;
    std::ifstream file(path);
    Part part = Part::Command;
    int number = 1;
    for (std::string line; std::getline(file, line); ++number) {
        if (line.empty() || line.starts_with('#')) {
            part = Part::Command;
        } else if (part == Part::Command) {
            steps.push_back({number, line});
            part = Part::Input;
        } else if (part == Part::Output) {
            steps.back().output += line + "\n";
        } else if (line == "----") {
            part = Part::Output;
        } else {
            steps.back().input.push_back(line);
        }
    }
    return steps;
}

ft::Options readLimits(const std::string& command) {
    const auto limit = [&](const std::string& name) {
        return std::stoul(command.substr(command.find(name + "=")).substr(name.size() + 1));
    };
    return {.nodeBytes = limit("node") * TreeText::putBytes,
            .leafBytes = limit("leaf") * TreeText::putBytes,
            .blockBytes = TreeText::putBytes,
            .fanout = static_cast<unsigned>(limit("fanout"))};
}

class ScriptedTree {
public:
    explicit ScriptedTree(const ft::Options& options) : options_(options) {}

    std::string run(const ScriptStep& step) {
        const std::vector<std::string> words = split(step.command, ' ');
        if (words[0] == "tree") {
            started_.clear();
            claimed_.clear();
            version_.set(id, text_.readTree(step.input));
            return damage();
        }
        if (words[0] == "commit") {
            ft::Tree tree = *version_.find(id);
            tree.inbox.insert(tree.inbox.begin(), text_.readRuns(step.command).at(0));
            version_.set(id, std::move(tree));
            return "";
        }
        if (words[0] == "finish") {
            return finish(started_.at(std::stoul(words.at(1)) - 1));
        }
        if (words[0] != "flush" && words[0] != "start") {
            throw std::runtime_error("there is no command " + words[0]);
        }
        if (!start(words.back() == "draining")) {
            return "no job\n";
        }
        const std::string job = describe(started_.back());
        return job + (words[0] == "flush" ? finish(started_.back()) : "");
    }

private:
    static constexpr ft::TreeId id{0};

    bool start(bool draining) {
        std::optional<ft::FlushJob> job = planFlush(version_, claimed_, options_, draining);
        if (job) {
            claimed_.insert(job->claims.begin(), job->claims.end());
            must(executeFlush(*job, pool_));
            started_.push_back(std::move(*job));
        }
        return job.has_value();
    }

    std::string finish(const ft::FlushJob& job) {
        const Contents before = contents();
        version_.set(id, installFlush(*version_.find(id), job, pool_).tree);
        for (const std::uint64_t node : job.claims) {
            claimed_.erase(node);
        }
        EXPECT_EQ(contents(), before) << "a flush must not change what a reader sees";
        return text_.print(*version_.find(id)) + damage();
    }

    std::string describe(const ft::FlushJob& job) {
        // In the order of `FlushJob::Kind`.
        constexpr std::array actions{"ingest the inbox into", "flush to a node from",
                                     "flush to a leaf from", "merge runs in", "join children of"};
        std::string text = fmt::format("{} {}, claiming", actions.at(static_cast<int>(job.kind)),
                                       text_.nameOf(job.claims.front()));
        for (const std::uint64_t node : job.claims) {
            text += " " + text_.nameOf(node);
        }
        return text + "\n";
    }

    Contents contents() const {
        return must(contentsOf(ft::Snapshot(std::make_shared<ft::Version>(version_), 0), id));
    }

    /// A line for each rule of the format that the tree breaks.
    std::string damage() const {
        std::string text;
        for (const ft::Damage& found : must(verify(version_, {}))) {
            text += found.cause + "\n";
        }
        return text;
    }

    ft::LiveOptions options_;
    SimulatedDisk disk_;
    ft::DataFile data_{must(disk_.open("store/data", {.create = true})), 0, 0};
    ft::RunPool pool_{data_, options_};
    TreeText text_{pool_};
    ft::Version version_;
    ft::Claims claimed_;
    std::vector<ft::FlushJob> started_;
};

std::vector<std::string> scriptNames() {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(scriptFolder)) {
        names.push_back(entry.path().stem());
    }
    std::ranges::sort(names);
    return names;
}

class FlushScript : public testing::TestWithParam<std::string> {};

TEST_P(FlushScript, GivesTheTreesThatItShows) {
    const std::string path = scriptFolder + GetParam() + ".txt";
    const std::vector<ScriptStep> steps = readScript(path);
    ASSERT_TRUE(std::ranges::any_of(steps, [](const auto& step) { return !step.output.empty(); }));
    ScriptedTree tree(readLimits(steps.front().command));
    for (const ScriptStep& step : std::span(steps).subspan(1)) {
        SCOPED_TRACE(fmt::format("{}:{}: {}", path, step.line, step.command));
        ASSERT_EQ(tree.run(step), step.output);
    }
}

INSTANTIATE_TEST_SUITE_P(Each, FlushScript, testing::ValuesIn(scriptNames()),
                         [](const auto& script) { return script.param; });

} // namespace
} // namespace fernbench::test
