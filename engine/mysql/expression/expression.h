// An expression whose names and types are settled, ready to be computed for row after row.
#pragma once

#include "engine/mysql/expression/context.h"
#include "engine/mysql/syntax/query_tree.h"

#include <memory>

namespace fernbench::mysql {

/// How often a value can change.
enum class Varies : std::uint8_t {
    Never,
    EachRun, ///< A parameter, a variable, NOW().
    EachRow,
    EachTime, ///< RAND(), SLEEP(): it may not be computed ahead, or serve to search an index.
};

enum class Truth : std::uint8_t { False, True, Unknown };

/// It keeps its own result, so it belongs to one session. A failure goes to the context's
/// diagnostics, and the value is then null.
class Expression {
public:
    Expression(const Type& type, Varies varies) : type_(type), varies_(varies) {}
    Expression(const Expression&) = delete;
    Expression& operator=(const Expression&) = delete;
    virtual ~Expression() = default;

    /// Valid until it is computed again, or a row that it reads changes.
    virtual const Value& evaluate() = 0;

    const Type& type() const { return type_; }
    Varies varies() const { return varies_; }

private:
    Type type_;
    Varies varies_;
};

using ExpressionPtr = std::unique_ptr<Expression>;
using Expressions = std::vector<ExpressionPtr>;

inline const Value nullValue;
inline const Value falseValue{Int128{0}};
inline const Value trueValue{Int128{1}};

/// That of a comparison.
constexpr Type truthType{.kind = Kind::Integer, .length = 1};

inline const Value& valueOf(bool isTrue) {
    return isTrue ? trueValue : falseValue;
}

/// Of the value of a `condition`.
inline Truth truthOf(const Value& value) {
    const auto* number = std::get_if<Int128>(&value);
    return number == nullptr ? Truth::Unknown : (*number != 0 ? Truth::True : Truth::False);
}

Varies mostVarying(std::span<const ExpressionPtr> expressions);

ExpressionPtr constant(Typed typed);
/// If it does not vary by row, it is computed once a run, when it is first needed.
ExpressionPtr once(ExpressionPtr expression, Context& context);
/// Its values, which must be held alike, as those of another type.
ExpressionPtr retyped(ExpressionPtr expression, const Type& type);
/// The same one, if its values already are those of that type.
ExpressionPtr converted(ExpressionPtr expression, const Type& to, Context& context);
/// An Integer that is not zero where the expression is true.
ExpressionPtr condition(ExpressionPtr expression, Context& context);
/// Converts both to the type that they are compared as, and gives that. Unlike `comparedAs`, it
/// knows MySQL's rules for a column beside a constant.
///
/// Given the `comparison`, a side that varies by row keeps its values where it can, so an index can
/// be searched. The other becomes the value of that type that gives the same answers, which may lie
/// outside the column's range.
Result<Type> makeComparable(ExpressionPtr& left, ExpressionPtr& right, Context& context,
                            std::optional<syntax::Comparison> comparison = std::nullopt);

} // namespace fernbench::mysql
