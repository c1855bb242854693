// SELECT, and what combines and follows it.
#include "engine/mysql/syntax/grammar.h"

#include <utility>

namespace fernbench::mysql::syntax {
namespace {

/// A query takes about as much memory as so many operands.
constexpr std::size_t nodesPerQuery = 10;

Item readItem(Cursor& in) {
    if (const auto qualifiers = qualifiersOfStar(in)) {
        if (qualifiers == 0 && in.follows(',')) {
            in.reject();
        }
        const char* start = in.position();
        Item item{{.form = Form::Star}};
        Expr& star = item.expression;
        for (int name = 0; name < *qualifiers; ++name) {
            star.database = std::exchange(star.table, in.anyName());
            in.expect(".");
        }
        in.expect("*");
        in.countNodes(1);
        star.source = in.since(start);
        return item;
    }
    Item item{readExpression(in)};
    if (in.accept("as") || in.kind() == TokenKind::String || atAlias(in)) {
        item.alias = in.nameOrString();
    }
    return item;
}

void readSelectOptions(Cursor& in, Select& select) {
    while (in.kind() == TokenKind::Word) {
        if (in.accept("distinct") || in.accept("distinctrow")) {
            select.isDistinct = true;
        } else if (in.accept("straight_join")) {
            select.isStraight = true;
        } else if (in.accept("sql_calc_found_rows")) {
            select.countsFoundRows = true;
        } else if (!in.acceptAny({"all", "high_priority", "sql_small_result", "sql_big_result",
                                  "sql_buffer_result", "sql_cache", "sql_no_cache"})) {
            return;
        }
    }
}

Locking readLocking(Cursor& in) {
    if (in.accept("lock")) {
        in.expect("in");
        in.expect("share");
        in.expect("mode");
    } else if (in.accept("for")) {
        in.expectAny({"update", "share"});
        in.lackIfAt("of", "FOR UPDATE OF");
    } else {
        return Locking::None;
    }
    in.lackIfAt("wait", "WAIT after a locking clause");
    if (in.accept("nowait")) {
        return Locking::NoWait;
    }
    return in.accept("skip", "locked") ? Locking::SkipLocked : Locking::Wait;
}

CommonTable readCommonTable(Cursor& in) {
    CommonTable table{.name = in.name()};
    if (in.at("(")) {
        table.columnNames = readNames(in);
    }
    in.expect("as");
    in.expect("(");
    table.query = std::make_shared<Query>(readQuery(in));
    in.expect(")");
    in.lackIfAt("cycle", "CYCLE");
    return table;
}

/// Makes it the first part of a new one.
void nest(Query& query) {
    std::vector<Query> parts;
    parts.push_back(std::move(query));
    query = Query();
    query.parts = std::move(parts);
}

/// Reads one query, down to its brackets. Queries are large, so they are filled in where they lie.
class QueryReader {
public:
    QueryReader(Cursor& in, std::vector<std::string>* into)
        : in_(in), into_(into), outerWindows_(std::exchange(in.windows, &windows_)) {}
    ~QueryReader() { in_.windows = outerWindows_; }
    QueryReader(const QueryReader&) = delete;
    QueryReader& operator=(const QueryReader&) = delete;

    void read(Query& query) {
        std::vector<CommonTable> with;
        bool isRecursive = false;
        if (in_.accept("with")) {
            isRecursive = in_.accept("recursive");
            with = readList(in_, readCommonTable);
            if (in_.atAny({"update", "delete"})) {
                in_.lack("WITH before UPDATE or DELETE");
            }
        }
        const bool isBracketed = in_.at("(");
        primary(query);
        rest(query, isBracketed, !with.empty());
        if (!with.empty()) {
            query.with = std::move(with);
            query.isRecursive = isRecursive;
        }
    }

