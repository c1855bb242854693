// Finds the words, numbers and strings of MySQL's dialect one at a time, without copying them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace fernbench::schema {

struct LexicalRules {
    bool ansiQuotes = false;
    bool noBackslashEscapes = false;
    /// If it is set, text is read just as a MySQL server of that version reads it: what stands in
    /// `/*!80030 ... */` counts unless the number is higher, `\%` and `\_` keep their backslash,
    /// and a no-break space is a letter.
    int serverVersion = 0;
};

struct Lexeme {
    enum class Kind : std::uint8_t {
        Word,
        QuotedName,
        Number,
        String,
        Symbol,           ///< One character.
        VersionedComment, ///< Only without a `serverVersion`.
        Unclosed,         ///< A comment or a quotation, with all the rest of the text.
        End,
    };

    Kind kind = Kind::End;
    std::string_view text; ///< As it is written.
};

/// It is cheap to copy, which is the way to look ahead.
class Scanner {
public:
    Scanner(std::string_view text, const LexicalRules& rules) : rest_(text), rules_(rules) {}

    /// Skips spaces and comments.
    Lexeme next();
    std::string_view rest() const { return rest_; }
    /// The start of the versioned comment that the last lexeme stands in, or null.
    const char* openComment() const { return openComment_; }

    /// What a String or a QuotedName stands for.
    std::string unquoted(std::string_view quotation) const;

private:
    Lexeme take(Lexeme::Kind kind, std::size_t length);
    Lexeme takeWordOrNumber();
    Lexeme takeQuotation();
    bool enterComment();
    bool hasEscapes(char quote) const;

    std::string_view rest_;
    LexicalRules rules_;
    const char* openComment_ = nullptr;
};

} // namespace fernbench::schema
