// Steps through a statement's first words, by which its kind is told without parsing it.
#pragma once

#include "engine/base/text.h"
#include "engine/schema/scanner.h"

#include <algorithm>

namespace fernbench::replay {

/// It also reads what stands in `/*!50003 ... */`. The text must outlive it.
class LeadingWords {
public:
    using Words = std::initializer_list<std::string_view>;

    explicit LeadingWords(std::string_view text) : scanner_(text, {.serverVersion = 99'999}) {
        advance();
    }

    /// In lower case; empty unless a plain word stands here.
    const std::string& word() const { return word_; }
    std::string_view written() const { return lexeme_.text; }
    bool isAtEnd() const { return lexeme_.kind == Kind::End || lexeme_.kind == Kind::Unclosed; }
    bool isAmong(Words words) const {
        return std::ranges::find(words, std::string_view(word_)) != words.end();
    }

    void advance() {
        lexeme_ = scanner_.next();
        word_ = lexeme_.kind == Kind::Word ? lowered(lexeme_.text) : "";
    }
    /// Advances if one of them stands here.
    bool accept(Words words) { return isAmong(words) && (advance(), true); }

    /// Passes over these words, and takes a name. Of `a.b` it gives `b`.
    std::string nameAfter(Words words) {
        while (accept(words)) {
        }
        std::string name = takeName();
        if (lexeme_.text != ".") {
            return name;
        }
        advance();
        return takeName();
    }

private:
    using Kind = schema::Lexeme::Kind;

    std::string takeName() {
        std::string name = lexeme_.kind == Kind::QuotedName
                               ? scanner_.unquoted(lexeme_.text)
                               : std::string(word_.empty() ? "" : lexeme_.text);
        advance();
        return name;
    }

    schema::Scanner scanner_;
    schema::Lexeme lexeme_;
    std::string word_;
};

} // namespace fernbench::replay
