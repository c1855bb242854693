#include "tests/mysql/syntax/tree_text.h"

#include "engine/base/text.h"
#include "engine/mysql/values/errors.h"

#include <fmt/format.h>

namespace fernbench::test {
namespace {

using namespace mysql::syntax;

template <typename Enumeration>
std::string wordFor(Enumeration value, std::string_view words) {
    return split(words, ' ').at(static_cast<std::size_t>(value));
}

std::string clauseText(std::string_view word, const std::vector<OrderTerm>& terms) {
    std::string text;
    for (const OrderTerm& term : terms) {
        text += " " + treeText(term.expression) + (term.isDescending ? " desc" : "");
    }
    return terms.empty() ? "" : fmt::format(" {}{}", word, text);
}

std::string clauseText(std::string_view word, const std::optional<Expr>& expression) {
    return expression ? fmt::format(" {} {}", word, treeText(*expression)) : "";
}

std::string clauseText(std::string_view word, const std::vector<std::string>& names) {
    return names.empty() ? "" : fmt::format(" {} {}", word, join(names, ","));
}

std::string clausesText(const CallClauses& clauses) {
    std::string text = (clauses.isDistinct ? " distinct" : "") + clauseText("order", clauses.order);
    text += clauses.separator == "," ? "" : " separator " + clauses.separator;
    if (const auto& window = clauses.window) {
        text += " over";
        for (const Expr& part : window->partition) {
            text += " " + treeText(part);
        }
        const auto end = [](std::int64_t distance) {
            return std::abs(distance) == Window::Frame::unbounded ? "" : std::to_string(distance);
        };
        text += fmt::format("{} {} {}..{}", clauseText("order", window->order),
                            window->frame.isRange ? "range" : "rows", end(window->frame.first),
                            end(window->frame.last));
    }
    return text;
}

std::string dotted(std::vector<std::string> names) {
    std::erase(names, "");
    return join(names, ".");
}

std::string sourceText(const Source& source) {
    if (!source.sides.empty()) {
        return fmt::format("({} {}{}{} {}{}{})", sourceText(source.sides.at(0)),
                           source.isNatural ? "natural " : "", source.isStraight ? "straight " : "",
                           wordFor(source.join, "join left right"), sourceText(source.sides.at(1)),
                           clauseText("on", source.on), clauseText("using", source.usingColumns));
    }
    std::string text =
        source.query ? treeText(*source.query) : dotted({source.table.database, source.table.name});
    text +=
        (source.alias.empty() ? "" : " as " + source.alias) + clauseText("of", source.columnNames);
    for (const IndexHint& hint : source.hints) {
        text += clauseText(hint.ignores ? "ignore" : "use", hint.indexes);
    }
    return text;
}

std::string selectText(const Select& select) {
    std::string text = select.isDistinct ? "distinct" : "select";
    for (const Item& item : select.items) {
        text += " " + treeText(item.expression) + (item.alias ? " as " + *item.alias : "");
    }
    return text + (select.from ? " from " + sourceText(*select.from) : "") +
           clauseText("where", select.where) +
           clauseText(select.withRollup ? "rollup" : "group", select.groupBy) +
           clauseText("having", select.having) +
           (select.locking == Locking::None ? ""
                                            : " " + wordFor(select.locking, "- lock nowait skip"));
}

std::string typeText(const mysql::Type& type) {
    return (type.isUnsigned ? "unsigned " : "") +
           wordFor(type.kind, "null integer decimal real date datetime time enum text binary");
}

} // namespace

Statement parsed(std::string_view text, const mysql::SqlMode& mode) {
    Statement statement = must(parse(text, mode));
    EXPECT_EQ(text, "");
    return statement;
}

int parseErrorNumber(std::string_view text) {
    const auto statement = parse(text, {});
    return statement ? 0 : static_cast<int>(mysql::numberOf(statement.error()));
}

std::string parseErrorText(std::string_view text) {
    return errorOf(parse(text, {}));
}

std::string treeText(const mysql::Typed& constant) {
    const mysql::Type& type = constant.type;
    if (const auto* text = std::get_if<std::string>(&constant.value)) {
        return fmt::format(
            "{}'{}'",
            type.isHexadecimal ? "hex" : (type.kind == mysql::Kind::Binary ? "binary" : ""), *text);
    }
    if (const auto* real = std::get_if<double>(&constant.value)) {
        return fmt::format("real:{}", *real);
    }
    const auto* units = std::get_if<Int128>(&constant.value);
    if (units == nullptr) {
        return "null";
    }
    return type.kind == mysql::Kind::Integer
               ? fmt::format("{}{}", *units, type.isUnsigned ? "u" : "")
               : fmt::format("{}:{}/{}", typeText(type), *units, type.scale);
}

std::string treeText(const Expr& expression) {
    switch (expression.form) {
    case Form::Literal:
        return treeText(expression.constant);
    case Form::Parameter:
        return fmt::format("?{}", expression.position);
    case Form::Column:
    case Form::Unit:
        return dotted({expression.database, expression.table, expression.name});
    case Form::Star:
        return dotted({expression.database, expression.table, "*"});
    case Form::UserVariable:
        return "@" + expression.name;
    case Form::SystemVariable:
        return wordFor(expression.scope, "@@ session@@ global@@") + expression.name;
    default:
        break;
    }
    std::string text =
        wordFor(expression.form,
                "- - - - - default values - not negate ~ and or xor + - * / div % & | ^ << "
                ">> compare isnull istrue isfalse between in like case caseof cast collate "
                "row call interval - subquery exists any all");
    if (expression.form == Form::Call) {
        text = expression.name + "()";
    } else if (expression.form == Form::Compare || expression.form >= Form::CompareAny) {
        text =
            wordFor(expression.comparison, "= <> < <= > >= <=>") + (expression.query ? text : "");
    } else if (const mysql::Type& type = expression.constant.type; expression.form == Form::Cast) {
        text += fmt::format(" {} {},{}", typeText(type), type.length, type.scale);
    } else if (!expression.name.empty()) {
        text += " " + expression.name;
    }
    for (const Expr& operand : expression.operands) {
        text += " " + treeText(operand);
    }
    return "(" + text + (expression.query ? " " + treeText(*expression.query) : "") +
           (expression.clauses ? clausesText(*expression.clauses) : "") + ")";
}

std::string treeText(const Query& query) {
    std::string text = query.isRecursive ? "recursive " : "";
    for (const CommonTable& table : query.with) {
        text += fmt::format("{}{} is {} ", table.name, clauseText("of", table.columnNames),
                            treeText(*table.query));
    }
    text += query.select ? selectText(*query.select) : "";
    for (const Query& part : query.parts) {
        if (&part != query.parts.data()) {
            text += " " + wordFor(part.operation, "union intersect except") +
                    (part.keepsDuplicates ? " all " : " ");
        }
        text += treeText(part);
    }
    return "[" + text + clauseText("order", query.order) + clauseText("limit", query.limit.count) +
           clauseText("offset", query.limit.offset) + "]";
}

std::string expressionTree(const std::string& expression, const mysql::SqlMode& mode) {
    const std::string text = "SELECT " + expression;
    return treeText(parsedAs<Retrieval>(text, mode).query.select->items.at(0).expression);
}

std::string queryTree(std::string_view query) {
    return treeText(parsedAs<Retrieval>(query).query);
}

} // namespace fernbench::test
