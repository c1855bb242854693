// Operators, by their precedence.
#include "engine/mysql/syntax/grammar.h"

namespace fernbench::mysql::syntax {
namespace {

struct Infix {
    std::string_view spelling;
    Precedence precedence = Precedence::Or;
    Form form = Form::Call;
    Comparison comparison = Comparison::Equal;
};

constexpr auto infixSymbols = std::to_array<Infix>({
    {"=", Precedence::Comparison, Form::Compare, Comparison::Equal},
    {"<", Precedence::Comparison, Form::Compare, Comparison::Less},
    {">", Precedence::Comparison, Form::Compare, Comparison::Greater},
    {"<=", Precedence::Comparison, Form::Compare, Comparison::LessOrEqual},
    {">=", Precedence::Comparison, Form::Compare, Comparison::GreaterOrEqual},
    {"<>", Precedence::Comparison, Form::Compare, Comparison::NotEqual},
    {"!=", Precedence::Comparison, Form::Compare, Comparison::NotEqual},
    {"<=>", Precedence::Comparison, Form::Compare, Comparison::NullSafeEqual},
    {"+", Precedence::Sum, Form::Add},
    {"-", Precedence::Sum, Form::Subtract},
    {"*", Precedence::Product, Form::Multiply},
    {"/", Precedence::Product, Form::Divide},
    {"%", Precedence::Product, Form::Modulo},
    {"|", Precedence::BitOr, Form::BitOr},
    {"&", Precedence::BitAnd, Form::BitAnd},
    {"^", Precedence::BitXor, Form::BitXor},
    {"<<", Precedence::Shift, Form::ShiftLeft},
    {">>", Precedence::Shift, Form::ShiftRight},
    {"&&", Precedence::And, Form::And},
    {"||", Precedence::Or, Form::Or},
});

constexpr auto infixWords = std::to_array<Infix>({
    {"and", Precedence::And, Form::And},
    {"or", Precedence::Or, Form::Or},
    {"xor", Precedence::Xor, Form::Xor},
    {"is", Precedence::Comparison, Form::IsNull},
    {"not", Precedence::Predicate, Form::Not},
    {"in", Precedence::Predicate, Form::In},
    {"between", Precedence::Predicate, Form::Between},
    {"like", Precedence::Predicate, Form::Like},
    {"regexp", Precedence::Predicate},
    {"rlike", Precedence::Predicate},
    {"div", Precedence::Product, Form::IntegerDivide},
    {"mod", Precedence::Product, Form::Modulo},
    {"collate", Precedence::Collation, Form::Collate},
});

constexpr Infix concatenation{"||", Precedence::Concatenation};

const Infix* infixAt(Cursor& in) {
    if (in.at(",") || in.at(")") || in.spelling().empty()) {
        return nullptr;
    }
    if (in.mode().pipesAsConcat && in.at("||")) {
        return &concatenation;
    }
    if (in.at("sounds") && in.nextIs("like")) {
        in.lack("SOUNDS LIKE");
    } else if (in.at("member") && in.nextIs("of")) {
        in.lack("MEMBER OF");
    }
    using Infixes = std::span<const Infix>;
    const auto infixes = in.kind() == TokenKind::Word ? Infixes(infixWords) : Infixes(infixSymbols);
    const auto found = std::ranges::find(infixes, in.spelling(), &Infix::spelling);
    return found == infixes.end() ? nullptr : &*found;
}

Precedence tighterThan(Precedence precedence) {
    return static_cast<Precedence>(static_cast<int>(precedence) + 1);
}

/// Reads what follows an operator, and makes a node of it and its left operand.
class OperatorReader {
public:
    OperatorReader(Cursor& in, const char* start) : in_(in), start_(start) {}

    Expr read(Expr left, const Infix& infix) {
        in_.sink();
        if (infix.precedence == Precedence::Predicate) {
            const bool isNegated = in_.accept("not");
            if (isNegated) {
                in_.sink();
                const Level below(in_);
                return negated(predicate(std::move(left)));
            }
            return predicate(std::move(left));
        }
        in_.advance();
        switch (infix.form) {
        case Form::And:
        case Form::Or:
            return chain(std::move(left), infix);
        case Form::Compare:
            return comparison(std::move(left), infix.comparison);
        case Form::IsNull:
            return test(std::move(left));
        case Form::Add:
        case Form::Subtract:
            return sum(std::move(left), infix.form);
        case Form::Collate: {
            Expr collated = nodeOf(Form::Collate, std::move(left));
            collated.name = readCharacterName(in_);
            return collated;
        }
        case Form::Call:
            return callOf("concat", std::move(left), operandOf(infix.precedence));
        default:
            return nodeOf(infix.form, std::move(left), operandOf(infix.precedence));
        }
    }

private:
    Expr operandOf(Precedence precedence) { return readOperand(in_, tighterThan(precedence)); }

    Expr negated(Expr plain) {
        plain.source = in_.since(start_);
        return nodeOf(Form::Not, std::move(plain));
    }

    Expr chain(Expr first, const Infix& infix) {
        Expr all = nodeOf(infix.form, std::move(first), operandOf(infix.precedence));
        for (const Infix* next = infixAt(in_); next != nullptr && next->form == infix.form;
             next = infixAt(in_)) {
            in_.advance();
            all.operands.push_back(operandOf(infix.precedence));
        }
        return all;
    }

