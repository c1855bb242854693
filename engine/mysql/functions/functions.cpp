#include "engine/mysql/functions/functions.h"

#include "engine/base/text.h"
#include "engine/mysql/functions/function_tables.h"

#include <algorithm>
#include <unordered_map>

namespace fernbench::mysql {
namespace functions {
namespace {

class CallExpression final : public Expression {
public:
    explicit CallExpression(Call call)
        : Expression(call.type, call.varies), call_(std::move(call)) {}

    const Value& evaluate() override {
        for (Argument& argument : call_.arguments) {
            if (!argument.isLazy) {
                argument.value = &argument.expression->evaluate();
                if (isNull(*argument.value)) {
                    return *argument.value;
                }
            }
        }
        return call_.compute(call_);
    }

    std::optional<unsigned> textDecimals() const { return call_.textDecimals; }

private:
    Call call_;
};

const Function* findFunction(const std::string& name) {
    static const auto byName = [] {
        std::unordered_map<std::string, const Function*> all;
        for (const Functions table :
             {choiceFunctions(), mathematicsFunctions(), roundingFunctions(), numeralFunctions(),
              stringFunctions(), searchFunctions(), encodingFunctions(), patternFunctions(),
              datePartFunctions(), dateMakingFunctions(), dateArithmeticFunctions(),
              dateReadingFunctions(), sessionFunctions()}) {
            for (const Function& function : table) {
                for (const std::string& spelling : split(function.names, ' ')) {
                    FB_CHECK(all.emplace(spelling, &function).second);
                }
            }
        }
        return all;
    }();
    const auto found = byName.find(name);
    return found == byName.end() ? nullptr : found->second;
}

/// A letter for each operand, or nothing if the function does not take so many.
std::optional<std::string> lettersFor(std::string_view parameters, std::size_t count) {
    std::string letters(parameters);
    const std::size_t least = std::min(letters.find_first_of("|*"), letters.size());
    std::erase_if(letters, [](char letter) { return !isLetter(letter); });
    if (count < least || (count > letters.size() && !parameters.ends_with('*'))) {
        return std::nullopt;
    }
    letters.resize(count, letters.empty() ? 'a' : letters.back());
    return letters;
}

Status addOperand(Call& call, const syntax::Expr& operand, char letter, Scope& scope) {
    const bool isInterval = letter == 'v' && operand.form == syntax::Form::Interval;
    if (letter == 'u' || isInterval) {
        const auto unit = TimeUnit::named(operand.name);
        if (!unit || (!isInterval && operand.form != syntax::Form::Unit)) {
            return refuse(Errno::Syntax, "'{}' needs a unit of time", call.source);
        }
        call.unit = *unit;
    }
    if (letter == 'u') {
        return {};
    }
    ExpressionPtr bound = FB_TRY(mysql::bind(isInterval ? operand.operands.at(0) : operand, scope));
    call.varies = std::max(call.varies, bound->varies());
    const bool isLazy = letter < 'a';
    const bool isFirm = (bound->type().isString() || bound->type().kind == Kind::Enum) &&
                        (bound->varies() > Varies::EachRun || operand.form == syntax::Form::Cast ||
                         operand.form == syntax::Form::UserVariable);
    const auto* inner = dynamic_cast<const CallExpression*>(bound.get());
    call.arguments.push_back(
        {.expression = std::move(bound),
         .isLazy = isLazy,
         .isFirm = isFirm,
         .isParameter = operand.form == syntax::Form::Parameter,
         .textDecimals = inner != nullptr ? inner->textDecimals() : std::nullopt});
    call.convertArgument(call.size() - 1, isLazy ? static_cast<char>(letter - 'A' + 'a') : letter);
    return {};
}

Status settleStringArguments(Call& call, std::string_view letters) {
    std::vector<std::size_t> places;
    for (std::size_t at = 0; at < letters.size(); ++at) {
        if (letters[at] == 's' || letters[at] == 'S') {
            places.push_back(at);
        }
    }
    const Type strings = FB_TRY(call.settleStrings(places));
    call.isBinary = strings.kind == Kind::Binary;
    if (call.type == textType) {
        call.type = strings;
    }
    return {};
}

Result<ExpressionPtr> bindCall(const Function& function, const syntax::Expr& written,
                               Scope& scope) {
    const auto letters = lettersFor(function.parameters, written.operands.size());
    if (!letters) {
        return refuse(Errno::WrongArgumentCount,
                      "Incorrect parameter count in the call to native function '{}'",
                      written.name);
    }
    Call call{.context = scope.context(),
              .name = written.name,
              .source = excerpt(written.source),
              .type = function.type,
              .varies = function.varies,
              .compute = function.compute};
    for (std::size_t at = 0; at < letters->size(); ++at) {
        FB_TRY(addOperand(call, written.operands[at], (*letters)[at], scope));
    }
    FB_TRY(settleStringArguments(call, *letters));
    if (function.prepare != nullptr) {
        FB_TRY(function.prepare(call));
    }
    return std::make_unique<CallExpression>(std::move(call));
}

} // namespace
} // namespace functions

Result<ExpressionPtr> bindFunction(const syntax::Expr& call, Scope& scope) {
    if (const functions::Function* function = functions::findFunction(call.name)) {
        if (call.clauses) {
            return refuse(Errno::Syntax, "The function {} takes no DISTINCT, ORDER BY or OVER",
                          call.name);
        }
        return functions::bindCall(*function, call, scope);
    }
    if (functions::isRefusedFunction(call.name)) {
        return unsupported("the function {}", excerpt(call.name));
    }
    const std::string& database = scope.context().database;
    return refuse(Errno::DoesNotExist, "FUNCTION {}{}{} does not exist", database,
                  database.empty() ? "" : ".", excerpt(call.name));
}

} // namespace fernbench::mysql
