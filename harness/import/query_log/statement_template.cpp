#include "harness/import/query_log/fingerprint.h"
#include "harness/import/query_log/sql_lexer.h"

#include <utility>

namespace fernbench::workload {
namespace {

/// For digits of 1 or 4 bits each.
std::string bytesOfDigits(std::string_view digits, std::size_t bitsEach) {
    std::string bytes((digits.size() * bitsEach + 7) / 8, '\0');
    for (std::size_t i = 0; i < digits.size(); ++i) {
        const char digit = lowerLetter(digits[digits.size() - 1 - i]);
        const unsigned value =
            static_cast<unsigned>(isDigit(digit) ? digit - '0' : digit - 'a' + 10);
        char& byte = bytes[bytes.size() - 1 - i * bitsEach / 8];
        byte = static_cast<char>(byte | ((value & 0xfU) << (i * bitsEach % 8)));
    }
    return bytes;
}

StatementLiteral literalOfNumber(std::string_view number) {
    using enum StatementLiteral::Kind;
    const char base = number.size() > 2 ? lowerLetter(number[1]) : ' ';
    if (base == 'x' || base == 'b') {
        return {Binary, bytesOfDigits(number.substr(2), base == 'x' ? 4 : 1)};
    }
    if (number.find_first_of("eE") != std::string_view::npos) {
        return {Float, std::string(number)};
    }
    return {number.find('.') == std::string_view::npos ? Integer : Decimal, std::string(number)};
}

class TemplateCutter {
public:
    explicit TemplateCutter(std::string_view statement) : lexer_(statement) {}

    std::optional<StatementTemplate> cut() {
        for (SqlToken token = take(); token.kind != SqlToken::Kind::End; token = take()) {
            if (token.kind == SqlToken::Kind::Unclosed) {
                return std::nullopt;
            }
            if (before_.kind != SqlToken::Kind::End && token.start() != before_.stop()) {
                made_.pieces.back() += ' ';
            }
            if (!addLiteral(token)) {
                made_.pieces.back() += token.text;
                follow(token);
            }
            beforeThat_ = std::exchange(before_, taken_);
        }
        return std::move(made_);
    }

private:
    SqlToken take() { return taken_ = lexer_.nextBesideComments(); }
    SqlToken peek() const { return SqlLexer(lexer_).nextBesideComments(); }

    /// Keeps track of the places where a number is no value.
    void follow(const SqlToken& token) {
        if (token.is("(")) {
            const bool isType =
                beforeThat_.is("as") || (beforeThat_.is(",") && convertDepth_ == depth_);
            isInLength_ = (isType && before_.isAny({"char", "nchar", "varchar", "binary", "decimal",
                                                    "float", "datetime", "time"})) ||
                          before_.isAny({"now", "sysdate", "curtime", "current_time",
                                         "current_timestamp", "utc_timestamp"});
            ++depth_;
            convertDepth_ = before_.is("convert") ? depth_ : convertDepth_;
        } else if (token.is(")")) {
            isInLength_ = false;
            orderDepth_ = orderDepth_ == depth_ ? -1 : orderDepth_;
            convertDepth_ = convertDepth_ == depth_ ? -1 : convertDepth_;
            --depth_;
        } else if (token.is("by")) {
            orderDepth_ = depth_;
        } else if (token.isAny({"limit", "union", "update"})) {
            orderDepth_ = -1;
        }
    }

    bool isSign(const SqlToken& token) const {
        return token.is("-") && peek().kind == SqlToken::Kind::Number &&
               literalOfNumber(peek().text).kind != StatementLiteral::Kind::Binary &&
               ((before_.kind == SqlToken::Kind::Symbol && !before_.isAny({")", "?"})) ||
                before_.isAny({"select", "and", "or", "between", "when", "then", "else", "where",
                               "interval"}));
    }

    /// Strings side by side are one.
    std::string joined(const SqlToken& first) {
        std::string value = first.unquoted();
        while (peek().kind == SqlToken::Kind::String) {
            value += take().unquoted();
        }
        return value;
    }

    /// For `x'..'`, `b'..'`, `N'..'`, `_binary '..'` and the like.
    std::optional<StatementLiteral> introducedBy(const SqlToken& word) {
        using enum StatementLiteral::Kind;
        const bool isPrefix = word.isAny({"x", "b", "n"});
        if (!isPrefix && !word.isAny({"_binary", "_utf8", "_utf8mb3", "_utf8mb4", "_ascii"})) {
            return std::nullopt;
        }
        const SqlToken next = peek();
        if (!isPrefix && next.kind == SqlToken::Kind::Number) {
            return literalOfNumber(take().text);
        }
        if (next.kind != SqlToken::Kind::String || (isPrefix && next.start() != word.stop())) {
            return std::nullopt;
        }
        if (word.isAny({"x", "b"})) {
            return StatementLiteral{Binary, bytesOfDigits(take().inner(), word.is("x") ? 4 : 1)};
        }
        return StatementLiteral{word.is("_binary") ? Binary : Text, joined(take())};
    }

    std::optional<StatementLiteral> literalAt(const SqlToken& token) {
        if (token.kind == SqlToken::Kind::Number) {
            return literalOfNumber(token.text);
        }
        if (token.kind == SqlToken::Kind::String) {
            return StatementLiteral{StatementLiteral::Kind::Text, joined(token)};
        }
        if (isSign(token)) {
            StatementLiteral literal = literalOfNumber(take().text);
            literal.value.insert(0, 1, '-');
            return literal;
        }
        if (token.is("null") && !before_.isAny({"is", "not", "."})) {
            return StatementLiteral{StatementLiteral::Kind::Null, ""};
        }
        return introducedBy(token);
    }

    bool isBindable(const StatementLiteral& literal) const {
        if (literal.kind == StatementLiteral::Kind::Integer) {
            return !isInLength_ && !(orderDepth_ == depth_ && before_.isAny({"by", ","}));
        }
        const bool isPath = before_.is(">") && beforeThat_.isAny({"-", ">"});
        const bool isCharacterSet = before_.kind == SqlToken::Kind::Word && before_.text[0] == '_';
        return !isPath && !isCharacterSet &&
               !before_.isAny({"as", ")", "separator", "escape", "collate", "names", "path", "@"});
    }

    bool addLiteral(const SqlToken& token) {
        // `DATE '2024-01-31'` takes no parameter, but the function of that name does.
        const bool isDated =
            token.isAny({"date", "time", "timestamp"}) && peek().kind == SqlToken::Kind::String;
        std::optional<StatementLiteral> literal = literalAt(isDated ? take() : token);
        if (!literal) {
            return false;
        }
        if (isDated) {
            made_.pieces.back().append(token.text).append("(");
        }
        literal->isBindable = isBindable(*literal);
        made_.literals.push_back(std::move(*literal));
        made_.pieces.emplace_back(isDated ? ")" : "");
        return true;
    }

    SqlLexer lexer_;
    SqlToken taken_;
    SqlToken before_;
    SqlToken beforeThat_;
    StatementTemplate made_{{""}, {}};
    int depth_ = 0;
    int orderDepth_ = -1; ///< Of the open ORDER BY or GROUP BY.
    int convertDepth_ = -1;
    bool isInLength_ = false;
};

} // namespace

std::string StatementTemplate::text() const {
    return join(pieces, "?");
}

std::optional<StatementTemplate> templateOf(std::string_view statement) {
    return TemplateCutter(statement).cut();
}

} // namespace fernbench::workload
