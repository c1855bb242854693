// Reads a statement's words as a server does.
#pragma once

#include "engine/base/text.h"
#include "engine/schema/scanner.h"

#include <algorithm>
#include <initializer_list>

namespace fernbench::targets {

/// It enters each of MySQL's versioned comments.
inline schema::Scanner scannerOf(std::string_view statement) {
    return {statement, {.serverVersion = 99999}};
}

/// Whether it is one of these keywords or symbols, in any case.
inline bool isOneOf(const schema::Lexeme& lexeme, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(
        words, [&](std::string_view word) { return equalIgnoringCase(lexeme.text, word); });
}

/// Whether a statement that starts so makes, changes or drops something.
inline bool startsDefinition(const schema::Lexeme& first) {
    return isOneOf(first, {"create", "alter", "drop", "rename", "truncate"});
}

} // namespace fernbench::targets
