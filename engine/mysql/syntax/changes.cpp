// INSERT, REPLACE, UPDATE and DELETE.
#include "engine/base/text.h"
#include "engine/mysql/syntax/grammar.h"

namespace fernbench::mysql::syntax {
namespace {

Assignment readAssignment(Cursor& in) {
    Expr column = readColumn(in);
    in.expectAny({"=", ":="});
    return {std::move(column), readValue(in)};
}

/// For a cell that began with a literal or a parameter, but goes on.
Cell readRestOfCell(Cursor& in, Cell first, const char* start) {
    const Level level(in);
    Expr operand{.source = in.since(start)};
    if (const auto* parameter = std::get_if<ParameterCell>(&first)) {
        operand.form = Form::Parameter;
        operand.position = parameter->position;
    } else {
        operand.constant = std::get<Typed>(std::move(first));
    }
    Expr whole = readOperators(in, std::move(operand), start, Precedence::Or);
    if (whole.form == Form::Literal) {
        return std::move(whole.constant);
    }
    return std::make_shared<const Expr>(std::move(whole));
}

void addCell(Cursor& in, std::vector<Cell>& cells) {
    if (cells.size() == cellLimit) {
        return in.fail(unsupported("an INSERT with more than {} values", cellLimit));
    }
    const char* start = in.position();
    Cell& cell = cells.emplace_back();
    if (in.at("?")) {
        cell = ParameterCell{in.parameter()};
    } else if (!readLiteral(in, std::get<Typed>(cell))) {
        cell = std::make_shared<const Expr>(readValue(in));
        return;
    }
    if (!in.at(",") && !in.at(")") && !in.atEnd()) {
        cell = readRestOfCell(in, std::move(cell), start);
    }
}

/// Guesses from the first row how many follow. The text may hold further statements, so the guess
/// is bounded.
void reserveCells(const Cursor& in, std::size_t firstRowBytes, std::vector<Cell>& cells) {
    constexpr std::size_t mostReserved = 16384;
    const std::size_t rows = 2 + in.rest().size() / firstRowBytes;
    cells.reserve(std::min(mostReserved, (rows + rows / 4) * cells.size()));
}

void readRows(Cursor& in, Insert& insert) {
    std::size_t width = insert.columns.size();
    insert.cells.reserve(std::max<std::size_t>(width, 4));
    do {
        const char* start = in.position();
        in.accept("row");
        in.expect("(");
        if (!in.at(")")) {
            do {
                addCell(in, insert.cells);
            } while (in.accept(","));
        }
        in.expect(")");
        if (++insert.rowCount == 1) {
            width = width == 0 ? insert.cells.size() : width;
            if (in.at(",")) {
                reserveCells(in, in.since(start).size(), insert.cells);
            }
        }
        if (insert.cells.size() != insert.rowCount * width) {
            in.fail(refuse(Errno::WrongValueCount,
                           "Column count doesn't match value count at row {}", insert.rowCount));
        }
    } while (in.accept(","));
}

/// It may be written with its table.
std::string readInsertedColumn(Cursor& in, const TableName& table) {
    if (!in.nextIs(".")) {
        in.countNodes(1);
        return in.name();
    }
    Expr column = readColumn(in);
    if (!equalIgnoringCase(column.table, table.name)) {
        in.fail(refuse(Errno::UnknownColumn, "Unknown column '{}' in 'field list'",
                       excerpt(column.source)));
    }
    return std::move(column.name);
}

void readInsertedColumns(Cursor& in, Insert& insert) {
    if (!in.at("(") || in.nextIs("(") || in.nextIs("select") || in.nextIs("with")) {
        return;
    }
    in.advance();
    if (!in.at(")")) {
        insert.columns =
            readList(in, [&](Cursor& list) { return readInsertedColumn(list, insert.table); });
    }
    in.expect(")");
}

void readInsertedSet(Cursor& in, Insert& insert) {
    insert.rowCount = 1;
    do {
        insert.columns.push_back(readInsertedColumn(in, insert.table));
        in.expectAny({"=", ":="});
        addCell(in, insert.cells);
    } while (in.accept(","));
}

void readMatchClauses(Cursor& in, Matches& rows) {
    rows.where = readWhere(in);
    rows.order = readOrder(in);
    if (in.accept("limit")) {
        rows.limit.count = readCount(in);
    }
    in.lackIfAt("returning", "RETURNING");
}

} // namespace

Insert readInsert(Cursor& in) {
    Insert insert{.replaces = in.at("replace")};
    in.advance();
    in.acceptAny({"low_priority", "high_priority", "delayed"});
    insert.ignores = !insert.replaces && in.accept("ignore");
    in.accept("into");
    insert.table = readTableName(in);
    in.lackIfAt("partition", "PARTITION");
    if (in.accept("set")) {
        readInsertedSet(in, insert);
    } else {
        readInsertedColumns(in, insert);
        if (in.accept("values") || in.accept("value")) {
            readRows(in, insert);
        } else {
            insert.query = readQuery(in);
        }
    }
    if (!insert.replaces && !insert.query && in.accept("as")) {
        insert.rowAlias = in.name();
        in.lackIfAt("(", "names for the columns of an inserted row's alias");
    }
    if (!insert.replaces && in.accept("on")) {
        in.expect("duplicate");
        in.expect("key");
        in.expect("update");
        insert.onDuplicate = readList(in, readAssignment);
    }
    in.lackIfAt("returning", "RETURNING");
    return insert;
}

Update readUpdate(Cursor& in) {
    Update update;
    in.advance();
    in.accept("low_priority");
    update.ignores = in.accept("ignore");
    update.rows.table = readSources(in);
    in.expect("set");
    if (!update.rows.table.sides.empty()) {
        in.lack("UPDATE of several tables");
    } else if (update.rows.table.query) {
        in.fail(refuse(Errno::NotUpdatable, "The target table {} of the UPDATE is not updatable",
                       excerpt(update.rows.table.alias)));
    }
    update.assignments = readList(in, readAssignment);
    readMatchClauses(in, update.rows);
    return update;
}

Delete readDelete(Cursor& in) {
    constexpr std::string_view several = "DELETE of several tables";
    Delete deletion;
    in.advance();
    while (in.atAny({"low_priority", "quick", "ignore"})) {
        deletion.ignores = deletion.ignores || in.at("ignore");
        in.advance();
    }
    if (in.at("history") && in.nextIs("from")) {
        in.lack("DELETE HISTORY");
    } else if (in.atName()) {
        in.lack(several);
    }
    in.expect("from");
    if (qualifiersOfStar(in) > 0) {
        in.lack(several);
    }
    deletion.rows.table.table = readTableName(in);
    deletion.rows.table.alias = readTableAlias(in);
    in.lackIfAt("partition", "PARTITION");
    in.lackIfAt("for", "periods of time on a table");
    if (in.atAny({",", "using"})) {
        in.lack(several);
    }
    readMatchClauses(in, deletion.rows);
    return deletion;
}

} // namespace fernbench::mysql::syntax
