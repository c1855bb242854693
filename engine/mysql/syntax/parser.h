// Reads statements in MySQL's dialect.
#pragma once

#include "engine/mysql/syntax/statement_tree.h"
#include "engine/mysql/values/sql_mode.h"
#include "engine/schema/scanner.h"

namespace fernbench::mysql::syntax {

/// No tree is deeper, counting expressions, queries and joins alike. So whatever walks one may
/// recurse.
constexpr int nestingLimit = 256;
constexpr std::size_t parameterLimit = 65535;
/// Of operands, operators, tables and listed names together. A SELECT counts as ten.
constexpr std::size_t nodeLimit = 500'000;
/// Of the values in the rows of one INSERT.
constexpr std::size_t cellLimit = 4'000'000;

/// How the lexer of `engine/schema` reads a session's text.
inline schema::LexicalRules lexicalRulesOf(const SqlMode& mode) {
    return {mode.ansiQuotes, mode.noBackslashEscapes, dialectVersion};
}

/// Takes the first statement off `text`, with its `;`. What is left is empty unless another
/// statement follows. The tree refers to the text.
///
/// What MySQL would not read either is error 1064, and what only we do not is 1235.
Result<Statement> parse(std::string_view& text, const SqlMode& mode);

} // namespace fernbench::mysql::syntax
