// Any text as statements in MySQL's dialect, under each mode that changes how it is read. What is
// accepted must keep the promises that the layers above rely on.
#include "engine/base/text.h"
#include "engine/mysql/syntax/parser.h"
#include "engine/mysql/values/errors.h"

using namespace fernbench;
using namespace fernbench::mysql::syntax;

namespace {

class TreeCheck {
public:
    TreeCheck(std::string_view text, std::size_t parameterCount)
        : text_(text), parameterCount_(parameterCount) {}

    void operator()(const Retrieval& retrieval) const { walk(retrieval.query, 1); }
    void operator()(const Insert& insert) const {
        FB_CHECK(insert.query ? insert.cells.empty() : insert.cells.size() % insert.rowCount == 0);
        for (const Cell& cell : insert.cells) {
            if (const auto* expression = std::get_if<std::shared_ptr<const Expr>>(&cell)) {
                walk(*expression, 1);
            }
        }
        walkAll(1, insert.query, insert.onDuplicate);
    }
    void operator()(const Update& update) const { walkAll(1, update.rows, update.assignments); }
    void operator()(const Delete& deletion) const { walk(deletion.rows, 1); }
    void operator()(const Do& action) const { walk(action.expressions, 1); }
    void operator()(const Definition& definition) const { checkWithinText(definition.text); }
    void operator()(const auto& /*other*/) const {}

private:
    void checkWithinText(std::string_view part) const {
        FB_CHECK(part.empty() || (part.begin() >= text_.begin() && part.end() <= text_.end()));
    }

    void walkAll(int depth, const auto&... parts) const { (walk(parts, depth), ...); }
    template <typename Part>
    void walk(const std::vector<Part>& parts, int depth) const {
        for (const Part& part : parts) {
            walk(part, depth);
        }
    }
    template <typename Holder>
        requires requires(Holder holder) { *holder; }
    void walk(const Holder& holder, int depth) const {
        if (holder) {
            walk(*holder, depth);
        }
    }

    void walk(const Expr& node, int depth) const {
        FB_CHECK(depth <= nestingLimit);
        FB_CHECK(node.form != Form::Parameter || node.position < parameterCount_);
        FB_CHECK((node.form >= Form::Subquery) == (node.query != nullptr));
        FB_CHECK(utf8Length(node.name));
        FB_CHECK(node.form != Form::Literal || node.constant.type.kind != mysql::Kind::Text ||
                 utf8Length(std::get<std::string>(node.constant.value)));
        checkWithinText(node.source);
        walkAll(depth + 1, node.operands, node.query, node.clauses);
    }
    void walk(const Query& query, int depth) const {
        FB_CHECK(depth <= nestingLimit && query.select.has_value() == query.parts.empty());
        walkAll(depth + 1, query.with, query.select, query.parts, query.order);
    }
    void walk(const Source& source, int depth) const {
        FB_CHECK(depth <= nestingLimit && (source.sides.empty() || source.sides.size() == 2));
        FB_CHECK(!source.query || !source.alias.empty());
        walkAll(depth + 1, source.query, source.sides, source.on);
    }
    void walk(const Select& select, int depth) const {
        walkAll(depth, select.items, select.from, select.where, select.groupBy, select.having);
    }
    void walk(const Matches& rows, int depth) const {
        walkAll(depth, rows.table, rows.where, rows.order);
    }
    void walk(const CallClauses& clauses, int depth) const {
        walkAll(depth, clauses.order, clauses.window);
    }
    void walk(const Window& window, int depth) const {
        walkAll(depth, window.partition, window.order);
    }
    void walk(const CommonTable& table, int depth) const { walk(table.query, depth); }
    void walk(const Assignment& assignment, int depth) const { walk(assignment.value, depth); }
    void walk(const OrderTerm& term, int depth) const { walk(term.expression, depth); }
    void walk(const Item& item, int depth) const { walk(item.expression, depth); }

    std::string_view text_;
    std::size_t parameterCount_;
};

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    for (const bool isAnsi : {false, true}) {
        for (std::string_view text(data, size); !text.empty();) {
            const std::string_view before = text;
            const auto statement = parse(text, {isAnsi, isAnsi, isAnsi});
            if (!statement) {
                FB_CHECK(mysql::numberOf(statement.error()) != mysql::Errno::Unknown);
                break;
            }
            FB_CHECK(text.size() < before.size());
            std::visit(TreeCheck(before, statement->parameterCount), statement->body);
        }
    }
    return 0;
}
