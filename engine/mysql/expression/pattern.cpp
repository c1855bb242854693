#include "engine/mysql/expression/pattern.h"

#include "engine/mysql/expression/comparison.h"
#include "engine/mysql/values/characters.h"
#include "engine/mysql/values/like.h"

#include <algorithm>

namespace fernbench::mysql {
namespace {

Failure badEscape() {
    return refuse(Errno::WrongArguments, "Incorrect arguments to ESCAPE");
}

class LikeNode final : public Expression {
public:
    LikeNode(const LikePattern::Rules& rules, ExpressionPtr subject, ExpressionPtr pattern,
             ExpressionPtr escape, Context& context)
        : Expression(truthType, std::max({subject->varies(), pattern->varies(), escape->varies()})),
          rules_(rules), subject_(std::move(subject)), pattern_(std::move(pattern)),
          escape_(std::move(escape)), context_(context) {}

    const Value& evaluate() override {
        const auto* text = std::get_if<std::string>(&subject_->evaluate());
        if (text == nullptr) {
            return nullValue;
        }
        if (runNumber_ != context_.runNumber || pattern_->varies() >= Varies::EachRow) {
            runNumber_ = context_.runNumber;
            readPattern();
        }
        return read_ ? valueOf(read_->matches(*text)) : nullValue;
    }

private:
    void readPattern() {
        read_.reset();
        LikePattern::Rules rules = rules_;
        if (const auto* escape = std::get_if<std::string>(&escape_->evaluate());
            escape != nullptr && (!escape->empty() || context_.variables.mode.noBackslashEscapes)) {
            rules.escape = *escape;
        }
        if (rules.escape.empty() || firstCharacters(rules.escape, 1) != rules.escape) {
            context_.diagnostics.fail(badEscape());
        } else if (rules.escape.size() > 1 || rules.escape == "_") {
            context_.diagnostics.fail(unsupported("'{}' as the ESCAPE of LIKE", rules.escape));
        } else if (const auto* pattern = std::get_if<std::string>(&pattern_->evaluate())) {
            read_.emplace(*pattern, rules);
        }
    }

    LikePattern::Rules rules_;
    ExpressionPtr subject_;
    ExpressionPtr pattern_;
    ExpressionPtr escape_;
    Context& context_;
    std::optional<std::uint64_t> runNumber_;
    std::optional<LikePattern> read_;
};

} // namespace

Result<ExpressionPtr> bindLike(ExpressionPtr subject, ExpressionPtr pattern, ExpressionPtr escape,
                               Context& context) {
    if (!escape) {
        escape = constant({});
    }
    if (escape->varies() >= Varies::EachRow) {
        return badEscape();
    }
    readLiteralAsText(subject, pattern, context);
    const bool isBinary =
        subject->type().kind == Kind::Binary || pattern->type().kind == Kind::Binary;
    const LikePattern::Rules rules{

        .isBinary = isBinary,
        .ignoresCase = !isBinary && (subject->type().ignoresCase || pattern->type().ignoresCase)};
    const auto asString = [&](ExpressionPtr& operand) {
        return converted(std::move(operand), binaryType, context);
    };
    return std::make_unique<LikeNode>(rules, asString(subject), asString(pattern), asString(escape),
                                      context);
}

} // namespace fernbench::mysql
