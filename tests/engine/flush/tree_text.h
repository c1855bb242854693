// A tree as a few lines of text, and back.
//
//   inbox [x] [-b c..f]      runs, newest first: a put, a delete, and a range delete from c up to f
//   A                        the root
//     "" [a=2] [a b] -> B    a child: its least key, its buffer, and its node; this put has a value
//       "" -> (a b)          a leaf
//       e -> +(e f)          a plus marks a run that the last step made, where others were moved
#pragma once

#include "engine/ft/tree/node.h"

#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace fernbench::test {

class TreeText {
public:
    /// What every put takes, so that limits can be given in puts.
    static constexpr std::size_t putBytes = 100;

    explicit TreeText(ft::RunPool& pool) : pool_(pool) {}

    /// It forgets the names of earlier trees.
    ft::Tree readTree(std::span<const std::string> lines);
    /// All that are in square brackets.
    std::vector<ft::RunPtr> readRuns(std::string_view text);

    std::string print(const ft::Tree& tree);
    /// A node that has no name yet gets the next letter.
    std::string nameOf(std::uint64_t node);

private:
    ft::RunPtr readRun(std::string_view messages);
    /// Takes the lines of the node's children off `lines`.
    ft::NodePtr readNode(const std::string& name, std::span<const std::string>& lines,
                         std::size_t indent);

    std::string printRun(const ft::RunPtr& run, std::string_view brackets);
    std::string printRuns(const std::vector<ft::RunPtr>& runs);
    std::string printChildren(const ft::Node& node, std::size_t indent);

    ft::RunPool& pool_;
    std::map<std::uint64_t, std::string> names_;
    std::set<ft::RunPtr> knownRuns_;
};

} // namespace fernbench::test
