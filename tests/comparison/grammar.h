// Makes random texts by the rules in the `.rules` files beside this one.
//
// A rule is its name at the start of a line, and then its choices on indented lines. Semicolons
// part the choices on one line, and a line that is indented further continues the one before.
// `#` at the start of a line begins a comment. Within a choice:
//
//   {name}           is one of that rule's choices
//   {other = name}   is nothing, but makes `other` one fixed choice of `name`
//   {other -> name}  is nothing, but makes `other` stand for the rule `name`
//
// The last two hold for the rest of the choice, and all that it leads to.
//
// The further a rule is nested within others that have a line `...`, the more often it takes a
// choice from above its own such line. Those choices must lead to an end.
#pragma once

#include <map>
#include <random>
#include <string>
#include <vector>

namespace fernbench::test {

class Grammar {
public:
    /// Reads all of the folder's rules.
    explicit Grammar(const std::string& folder);

    void reseed(unsigned seed) { random_.seed(seed); }
    /// `pattern` is written as a choice is.
    std::string make(std::string_view pattern) { return expand(pattern, {}, 0); }

private:
    struct Rule {
        std::vector<std::string> choices;
        std::size_t simpleCount = 0; ///< Zero if it has no `...`.
    };
    /// Each name's replacement, written as a choice.
    using Bindings = std::map<std::string, std::string>;

    void read(const std::string& path);
    std::string expand(std::string_view pattern, Bindings bindings, unsigned depth);
    std::string choose(const std::string& name, const Bindings& bindings, unsigned depth);

    std::map<std::string, Rule> rules_;
    std::mt19937 random_;
};

} // namespace fernbench::test
