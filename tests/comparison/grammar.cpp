#include "tests/comparison/grammar.h"

#include "engine/base/text.h"

#include <filesystem>
#include <fstream>
#include <stdexcept>

namespace fernbench::test {

Grammar::Grammar(const std::string& folder) {
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        if (entry.path().extension() == ".rules") {
            read(entry.path());
        }
    }
}

void Grammar::read(const std::string& path) {
    std::ifstream file(path);
    std::string name;
    for (std::string line; std::getline(file, line);) {
        if (line.empty() || line[0] == '#') {
            continue;
        }
        if (line[0] != ' ') {
            name = line;
            if (!rules_.try_emplace(name).second) {
                throw std::runtime_error("two rules are named " + name);
            }
        } else if (Rule& rule = rules_.at(name); trimmed(line) == "...") {
            rule.simpleCount = rule.choices.size();
        } else if (line.starts_with("     ")) {
            rule.choices.back() += " " + std::string(trimmed(line));
        } else {
            for (const std::string& choice : split(line, ';')) {
                rule.choices.emplace_back(trimmed(choice));
            }
        }
    }
}

std::string Grammar::expand(std::string_view pattern, Bindings bindings, unsigned depth) {
    std::string text;
    for (std::size_t open = 0; (open = pattern.find('{')) != std::string_view::npos;) {
        const std::size_t close = pattern.find('}', open);
        const auto words = split(pattern.substr(open + 1, close - open - 1), ' ');
        text += pattern.substr(0, open);
        pattern.remove_prefix(close + 1);
        if (words.size() == 1) {
            text += choose(words[0], bindings, depth);
        } else {
            std::string replacement =
                words.at(1) == "=" ? choose(words.at(2), bindings, depth) : "{" + words.at(2) + "}";
            bindings[words[0]] = std::move(replacement);
        }
    }
    return text += pattern;
}

std::string Grammar::choose(const std::string& name, const Bindings& bindings, unsigned depth) {
    constexpr unsigned deepest = 3;
    if (const auto bound = bindings.find(name); bound != bindings.end()) {
        return expand(bound->second, bindings, depth);
    }
    if (!rules_.contains(name)) {
        throw std::runtime_error("no rule is named " + name);
    }
    const Rule& rule = rules_.at(name);
    const bool nests = rule.simpleCount > 0;
    const std::size_t count =
        nests && random_() % deepest < depth ? rule.simpleCount : rule.choices.size();
    return expand(rule.choices.at(random_() % count), bindings, depth + (nests ? 1 : 0));
}

} // namespace fernbench::test