    Expr comparison(Expr left, Comparison comparison) {
        Expr node;
        if (in_.kind() == TokenKind::Word && in_.atAny({"any", "some", "all"}) && in_.nextIs("(") &&
            comparison != Comparison::NullSafeEqual) {
            node = nodeOf(in_.at("all") ? Form::CompareAll : Form::CompareAny, std::move(left));
            in_.advance();
            in_.advance();
            node.query = std::make_shared<Query>(readQuery(in_));
            in_.expect(")");
        } else {
            node = nodeOf(Form::Compare, std::move(left), operandOf(Precedence::Comparison));
        }
        node.comparison = comparison;
        return node;
    }

    Expr test(Expr subject) {
        const bool isNegated = in_.accept("not");
        const Form form =
            in_.at("true") ? Form::IsTrue : (in_.at("false") ? Form::IsFalse : Form::IsNull);
        in_.expectAny({"null", "true", "false", "unknown"});
        if (isNegated) {
            in_.sink();
            return negated(nodeOf(form, std::move(subject)));
        }
        return nodeOf(form, std::move(subject));
    }

    Expr sum(Expr left, Form form) {
        if (!in_.at("interval")) {
            return nodeOf(form, std::move(left), operandOf(Precedence::Sum));
        }
        const Level below(in_);
        const char* start = in_.position();
        Expr right = readInterval(in_);
        if (right.form == Form::Interval) {
            return callOf(form == Form::Add ? "date_add" : "date_sub", std::move(left),
                          std::move(right));
        }
        return nodeOf(form, std::move(left),
                      readOperators(in_, std::move(right), start, Precedence::Product));
    }

    Expr predicate(Expr subject) {
        if (in_.accept("in")) {
            return membership(std::move(subject));
        }
        if (in_.accept("between")) {
            Expr least = readOperand(in_, Precedence::Predicate);
            in_.expect("and");
            return nodeOf(Form::Between, std::move(subject), std::move(least),
                          readOperand(in_, Precedence::Predicate));
        }
        if (in_.accept("like")) {
            Expr like = nodeOf(Form::Like, std::move(subject), operandOf(Precedence::Predicate));
            if (in_.accept("escape")) {
                like.operands.push_back(operandOf(Precedence::Predicate));
            }
            return like;
        }
        in_.expectAny({"regexp", "rlike"});
        return callOf("regexp_like", std::move(subject), operandOf(Precedence::Predicate));
    }

    Expr membership(Expr subject) {
        std::vector<Expr> list = readBracketed(in_);
        if (list.size() == 1 && list[0].form == Form::Subquery) {
            Expr any = nodeOf(Form::CompareAny, std::move(subject));
            any.query = std::move(list[0].query);
            return any;
        }
        list.insert(list.begin(), std::move(subject));
        return {.form = Form::In, .operands = std::move(list)};
    }

    Cursor& in_;
    const char* start_;
};

/// `-(9223372036854775808)` is a signed integer, just as it is without the brackets.
Expr negativeOf(Expr operand) {
    const Value least = Int128{INT64_MIN};
    if (operand.form != Form::Literal || !operand.constant.type.isUnsigned ||
        Value(-std::get<Int128>(operand.constant.value)) != least) {
        return nodeOf(Form::Negate, std::move(operand));
    }
    operand.constant.type.isUnsigned = false;
    operand.constant.value = least;
    return operand;
}

/// A primary, perhaps after a sign or the like.
Expr readPrefixed(Cursor& in) {
    const char* start = in.position();
    Expr node;
    if (readLiteral(in, node.constant)) {
        node.source = in.since(start);
        return node;
    }
    if (in.accept("+")) {
        return readOperand(in, Precedence::Prefix);
    }
    if (in.accept("-")) {
        node = negativeOf(readOperand(in, Precedence::Prefix));
    } else if (in.at("~") || in.at("!")) {
        const Form form = in.at("~") ? Form::BitNot : Form::Not;
        in.advance();
        node = nodeOf(form, readOperand(in, Precedence::Prefix));
    } else if (in.accept("binary")) {
        node = castOf(readOperand(in, Precedence::Prefix), binaryType);
    } else {
        return readPrimary(in);
    }
    node.source = in.since(start);
    return node;
}

/// A postfix operator, such as IS NULL, cannot be followed by a tighter one: hence `tightest`.
void applyOperators(Cursor& in, Expr& left, const char* start, Precedence loosest,
                    Precedence tightest) {
    for (const Infix* infix = infixAt(in);
         infix != nullptr && infix->precedence >= loosest && infix->precedence <= tightest;
         infix = infixAt(in)) {
        left = OperatorReader(in, start).read(std::move(left), *infix);
        left.source = in.since(start);
        tightest = infix->precedence;
    }
}

} // namespace

Expr readExpression(Cursor& in) {
    return readOperand(in, Precedence::Or);
}

Expr readOperand(Cursor& in, Precedence loosest) {
    const Level level(in);
    const char* start = in.position();
    const bool isNegation = loosest <= Precedence::Not && in.accept("not");
    Expr node = isNegation ? nodeOf(Form::Not, readOperand(in, Precedence::Not)) : readPrefixed(in);
    if (isNegation) {
        node.source = in.since(start);
    }
    applyOperators(in, node, start, loosest, isNegation ? Precedence::Not : Precedence::Collation);
    return node;
}

Expr readOperators(Cursor& in, Expr first, const char* start, Precedence loosest) {
    applyOperators(in, first, start, loosest, Precedence::Collation);
    return first;
}

Expr readValue(Cursor& in) {
    if (!in.at("default") || in.nextIs("(")) {
        return readExpression(in);
    }
    Expr value{.form = Form::Default, .source = in.written()};
    in.countNodes(1);
    in.advance();
    return value;
}

} // namespace fernbench::mysql::syntax
