#include "engine/base/text.h"
#include "engine/sql/inner/operations.h"
#include "engine/sql/inner/translator.h"

#include <algorithm>
#include <set>

namespace fernbench::sql {
namespace {

/// The WHERE is repeated for each call, up to this much text in all.
constexpr std::size_t repeatedBytesLimit = 100'000;

/// Whether it has the same value each time, and refers to nothing around it.
bool standsAlone(const Node& node) {
    return node.form != Form::Name && node.form != Form::Query &&
           (node.form != Form::Call || node.parts.size() > 1) &&
           std::ranges::all_of(node.parts, standsAlone);
}

/// Tells whether a Select of one table needs only the rows at the ends of ranges of its indexes.
class EndsFinder {
public:
    EndsFinder(const schema::TableSchema& table, const Fields& columns)
        : table_(table), columns_(columns) {}

    /// Its calls of min() and max(), or none if it needs more.
    Operands find(Node& select) {
        for (Node& part : select.parts) {
            const bool isWhere =
                part.form == Form::Clause && equalIgnoringCase(part.source.substr(0, 5), "where");
            if (part.form == Form::Item
                    ? !takeValue(part.parts[0])
                    : (isWhere ? !takeCondition(part.parts[0]) : part.form != Form::From)) {
                return {};
            }
        }
        const auto isAtAnEnd = [this](const Node* call) {
            return isInOrder(*columnOf(call->parts[1]));
        };
        return std::ranges::all_of(calls_, isAtAnEnd) ? calls_ : Operands();
    }

private:
    std::optional<std::size_t> columnOf(const Node& node) const {
        const Field* field =
            node.form == Form::Name ? findField(columns_, node.word, node.qualifier) : nullptr;
        return field != nullptr ? std::optional<std::size_t>(field - columns_.data())
                                : std::nullopt;
    }

    bool takeValue(Node& node) {
        if (node.form == Form::Call && isAmong(node.word, {"min", "max"}) &&
            node.parts.size() == 2 && columnOf(node.parts[1])) {
            calls_.push_back(&node);
            return true;
        }
        if (node.form == Form::Name || node.form == Form::Query || node.form == Form::Window) {
            return columnOf(node) == std::nullopt && equalIgnoringCase(node.source, "null");
        }
        // A call around an aggregate is no aggregate itself. Any other might be.
        const std::size_t before = calls_.size();
        return std::ranges::all_of(node.parts, [this](Node& part) { return takeValue(part); }) &&
               (node.form != Form::Call || calls_.size() > before);
    }

    bool takeCondition(const Node& node) {
        if (node.form == Form::Test && node.word == "and") {
            return takeCondition(node.parts[0]) && takeCondition(node.parts[1]);
        }
        if (node.form != Form::Comparison || node.isMarked ||
            !isAmong(node.word, {"=", "==", "<", "<=", ">", ">=", "between"})) {
            return false;
        }
        const auto column = columnOf(node.parts[0]);
        if (!column || !std::all_of(node.parts.begin() + 1, node.parts.end(), standsAlone)) {
            return false;
        }
        (node.word.starts_with('=') ? fixed_ : bounded_).insert(*column);
        return true;
    }

    /// Whether an index has it right after the fixed columns, and the WHERE asks for nothing else.
    bool isInOrder(std::size_t column) const {
        const auto leadsTo = [&](const schema::Index& index) {
            const std::size_t part = fixed_.size();
            return part < index.columns.size() && index.columns[part] == column &&
                   index.prefixOf(part) == 0 &&
                   std::is_permutation(fixed_.begin(), fixed_.end(), index.columns.begin());
        };
        return table_.columns[column].type.kind != schema::TypeKind::Enum &&
               bounded_.size() == bounded_.count(column) &&
               (leadsTo({.columns = table_.primaryKey}) ||
                std::ranges::any_of(table_.indexes, leadsTo));
    }

    const schema::TableSchema& table_;
    const Fields& columns_;
    Operands calls_;
    std::set<std::size_t> fixed_;
    std::set<std::size_t> bounded_;
};

} // namespace

Status Translator::readIndexEnds(Node& select, Scope& scope) {
    Node& tables = *select.find(Form::From);
    const schema::TableSchema* table =
        tables.parts.size() == 1 ? storedTable(tables.parts[0].parts[0], scope) : nullptr;
    const Operands calls =
        table != nullptr ? EndsFinder(*table, scope.columns).find(select) : Operands();
    Node* where = select.find(Form::Clause);
    if (calls.empty() ||
        (where != nullptr && where->source.size() * calls.size() > repeatedBytesLimit)) {
        return {};
    }
    std::string start = " WHERE";
    if (where != nullptr) {
        Node condition = *where;
        FB_TRY(expression(condition, scope));
        start = " " + condition.print() + " AND";
        where->replacement = "";
    }
    for (Node* call : calls) {
        Node& column = call->parts[1];
        column.replacement =
            fmt::format("(SELECT {0} FROM {1}{2} {0} IS NOT NULL ORDER BY {0}{3} LIMIT 1)",
                        column.source, tables.source, start, call->word == "max" ? " DESC" : "");
    }
    tables.replacement = "(SELECT 1)";
    return {};
}

} // namespace fernbench::sql
