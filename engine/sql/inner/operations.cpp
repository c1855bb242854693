#include "engine/sql/inner/operations.h"

#include "engine/base/text.h"
#include "engine/sql/inner/comparisons.h"
#include "engine/sql/inner/conversions.h"
#include "engine/sql/inner/moment.h"

#include <algorithm>
#include <initializer_list>

namespace fernbench::sql {
namespace {

/// SQLite limits both a call's arguments and the depth of calls.
constexpr int longestChain = 50;

std::string_view functionFor(const Type& type) {
    return type.sort == Sort::Wide ? "wide" : (type.sort == Sort::Integer ? "integer" : "unsigned");
}

void computeExactly(Node& node, const Type& result) {
    Node& left = node.parts[0];
    const bool continues = left.chainLength > 0 && left.chainLength < longestChain &&
                           left.source.data() == node.source.data();
    if (continues) {
        left.before.clear();
        left.after.clear();
    }
    node.parts[1].replacement = fmt::format(", '{}',", node.word);
    applyFunction(node, functionFor(result), result);
    node.chainLength = 1 + (continues ? left.chainLength : 0);
}

void computeInDoubles(Node& node) {
    for (Node& operand : node.parts) {
        if (operand.type.isSpelled()) {
            toReal(operand);
        }
    }
    const auto isReal = [](const Node& one) {
        return one.type.sort == Sort::Real || one.type.sort == Sort::Narrow;
    };
    node.type = {std::ranges::any_of(node.parts, isReal) ? Sort::Real : Sort::Unknown};
}

/// SQLite turns an integer that overflows into a REAL, so it is left only those that cannot.
void computeIntegers(Node& node, int aBits, int bBits) {
    const bool divides = isAmong(node.word, {"/", "%"});
    const int bits =
        node.word == "*" ? aBits + bBits : (divides ? aBits : std::max(aBits, bBits) + 1);
    node.type = {.sort = Sort::Integer, .bits = bits};
    if (!divides && bits >= 63) {
        computeExactly(node, {Sort::Integer});
    }
}

void translateArithmetic(Node& node) {
    const Type a = node.parts[0].type;
    const Type b = node.parts[2].type;
    const bool hasPoint = a.hasPoint || b.hasPoint;
    const bool isLong = a.isLong || b.isLong;
    if (isAmong(node.word, {"&", "|", "<<", ">>"})) {
        node.type = {Sort::Integer};
        if (a.isSpelled() || b.isSpelled()) {
            computeExactly(node, {Sort::Unsigned});
        }
    } else if (!a.isExact() || !b.isExact() || (node.word == "/" && hasPoint && !isLong)) {
        computeInDoubles(node);
    } else if (node.word == "/" && hasPoint) {
        node.parts[1].replacement = ",";
        applyFunction(node, "divide", quotientOf(a),
                      fmt::format(", {}", a.size + keptQuotientDecimals));
    } else if (a.isDecimal() || b.isDecimal()) {
        computeExactly(node,
                       {Sort::Wide,
                        std::min<int>(node.word == "*" ? a.size + b.size : std::max(a.size, b.size),
                                      schema::decimalDigitLimit),
                        hasPoint, isLong, a.isQuotient || b.isQuotient});
    } else if (a.isSpelled() || b.isSpelled()) {
        computeExactly(node, {Sort::Unsigned});
    } else {
        computeIntegers(node, a.bits, b.bits);
    }
}

Status castToMoment(Node& node, int length) {
    Node& operand = node.parts[0];
    FB_TRY(toMoment(operand, length));
    surround(operand, "substr(", fmt::format(", 1, {})", length), {Sort::Moment, length});
    reduceTo(node, operand);
    return {};
}

Status castToNumber(Node& node, int decimals) {
    const std::string& name = node.word;
    const auto has = [&](std::string_view part) { return name.find(part) != std::string::npos; };
    Node& operand = node.parts[0];
    FB_TRY(toNumber(operand));
    if (has("signed")) {
        applyOperation(operand, has("unsigned") ? "|" : "signed", "0", {Sort::Unsigned});
    } else if (has("int") && operand.type.isSpelled()) {
        applyOperation(operand, "/", "1", {Sort::Unsigned});
    } else if (has("int") || has("real") || has("floa") || has("doub")) {
        node.type = {has("int") ? Sort::Integer : Sort::Real};
        return {};
    } else if (name == "decimal" || node.parts.size() > 2) {
        applyFunction(operand, "round",
                      {Sort::Wide, decimals, true,
                       operand.type.isLong || operand.type.sort == Sort::Unsigned},
                      fmt::format(", {}", decimals));
    } else if (!operand.type.isExact()) {
        return {};
    }
    reduceTo(node, operand);
    return {};
}

} // namespace

bool isAmong(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

Type quotientOf(const Type& dividend) {
    return {Sort::Wide, dividend.size + shownQuotientDecimals, true, true, true};
}

void reduceTo(Node& node, const Node& part) {
    node.replacement = "(" + part.print() + ")";
    node.type = part.type;
}

void applyOperation(Node& node, std::string_view operation, std::string_view operand,
                    const Type& result) {
    applyFunction(node, functionFor(result), result, fmt::format(", '{}', {}", operation, operand));
}

std::optional<int> smallLiteral(const Node& node) {
    return node.literal ? numberIn<std::int8_t>(*node.literal) : std::nullopt;
}

Status chooseAmong(Node& node, const Operands& results) {
    node.type = commonType(results);
    return unify(results, node.type);
}

Status translatePrefix(Node& node) {
    Node& operand = node.parts[1];
    if (node.word == "+") {
        node.type = operand.type;
        node.literal = operand.literal;
        return {};
    }
    FB_TRY(toNumber(operand));
    if (node.word == "-" && operand.literal && operand.type.isNumber()) {
        const std::string& text = *operand.literal;
        return setNumberLiteral(node, text.starts_with('-') ? text.substr(1) : "-" + text);
    }
    if (!operand.type.isSpelled()) {
        node.type = node.word == "~" ? Type{Sort::Integer}
                                     : (operand.type.isNumber() ? operand.type : Type());
        return {};
    }
    Type result = node.word == "~" ? Type{Sort::Unsigned} : operand.type;
    result.sort = node.word == "~" ? Sort::Unsigned : Sort::Wide;
    applyOperation(operand, node.word == "~" ? "^" : "*", "-1", result);
    reduceTo(node, operand);
    return {};
}

Status translateInfix(Node& node) {
    Node& left = node.parts[0];
    Node& right = node.parts[2];
    if (node.word == "||") {
        toText(left);
        toText(right);
        node.type = {Sort::Text};
    } else if (!node.word.starts_with("->")) {
        FB_TRY(toNumber(left));
        FB_TRY(toNumber(right));
        translateArithmetic(node);
    }
    return {};
}

void translateLike(Node& node) {
    std::ranges::for_each(node.parts, toText);
    // SQLite matches no blob, and ends a text at a zero byte.
    if (std::ranges::any_of(node.parts,
                            [](const Node& one) { return one.type.sort == Sort::Binary; })) {
        for (Node& one : node.parts) {
            applyFunction(one, "letters", {Sort::Text});
        }
    }
    node.type = {Sort::Integer};
}

Status translateCase(Node& node) {
    Operands compared;
    Operands results;
    for (Node& part : node.parts) {
        if (part.form != Form::When) {
            (&part == node.parts.data() ? compared : results).push_back(&part);
            continue;
        }
        if (!compared.empty()) {
            compared.push_back(part.parts.data());
        }
        results.push_back(&part.parts[1]);
    }
    FB_TRY(makeComparable(compared));
    return chooseAmong(node, results);
}

Status translateCast(Node& node) {
    const std::string& name = node.word;
    const auto has = [&](std::string_view part) { return name.find(part) != std::string::npos; };
    const auto size = [&](std::size_t at, int most) {
        return at < node.parts.size()
                   ? std::clamp(smallLiteral(node.parts[at]).value_or(0), 0, most)
                   : 0;
    };
    Node& operand = node.parts[0];
    if (isAmong(name, {"date", "datetime", "timestamp"})) {
        return castToMoment(node, name == "date" ? dateLength : momentLength(size(2, 6)));
    }
    if (isAmong(name, {"time", "year", "json"})) {
        return invalid(ErrorKind::NotSupported,
                       "CAST(... AS {}) is not supported; use time(), strftime() or json()",
                       node.parts[1].source);
    }
    const bool isBinary = has("blob") || has("binary");
    if (!isBinary && !has("char") && !has("text") && !has("clob")) {
        return castToNumber(node, size(3, schema::decimalDigitLimit));
    }
    toText(operand);
    if (operand.type.isSpelled()) {
        surround(operand, "(", " || '')", {Sort::Text}); // A cast would keep the collation.
    }
    if (has("binary")) {
        node.parts[1].replacement = "BLOB";
    }
    node.type = {isBinary ? Sort::Binary : Sort::Text};
    return {};
}

} // namespace fernbench::sql
