#include "tests/engine/flush/tree_text.h"

#include "engine/base/text.h"
#include "engine/ft/storage/block_writer.h"
#include "engine/ft/storage/run_reader.h"
#include "tests/support/expect.h"

#include <memory>
#include <sstream>
#include <utility>

namespace fernbench::test {
namespace {

constexpr std::string_view emptyKey = "\"\"";

std::vector<std::string> messagesOf(const ft::Run& run) {
    std::vector<std::string> words;
    ft::RunReader reader(run, {}, ft::ReadPurpose::Verify);
    while (const ft::BlockPtr block = run.summary().messages > 0 ? must(reader.next()) : nullptr) {
        for (std::size_t i = 0; i < block->size(); ++i) {
            const ft::Message message = (*block)[i];
            const std::string_view value = trimmed(message.value);
            words.push_back(fmt::format("{}{}{}{}",
                                        message.kind == ft::MessageKind::Delete ? "-" : "",
                                        message.key, value.empty() ? "" : "=", value));
        }
    }
    for (char letter = 'a'; letter <= 'z'; ++letter) {
        const std::string key(1, letter);
        if (const ft::KeyRange* range = run.summary().erased.find(key);
            range != nullptr && range->from == key) {
            words.push_back(range->from + ".." + range->to);
        }
    }
    return words;
}

} // namespace

ft::RunPtr TreeText::readRun(std::string_view messages) {
    ft::BlockWriter out(pool_.options().blockBytes);
    ft::KeyRanges erased;
    std::istringstream words{std::string(messages)};
    for (std::string word; words >> word;) {
        const Bytes key = Bytes(word).substr(word.starts_with('-') ? 1 : 0, 1);
        if (word.starts_with('-')) {
            out.add({key, {}, ft::MessageKind::Delete});
        } else if (word.substr(1).starts_with("..")) {
            erased.add({std::string(key), word.substr(3)});
        } else {
            std::string value = word.size() > 1 ? word.substr(2) : "";
            value.resize(putBytes - key.size() - sizeof(ft::MessageKind), ' ');
            out.add({key, value});
        }
    }
    return *knownRuns_.insert(ft::Run::create(pool_, out.take(), {}, 0, std::move(erased))).first;
}

std::vector<ft::RunPtr> TreeText::readRuns(std::string_view text) {
    std::vector<ft::RunPtr> runs;
    for (std::size_t at = text.find('['); at != std::string_view::npos;
         at = text.find('[', at + 1)) {
        runs.push_back(readRun(text.substr(at + 1, text.find(']', at) - at - 1)));
    }
    return runs;
}

ft::NodePtr TreeText::readNode(const std::string& name, std::span<const std::string>& lines,
                               std::size_t indent) {
    std::vector<ft::Child> children;
    while (!lines.empty() && lines.front().find_first_not_of(' ') == indent) {
        const std::string line = lines.front().substr(indent);
        lines = lines.subspan(1);
        const std::string pivot = line.substr(0, line.find(' '));
        const std::string target = line.substr(line.rfind("-> ")).substr(3);
        ft::Child child{pivot == emptyKey ? "" : pivot, readRuns(line)};
        if (target.starts_with('(')) {
            child.leaf = readRun(target.substr(1, target.size() - 2));
        } else {
            child.node = readNode(target, lines, indent + 2);
        }
        children.push_back(std::move(child));
    }
    const std::uint64_t id = ft::newId();
    names_[id] = name;
    const unsigned height = children.at(0).node ? children[0].node->height + 1 : 1;
    return ft::Node::make(id, height, std::move(children), pool_);
}

ft::Tree TreeText::readTree(std::span<const std::string> lines) {
    names_.clear();
    ft::Tree tree{.arena = std::make_shared<ft::Arena>(pool_)};
    if (lines.front().starts_with("inbox")) {
        tree.inbox = readRuns(lines.front());
        lines = lines.subspan(1);
    }
    const std::string& root = lines.front();
    lines = lines.subspan(1);
    tree.root = readNode(root, lines, 2);
    EXPECT_THAT(std::vector(lines.begin(), lines.end()), ElementsAre()) << "belong to no node";
    return tree;
}

std::string TreeText::nameOf(std::uint64_t node) {
    return names_.try_emplace(node, 1, static_cast<char>('A' + names_.size())).first->second;
}

std::string TreeText::printRun(const ft::RunPtr& run, std::string_view brackets) {
    const bool isNew = run && knownRuns_.insert(run).second;
    return fmt::format("{}{}{}{}", isNew ? "+" : "", brackets[0],
                       run ? join(messagesOf(*run), " ") : "", brackets[1]);
}

std::string TreeText::printRuns(const std::vector<ft::RunPtr>& runs) {
    std::string text;
    for (const ft::RunPtr& run : runs) {
        text += " " + printRun(run, "[]");
    }
    return text;
}

std::string TreeText::printChildren(const ft::Node& node, std::size_t indent) {
    std::string text;
    for (const ft::Child& child : node.children) {
        text += fmt::format("{:{}}{}{} -> {}\n", "", indent,
                            child.lowKey.empty() ? emptyKey : Bytes(child.lowKey),
                            printRuns(child.buffer),
                            child.node ? nameOf(child.node->id) : printRun(child.leaf, "()"));
        text += child.node ? printChildren(*child.node, indent + 2) : "";
    }
    return text;
}

std::string TreeText::print(const ft::Tree& tree) {
    std::string text = tree.inbox.empty() ? "" : "inbox" + printRuns(tree.inbox) + "\n";
    text += nameOf(tree.root->id) + "\n";
    return text + printChildren(*tree.root, 2);
}

} // namespace fernbench::test
