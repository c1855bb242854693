// Splits a statement into the words of SQLite's dialect, whose quoting differs from MySQL's.
#pragma once

#include <string>
#include <string_view>

namespace fernbench::sql {

struct Word {
    enum class Kind { Bare, QuotedName, Number, String, Blob, Symbol, End };

    Kind kind = Kind::End;
    std::string_view source;

    /// Whether it is this keyword or symbol, in any case.
    bool is(std::string_view word) const;
    /// Without its quotes.
    std::string text() const;
};

/// Takes the next word off `text`, with the spaces and comments before it.
Word takeWord(std::string_view& text);

} // namespace fernbench::sql
