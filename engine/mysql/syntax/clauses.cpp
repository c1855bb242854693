// WHERE, ORDER BY and LIMIT, which several statements have.
#include "engine/mysql/syntax/grammar.h"

#include <utility>

namespace fernbench::mysql::syntax {

OrderTerm readOrderTerm(Cursor& in) {
    OrderTerm term{readExpression(in)};
    term.isDescending = in.at("desc");
    in.acceptAny({"asc", "desc"});
    return term;
}

std::optional<Expr> readWhere(Cursor& in) {
    return in.accept("where") ? std::optional(readExpression(in)) : std::nullopt;
}

std::vector<OrderTerm> readOrder(Cursor& in) {
    if (!in.accept("order")) {
        return {};
    }
    in.expect("by");
    return readList(in, readOrderTerm);
}

Expr readCount(Cursor& in) {
    const std::string_view source = in.written();
    if (in.at("?")) {
        return {.form = Form::Parameter, .position = in.parameter(), .source = source};
    }
    return literalOf(wholeConstant(in.wholeNumber()), source);
}

Limit readLimit(Cursor& in) {
    Limit limit;
    if (in.accept("limit")) {
        in.lackIfAt("rows", "LIMIT ROWS EXAMINED");
        limit.count = readCount(in);
        if (in.accept(",")) {
            limit.offset = std::exchange(limit.count, readCount(in));
        } else if (in.accept("offset")) {
            limit.offset = readCount(in);
        }
        in.lackIfAt("rows", "LIMIT ROWS EXAMINED");
        return limit;
    }
    if (in.accept("offset")) {
        limit.offset = readCount(in);
        in.expectAny({"row", "rows"});
    }
    if (in.accept("fetch")) {
        in.expectAny({"first", "next"});
        limit.count = in.atAny({"row", "rows"}) ? literalOf(wholeConstant(1)) : readCount(in);
        in.expectAny({"row", "rows"});
        in.lackIfAt("with", "FETCH ... WITH TIES");
        in.expect("only");
    }
    return limit;
}

} // namespace fernbench::mysql::syntax
