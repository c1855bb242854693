#include "engine/sql/inner/calls.h"

#include "engine/base/text.h"
#include "engine/sql/inner/comparisons.h"
#include "engine/sql/inner/moment.h"
#include "engine/sql/inner/operations.h"

#include <algorithm>

namespace fernbench::sql {
namespace {

/// min() and max(), of a column or of several values.
Status translateExtreme(Node& node, const Operands& arguments) {
    if (std::ranges::any_of(arguments,
                            [](const Node* one) { return one->type.sort == Sort::Moment; })) {
        int length = dateLength;
        for (const Node* one : arguments) {
            const auto spelled = spellMoment(one->literal.value_or(""), dateLength);
            length = std::max(length,
                              one->type.sort == Sort::Moment
                                  ? one->type.size
                                  : (spelled ? static_cast<int>(spelled->size()) : dateTimeLength));
        }
        for (Node* one : arguments) {
            FB_TRY(toMoment(*one, length));
        }
    }
    FB_TRY(chooseAmong(node, arguments));
    std::ranges::for_each(arguments, [](Node* one) { collate(*one); });
    return {};
}

/// nullif() gives its first argument as it is, whatever it is compared as.
Status translateNullIf(Node& node, const Operands& arguments) {
    Node first = *arguments[0];
    node.type = commonType({&first});
    const std::string given = first.print();
    FB_TRY(makeComparable({&first, arguments[1]}));
    if (first.type == arguments[0]->type) {
        *arguments[0] = std::move(first);
    } else if (given.size() > 100'000) {
        return invalid(ErrorKind::ValueTooLarge, "the first argument of nullif() is too long");
    } else {
        node.replacement =
            fmt::format("iif(({}) = ({}), NULL, {})", first.print(), arguments[1]->print(), given);
    }
    return {};
}

void translateSum(Node& node, Node& argument) {
    const Type type = argument.type;
    if (node.word == "sum" && type.isExact() && type.sort != Sort::Integer) {
        node.parts[0].replacement = type.isDecimal() ? "fernbench_sum" : "fernbench_total";
        node.type = type;
        node.type.sort = type.isDecimal() ? Sort::Wide : Sort::Unsigned;
    } else if (node.word == "avg" && type.isLong && !node.isMarked) {
        node.parts[0].replacement = "fernbench_avg";
        argument.after += fmt::format(", {}", type.size + keptQuotientDecimals);
        node.type = quotientOf(type);
    } else {
        node.type = {node.word == "sum" && type.sort != Sort::Real
                         ? (type.sort == Sort::Integer ? Sort::Integer : Sort::Unknown)
                         : Sort::Real};
    }
}

/// A function of an exact number whose result is exact. Returns false for any other.
bool translateRounding(Node& node, const Operands& arguments) {
    Node& number = *arguments[0];
    Type type = number.type;
    if (node.word == "round") {
        const auto decimals = arguments.size() > 1 ? smallLiteral(*arguments[1]) : 0;
        if (!decimals) {
            return false;
        }
        applyFunction(number, "round",
                      {Sort::Wide, std::clamp<int>(*decimals, 0, schema::decimalDigitLimit), true,
                       type.isLong},
                      fmt::format(", {}", *decimals));
    } else if (node.word == "mod" && arguments[1]->type.isExact()) {
        const Type& other = arguments[1]->type;
        applyOperation(number, "%", arguments[1]->print(),
                       {Sort::Wide, std::max(type.size, other.size), true,
                        type.isLong || other.isLong, type.isQuotient || other.isQuotient});
    } else if (node.word == "mod") {
        return false;
    } else if (!type.isSpelled()) {
        node.type = type;
        node.type.size = node.word == "abs" ? type.size : 0;
        return true;
    } else if (node.word == "trunc") {
        applyOperation(number, "/", "1", {type.sort, 0, type.hasPoint, type.isLong});
    } else {
        type.size = node.word == "abs" ? type.size : 0;
        applyOperation(number, node.word == "ceiling" ? "ceil" : node.word, "0", type);
    }
    reduceTo(node, number);
    return true;
}

/// SQLite's functions of time give NULL for a spelling that they do not know.
void respellForSqlite(Node& moment, const Operands& arguments) {
    const bool isCount = std::ranges::any_of(arguments, [](const Node* one) {
        return isAmong(lowered(one->literal.value_or("")), {"unixepoch", "julianday", "auto"});
    });
    if (!isCount && (moment.type.isString() || moment.type.sort == Sort::Integer)) {
        applyFunction(moment, "respelled", {Sort::Text});
    }
}

Type resultOf(std::string_view function, const Operands& arguments) {
    if (isAmong(function, {"date", "datetime"})) {
        return {Sort::Moment, function == "date" ? dateLength : dateTimeLength};
    }
    if (isAmong(function, {"count", "length", "instr", "unicode", "sign", "random", "unixepoch",
                           "row_number", "rank", "dense_rank", "ntile", "like", "glob"})) {
        return {Sort::Integer};
    }
    if (isAmong(function, {"round", "julianday", "percent_rank", "cume_dist", "sqrt", "pow",
                           "power", "exp", "ln", "log", "log2", "log10", "pi", "mod"})) {
        return {Sort::Real};
    }
    const Sort first = arguments.empty() ? Sort::Unknown : arguments[0]->type.sort;
    if (isAmong(function, {"zeroblob", "randomblob"})) {
        return {Sort::Binary};
    }
    if (isAmong(function, {"concat", "group_concat", "lower", "upper", "trim", "ltrim", "rtrim",
                           "replace", "substr", "substring", "hex", "quote", "printf", "format",
                           "char", "typeof", "strftime"})) {
        return {Sort::Text};
    }
    if (first == Sort::Real && isAmong(function, {"abs", "floor", "ceil", "ceiling", "trunc"})) {
        return {Sort::Real};
    }
    return {function == "time" ? Sort::Time : Sort::Unknown};
}

void translatePlainCall(Node& node, const Operands& arguments) {
    const std::string& name = node.word;
    const bool takesTexts = isAmong(name, {"concat", "group_concat", "length", "instr", "replace",
                                           "lower", "upper", "trim", "ltrim", "rtrim"});
    for (Node* one : arguments) {
        if (takesTexts || (name.starts_with("substr") && one == arguments[0])) {
            toText(*one);
        } else if (name != "count") {
            toPlain(*one);
        }
        if (node.isMarked) {
            collate(*one);
        }
    }
    if (const std::size_t at = name == "strftime" ? 1 : 0;
        at < arguments.size() &&
        isAmong(name, {"date", "datetime", "time", "julianday", "unixepoch", "strftime"})) {
        respellForSqlite(*arguments[at], arguments);
    }
    node.type = resultOf(name, arguments);
    // SQLite gives NULL for a part of an empty blob.
    if (name.starts_with("substr") && !arguments.empty() &&
        arguments[0]->type.sort == Sort::Binary) {
        applyFunction(*arguments[0], "letters", {Sort::Text});
        surround(node, "CAST(fernbench_bytes(", ") AS BLOB)", {Sort::Binary});
    }
}

} // namespace

Status translateCall(Node& node) {
    const std::string& name = node.word;
    Operands arguments;
    for (Node& part : node.parts) {
        if (part.form != Form::Word && part.form != Form::Clause && part.form != Form::Window) {
            arguments.push_back(&part);
        }
    }
    // SQLite does not check the calls in a part that it has found it can leave out.
    const std::size_t count = arguments.size();
    if (count > 0 && isAmong(name, {"min", "max"})) {
        return translateExtreme(node, arguments);
    }
    if (isAmong(name, {"coalesce", "ifnull"})) {
        return chooseAmong(node, arguments);
    }
    if (count == 3 && isAmong(name, {"iif", "lag", "lead"})) {
        return chooseAmong(node, {arguments[name == "iif" ? 1 : 0], arguments[2]});
    }
    if (count > 0 && isAmong(name, {"lag", "lead", "first_value", "last_value", "nth_value",
                                    "likely", "unlikely", "likelihood"})) {
        return chooseAmong(node, {arguments[0]});
    }
    if (count == 2 && name == "nullif") {
        return translateNullIf(node, arguments);
    }
    if (count == 1 && isAmong(name, {"sum", "avg", "total"})) {
        FB_TRY(toNumber(*arguments[0]));
        translateSum(node, *arguments[0]);
        return {};
    }
    if (count > (name == "mod" ? 1 : 0) &&
        isAmong(name, {"round", "abs", "floor", "ceil", "ceiling", "trunc", "mod"})) {
        FB_TRY(toNumber(*arguments[0]));
        if (arguments[0]->type.isExact() && translateRounding(node, arguments)) {
            return {};
        }
    }
    translatePlainCall(node, arguments);
    return {};
}

} // namespace fernbench::sql
