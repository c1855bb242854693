#include "harness/workload/sql_text.h"

#include "engine/base/text.h"
#include "engine/schema/value.h"
#include "harness/settings/units.h"
#include "harness/workload/sql_names.h"

#include <algorithm>

namespace fernbench::workload {

namespace {

std::string_view wordAt(std::string_view text) {
    const auto belongs = [](char c) { return isWordCharacter(c) && c != '$'; };
    return text.substr(0, std::ranges::find_if_not(text, belongs) - text.begin());
}

std::string literalOf(const std::string& value, bool isTyped) {
    if (value.size() > 1 && value[0] == '0' && isDigit(value[1])) {
        return enclosed(value, '\'');
    }
    if (const auto count = parseCount(value);
        count && (isTyped || std::ranges::all_of(value, isDigit))) {
        return std::to_string(*count);
    }
    if (value.find_first_not_of("-.0123456789") == std::string::npos &&
        schema::parseValue({schema::TypeKind::Double}, value)) {
        return "(" + value + ")";
    }
    return value.empty() ? "NULL" : enclosed(value, '\'');
}

} // namespace

Result<SqlText> SqlText::read(std::string_view text) {
    text = trimmed(text);
    text.remove_suffix(text.ends_with(';') ? 1 : 0);
    SqlText sql;
    const std::string first = lowered(wordAt(text));
    sql.writes_ = first == "insert" || first == "update" || first == "delete";
    if (!sql.writes_ && first != "select" && first != "with") {
        return invalid("it must be a SELECT, INSERT, UPDATE or DELETE");
    }
    std::vector<std::string> tokens;
    for (std::string word; !text.empty();) {
        std::string_view token = text.substr(0, std::max<std::size_t>(wordAt(text).size(), 1));
        if (text[0] == ':') {
            text.remove_prefix(1 + sql.parameters_.emplace_back(wordAt(text.substr(1))).size());
            sql.pieces_.emplace_back();
            tokens.emplace_back("?");
            continue;
        }
        if (text.starts_with("--") || text.starts_with("/*") ||
            text.find_first_of(";#[@$?{") == 0 ||
            (static_cast<unsigned char>(text[0]) < ' ' && !isSpace(text[0]))) {
            return invalid(
                "'{}' cannot stand here: give one statement, without comments or variables",
                excerpt(text));
        }
        if (text[0] == '.' && (word == "main" || word == "temp")) {
            return invalid("a table cannot be named with its schema");
        }
        if (text.find_first_of("'\"`") == 0) {
            const std::size_t close = text.find(text[0], 1);
            if (close == std::string_view::npos) {
                return invalid("a quotation in it is never closed");
            }
            token = text.substr(0, close + 1);
            word = text[0] == '\'' ? "" : lowered(token.substr(1, close - 1));
        } else if (!isSpace(text[0])) {
            word = lowered(token);
            sql.writes_ = sql.writes_ || word == "insert" || word == "update" || word == "delete";
        }
        if (!isSpace(text[0])) {
            tokens.push_back(lowered(token));
        }
        sql.words_.insert(word);
        sql.pieces_.back() += token;
        text.remove_prefix(token.size());
    }
    sql.functions_ = FB_TRY(functionsIn(tokens));
    return sql;
}

bool SqlText::mentions(std::string_view word) const {
    return words_.contains(lowered(word));
}

std::string SqlText::with(const std::map<std::string, std::string>& values,
                          const std::set<std::string>& lookedUp) const {
    std::string text = pieces_.front();
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
        text += literalOf(values.at(parameters_[i]), !lookedUp.contains(parameters_[i])) +
                pieces_[i + 1];
    }
    return text;
}

} // namespace fernbench::workload
