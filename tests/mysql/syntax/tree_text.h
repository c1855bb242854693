// Parses texts, and writes their trees with every node in brackets, for tests to compare.
#pragma once

#include "engine/mysql/syntax/parser.h"
#include "tests/support/expect.h"

namespace fernbench::test {

/// The text must outlive the tree.
mysql::syntax::Statement parsed(std::string_view text, const mysql::SqlMode& mode = {});

template <typename Body>
Body parsedAs(std::string_view text, const mysql::SqlMode& mode = {}) {
    return std::get<Body>(parsed(text, mode).body);
}

/// Zero if it is read.
int parseErrorNumber(std::string_view text);
std::string parseErrorText(std::string_view text);

std::string treeText(const mysql::Typed& constant);
std::string treeText(const mysql::syntax::Expr& expression);
std::string treeText(const mysql::syntax::Query& query);

/// Of the first item of `SELECT expression`.
std::string expressionTree(const std::string& expression, const mysql::SqlMode& mode = {});
std::string queryTree(std::string_view query);

} // namespace fernbench::test
