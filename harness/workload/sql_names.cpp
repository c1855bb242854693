#include "harness/workload/sql_names.h"

#include "engine/base/text.h"

#include <algorithm>

namespace fernbench::workload {
namespace {

bool isAmong(std::string_view token, std::initializer_list<std::string_view> words) {
    return std::ranges::count(words, token) > 0;
}

bool isNameToken(const std::string& token) {
    return isWordCharacter(token[0]) || token[0] == '`' || token[0] == '"';
}

/// Whether the bracket here holds the columns of `WITH name (a, b) AS (`.
bool opensColumnList(const std::vector<std::string>& tokens, std::size_t open) {
    std::size_t close = open + 1;
    while (close < tokens.size() && (tokens[close] == "," || isNameToken(tokens[close]))) {
        ++close;
    }
    return close + 2 < tokens.size() && tokens[close] == ")" && tokens[close + 1] == "as" &&
           tokens[close + 2] == "(";
}

} // namespace

Result<std::set<std::string>> functionsIn(const std::vector<std::string>& tokens) {
    std::set<std::string> functions;
    std::vector<bool> inTableList{false}; // For each open bracket.
    bool awaitsTable = false;
    for (std::size_t i = 1; i + 1 < tokens.size(); ++i) {
        const std::string& before = tokens[i - 1];
        const std::string& token = tokens[i];
        const std::string& next = tokens[i + 1];
        const bool isKeyword = before != "." && next != ".";
        awaitsTable = awaitsTable || (i == 1 && before == "update");
        inTableList.back() = inTableList.back() || awaitsTable;
        if ((awaitsTable && (next == "." || token == ".")) ||
            (before == "." && isNameToken(token) && isAmong(next, {".", "("}))) {
            return invalid("a table or a function cannot be named with its schema");
        }
        if (next == "(" && isNameToken(token) && !isAmong(before, {"into", "as"}) &&
            !isAmong(token, {"by", "over", "filter", "offset"}) &&
            !opensColumnList(tokens, i + 1)) {
            functions.insert(token);
        }

        if (token == "(") {
            inTableList.push_back(awaitsTable);
        } else if (token == ")" && inTableList.size() > 1) {
            inTableList.pop_back();
            awaitsTable = false;
        } else if (isKeyword && isAmong(token, {"select", "where", "group", "order", "having",
                                                "limit", "set", "values"})) {
            inTableList.back() = false;
            awaitsTable = false;
        } else {
            awaitsTable = (token == "," && inTableList.back()) ||
                          (isKeyword && isAmong(token, {"from", "join", "straight_join", "into",
                                                        "update", "table"}));
        }
    }
    return functions;
}

} // namespace fernbench::workload
