// The guard reads a statement twice. The first pass makes sure that every server cuts it into the
// same tokens, and the second what those tokens ask for.
#pragma once

#include "harness/import/query_log/sql_lexer.h"
#include "harness/import/query_log/statement_guard.h"

#include <utility>
#include <vector>

/// Returns a reason to leave the statement out, if the expression gives one.
#define FB_GUARD(...)                                                                              \
    if (const LeftOut reason = (__VA_ARGS__); reason != LeftOut::No)                               \
    return reason

namespace fernbench::workload::guard {

using TokenKind = SqlToken::Kind;

/// A change that the statement needs before it may run.
struct Edit {
    std::string_view place; ///< Inside the statement.
    std::string_view replacement;
};

struct Survey {
    std::string_view text; ///< Without closing semicolons.
    /// The different openings of the comments that only some servers run.
    std::vector<std::string_view> conditions;
    std::vector<Edit> edits;
};

LeftOut surveyTokens(std::string_view statement, Survey& survey);

/// Steps through the tokens that one kind of server would see.
class Cursor {
public:
    /// Bit N of `skipped` is set if that server takes the survey's condition N for a comment.
    Cursor(const Survey& survey, unsigned skipped)
        : lexer_(survey.text), conditions_(&survey.conditions), skipped_(skipped) {
        advance();
    }

    const SqlToken& token() const { return token_; }
    const SqlToken& before() const { return before_; }
    SqlToken next() const {
        Cursor ahead = *this;
        ahead.advance();
        return ahead.token_;
    }
    bool atEnd() const { return token_.kind == TokenKind::End; }
    bool at(std::string_view word) const { return token_.is(word); }
    bool atAny(std::initializer_list<std::string_view> words) const { return token_.isAny(words); }

    void advance();
    SqlToken take() {
        advance();
        return before_;
    }
    bool accept(std::string_view word) { return at(word) && (advance(), true); }
    bool acceptAny(std::initializer_list<std::string_view> words) {
        return atAny(words) && (advance(), true);
    }
    void skipAny(std::initializer_list<std::string_view> words) {
        while (acceptAny(words)) {
        }
    }

private:
    SqlLexer lexer_;
    const std::vector<std::string_view>* conditions_;
    unsigned skipped_;
    SqlToken token_;
    SqlToken before_;
};

/// The state of a second pass.
struct Reading : Cursor {
    std::string_view ownSchema;
    bool isElsewhere = false; ///< A table's bare name then means one in another schema.
    std::vector<Edit>& edits;

    bool isOwnSchema(const SqlToken& name) const {
        return !ownSchema.empty() && name.mayBeName() &&
               equalIgnoringCase(name.unquoted(), ownSchema);
    }
    /// From there to the end of the token last taken.
    void eraseSince(const SqlToken& first) {
        edits.push_back({{first.start(), before().stop()}, " "});
    }
};

/// What a name with a dot means at a place in a statement.
enum class Place : std::uint8_t {
    Values,     ///< `a.b` is a column.
    Tables,     ///< `a.b` is a table in schema `a`.
    Condition,  ///< A join's ON. As Values, but a comma leads back to Tables.
    Definition, ///< As Tables, with a table's options.
};

LeftOut checkStatement(Reading& reading);
/// After the word SET.
LeftOut checkSettings(Reading& reading);

/// Checks the tables, functions, variables and options in all the rest.
LeftOut checkRest(Reading& reading, Place place);
/// The same for one expression, up to a comma.
LeftOut checkValue(Reading& reading);
/// Takes one table's name.
LeftOut checkTableName(Reading& reading);

/// Whether it is a variable in which dumps keep a setting that decides how text is read.
bool keepsTextRules(std::string_view userVariable);
/// Takes `@name` or `@'name'`, and gives the name; nothing if servers may take another for it.
std::optional<std::string_view> takeUserVariable(Cursor& cursor);

} // namespace fernbench::workload::guard
