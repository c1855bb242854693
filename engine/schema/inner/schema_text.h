// The text of a schema while it is read, and what had to be left out of it.

#pragma once

#include "engine/schema/tokens.h"

#include <map>

namespace fernbench::schema {

class SchemaText : public Tokens {
public:
    SchemaText(Tokens tokens, bool isLenient) : Tokens(std::move(tokens)), isLenient_(isLenient) {}

    /// A notice if the reading is lenient, and else an error. `instead` says what becomes of it.
    Status leaveOut(std::string_view what, std::string_view instead = "it is left out",
                    int atLine = 0) {
        if (!isLenient_) {
            return invalid(ErrorKind::NotSupported, "{} is not supported", what);
        }
        note(fmt::format("{} is not supported; {}", what, instead), atLine);
        return {};
    }

    /// A text that has been noted before is not noted again.
    void note(const std::string& text, int atLine = 0) {
        lineOfNote_.emplace(text, atLine > 0 ? atLine : line());
    }

    /// In the order of their lines.
    std::vector<std::string> notices() const {
        std::multimap<int, std::string> byLine;
        for (const auto& [text, number] : lineOfNote_) {
            byLine.emplace(number, text);
        }
        std::vector<std::string> all;
        all.reserve(byLine.size());
        for (const auto& [number, text] : byLine) {
            all.push_back(fmt::format("line {}: {}", number, text));
        }
        return all;
    }

    bool atDefinitionEnd() const { return atEnd() || at(",") || at(")") || at(";"); }

    /// Takes a token or, from an opening bracket, all up to its partner.
    void skipTerm() {
        int depth = 0;
        do {
            depth += at("(") ? 1 : (at(")") ? -1 : 0);
            take();
        } while (depth > 0 && !atEnd());
    }

    void skipDefinition() {
        while (!atDefinitionEnd()) {
            skipTerm();
        }
    }

private:
    bool isLenient_;
    std::map<std::string, int> lineOfNote_;
};

} // namespace fernbench::schema