    /// What follows the first primary.
    void rest(Query& query, bool isBracketed, bool hasWith) {
        if (in_.atAny({"union", "except", "intersect"})) {
            intersections(query);
            unions(query);
        } else if (isBracketed && (hasWith || atQueryTail(in_))) {
            in_.sink();
            nest(query);
        } else if (isBracketed) {
            return ending(query);
        }
        query.order = readOrder(in_);
        query.limit = readLimit(in_);
        ending(query);
        settleWindows(in_);
    }

private:
    void primary(Query& query) {
        in_.countNodes(nodesPerQuery);
        if (in_.accept("(")) {
            query = readQuery(in_);
            return in_.expect(")");
        }
        in_.lackIfAt("values", "VALUES as a query");
        in_.lackIfAt("table", "TABLE as a query");
        in_.expect("select");
        select(query.select.emplace());
    }

    /// Adds a part to the query, after its operator.
    void part(Query& query, SetOperation operation) {
        in_.advance();
        const bool keepsDuplicates = in_.at("all");
        in_.acceptAny({"all", "distinct"});
        settleWindows(in_);
        Query& next = query.parts.emplace_back();
        {
            const Level below(in_);
            primary(next);
            settleWindows(in_);
            if (operation != SetOperation::Intersect) {
                QueryReader(in_, into_).intersections(next);
            }
        }
        next.operation = operation;
        next.keepsDuplicates = keepsDuplicates;
    }

    void intersections(Query& query) {
        if (in_.at("intersect")) {
            in_.sink();
            nest(query);
        }
        while (in_.at("intersect")) {
            part(query, SetOperation::Intersect);
        }
    }

    void unions(Query& query) {
        if (in_.atAny({"union", "except"})) {
            in_.sink();
            nest(query);
        }
        while (in_.atAny({"union", "except"})) {
            part(query, in_.at("union") ? SetOperation::Union : SetOperation::Except);
        }
    }

    void select(Select& select) {
        readSelectOptions(in_, select);
        select.items = readList(in_, readItem);
        into();
        if (in_.accept("from") && !in_.accept("dual")) {
            select.from = readSources(in_);
        }
        select.where = readWhere(in_);
        if (in_.accept("group")) {
            in_.expect("by");
            select.groupBy = readList(in_, readOrderTerm);
            select.withRollup = in_.accept("with", "rollup");
            if (in_.at("with") && in_.nextIs("cube")) {
                in_.lack("WITH CUBE");
            }
        }
        if (in_.accept("having")) {
            select.having = readExpression(in_);
        }
        if (in_.accept("window")) {
            readNamedWindows(in_);
        }
    }

    void into() {
        if (into_ == nullptr || !into_->empty() || !in_.accept("into")) {
            return;
        }
        in_.lackIfAt("outfile", "INTO OUTFILE");
        in_.lackIfAt("dumpfile", "INTO DUMPFILE");
        *into_ = readList(in_, [](Cursor& in) {
            in.countNodes(1);
            if (in.rest().starts_with('@')) {
                in.reject();
            }
            return readVariableName(in).name;
        });
    }

    /// A locking clause belongs to the last SELECT.
    void ending(Query& query) {
        if (in_.kind() != TokenKind::Word) {
            return;
        }
        in_.lackIfAt("procedure", "PROCEDURE after a query");
        into();
        const bool isShared = in_.at("lock") || in_.nextIs("share");
        if (const Locking locking = readLocking(in_);
            !in_.hasFailed() && locking != Locking::None) {
            Query* last = &query;
            while (!last->select) {
                last = &last->parts.back();
            }
            last->select->locking = locking;
            last->select->sharesLocks = isShared;
            into();
        }
    }

    Cursor& in_;
    std::vector<std::string>* into_;
    WindowScope windows_;
    WindowScope* outerWindows_;
};

} // namespace

bool atQuery(const Cursor& in) {
    return in.at("select") || in.at("with") || in.at("table") ||
           (in.at("values") && in.nextIs("row"));
}

bool atQueryTail(const Cursor& in) {
    return in.atAny({"union", "except", "intersect", "order", "limit", "offset", "fetch"});
}

Query readQuery(Cursor& in, std::vector<std::string>* into) {
    const Level level(in);
    Query query;
    QueryReader(in, into).read(query);
    return query;
}

void readQueryTail(Cursor& in, const std::shared_ptr<const Query>& query) {
    in.sink();
    QueryReader(in, nullptr).rest(*std::const_pointer_cast<Query>(query), true, false);
}

} // namespace fernbench::mysql::syntax
