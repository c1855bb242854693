#include "harness/targets/api/sql_session.h"

#include "engine/base/bytes.h"
#include "engine/schema/create_table.h"
#include "harness/results/analysis/operation_findings.h"
#include "harness/targets/api/client.h"
#include "harness/targets/api/sql_words.h"
#include "harness/workload/row_size.h"

#include <fmt/format.h>

namespace fernbench::targets {
namespace {

/// Our engine puts in quotes all that it takes from a statement but keywords and names.
std::string withoutQuotations(std::string text) {
    constexpr std::string_view quotes = "'\"";
    if (const std::size_t first = text.find_first_of(quotes); first != std::string::npos) {
        const std::size_t last = text.find_last_of(quotes);
        text.replace(first, last > first ? last + 1 - first : std::string::npos, "?");
    }
    return text;
}

std::uint64_t withExactCell(std::uint64_t hash, const std::optional<std::string>& cell) {
    return cell ? checksum(*cell, hash + 1) : checksum("", hash + 2);
}

/// A sum of doubles differs in its last digits with the order of the rows.
std::uint64_t withRoundedCell(std::uint64_t hash, const std::optional<std::string>& cell) {
    constexpr std::size_t longestNumber = 80;
    const bool mayBeFraction =
        cell && cell->size() <= longestNumber && cell->find('.') != std::string::npos;
    const std::optional<double> number = mayBeFraction ? numberIn<double>(*cell) : std::nullopt;
    if (!number) {
        return withExactCell(hash, cell);
    }
    fmt::memory_buffer digits;
    fmt::format_to(std::back_inserter(digits), "{:.10g}", *number + 0.0);
    return checksum({digits.data(), digits.size()}, hash + 1);
}

/// It adds each row's hash to the digest.
template <std::uint64_t (*WithCell)(std::uint64_t, const std::optional<std::string>&)>
SqlSession::Reader digesting(std::uint64_t& digest) {
    return {.row = [&digest](SqlSession::Cells cells) {
        std::uint64_t hash = 0;
        for (const std::optional<std::string>& cell : cells) {
            hash = WithCell(hash, cell);
        }
        digest += hash;
    }};
}

enum class ExplainedKind { Query, Change, OrderedChange };

/// An ORDER BY in parentheses is not the statement's own.
ExplainedKind explainedKindOf(std::string_view statement) {
    schema::Scanner scanner = scannerOf(statement);
    schema::Lexeme last = scanner.next();
    if (!isOneOf(last, {"update", "delete"})) {
        return ExplainedKind::Query;
    }
    for (int depth = 0; last.kind != schema::Lexeme::Kind::End;) {
        const schema::Lexeme next = scanner.next();
        if (depth == 0 && isOneOf(last, {"order"}) && isOneOf(next, {"by"})) {
            return ExplainedKind::OrderedChange;
        }
        depth += (next.text == "(" ? 1 : 0) - (next.text == ")" ? 1 : 0);
        last = next;
    }
    return ExplainedKind::Change;
}

/// For an UPDATE or a DELETE, a server calls each search in an index a range, and a scan of the
/// table one of its primary key. So all targets are given the same words for the same work.
/// With ORDER BY, that key gives the order, and a LIMIT may end the reading early.
std::string accessIn(std::string type, const std::string& key, ExplainedKind kind) {
    if (kind == ExplainedKind::Change && type == "index" && key == "PRIMARY") {
        return ": ALL";
    }
    if (kind != ExplainedKind::Query && (type == "const" || type == "ref")) {
        type = "range";
    }
    return (type.empty() ? "" : ": " + type) + (key.empty() ? "" : " by " + key);
}

/// From a row of EXPLAIN, whose columns differ between servers.
std::string planStepIn(const std::vector<std::string>& names, SqlSession::Cells cells,
                       ExplainedKind kind) {
    const auto cell = [&](std::string_view name) {
        const auto found = std::ranges::find(names, name);
        return found != names.end()
                   ? cells[static_cast<std::size_t>(found - names.begin())].value_or("")
                   : std::string();
    };
    if (std::ranges::find(names, std::string_view("table")) == names.end()) {
        return "not known";
    }
    if (cell("table").empty()) {
        return cell("Extra").find("const table") != std::string::npos
                   ? "a lookup by key, which now finds no row"
                   : "no table is read";
    }
    std::string step = cell("table") + accessIn(cell("type"), cell("key"), kind);
    const std::string extra = cell("Extra");
    step += extra.find("Using temporary") != std::string::npos ? ", temporary table" : "";
    step += extra.find("Using filesort") != std::string::npos ? ", filesort" : "";
    return step;
}

Status neededReply(const SqlReply& reply) {
    return reply.errorNumber == 0 ? Status() : fail(ErrorCode::Io, "{}", reply.reason());
}

/// Empty if the table has a type that no other run could size either.
Result<std::optional<workload::RowSizer>> sizerOf(SqlSession& session, const std::string& table) {
    std::string definition;
    FB_TRY(session.read(
        "SHOW CREATE TABLE " + schema::quotedName(table),
        {.row = [&](SqlSession::Cells cells) { definition = cells[1].value_or(""); }}));
    const Result<schema::Schema> read = schema::readSchema(definition);
    return read && read->tables.size() == 1
               ? std::optional(workload::RowSizer(read->tables.front()))
               : std::nullopt;
}

} // namespace

std::string SqlReply::reason() const {
    if (errorNumber == 0) {
        return {};
    }
    if (message.starts_with("Fernbench does not support ")) {
        const std::string ending = fmt::format(" (error {})", errorNumber);
        return withoutQuotations(message) + (message.ends_with(ending) ? "" : ending);
    }
    return results::nameOfError(errorNumber);
}

Result<SqlReply> SqlSession::replyFor(Error error, bool isCancelled) {
    if (isCancelled) {
        return fail(ErrorCode::Cancelled, "the session was cancelled");
    }
    if (!isStatementError(error)) {
        return Failure(std::move(error));
    }
    return SqlReply{.errorNumber = error.serverNumber, .message = std::move(error.message)};
}

Result<SqlReply> SqlSession::send(std::string_view statement) {
    std::uint64_t digest = 0;
    SqlReply reply = FB_TRY(read(statement, digesting<withRoundedCell>(digest)));
    reply.digest = reply.hasResult ? digest : checksum("", reply.rows);
    return reply;
}

Result<std::string> SqlSession::plan(std::string_view statement) {
    const schema::Lexeme first = scannerOf(statement).next();
    if (!isOneOf(first, {"select", "with", "(", "update", "delete"})) {
        return std::string();
    }
    // Nothing may stand between, where a comment could hide ANALYZE, which runs the statement.
    statement.remove_prefix(static_cast<std::size_t>(first.text.data() - statement.data()));
    const ExplainedKind kind = explainedKindOf(statement);
    constexpr std::size_t stepLimit = 8;
    std::vector<std::string> names;
    std::vector<std::string> steps;
    const Reader reader{[&](const std::vector<std::string>& all) { names = all; },
                        [&](Cells cells) {
                            if (steps.size() <= stepLimit) {
                                steps.push_back(steps.size() < stepLimit
                                                    ? planStepIn(names, cells, kind)
                                                    : "and more");
                            }
                        }};
    if (FB_TRY(read(fmt::format("EXPLAIN {}", statement), reader)).errorNumber != 0) {
        return std::string();
    }
    return steps.empty() ? std::string("no table is read") : join(steps, "; ");
}

Result<ReadBack> SqlSession::readTables() {
    ReadBack all;
    std::vector<results::TableContents>& tables = all.tables;
    const Reader lister{.row = [&](Cells cells) {
        if (cells[1] != "VIEW") {
            tables.push_back({cells[0].value_or("")});
        }
    }};
    FB_TRY(within("cannot list its tables", neededReply(FB_TRY(read("SHOW FULL TABLES", lister)))));
    std::ranges::sort(tables, {}, &results::TableContents::table);
    for (results::TableContents& table : tables) {
        const std::optional<workload::RowSizer> sizer = FB_TRY(sizerOf(*this, table.table));
        const Reader digester = digesting<withExactCell>(table.digest);
        const Reader reader{.row = [&](Cells cells) {
            digester.row(cells);
            // SELECT * leaves out an invisible column.
            all.logicalBytes += sizer && sizer->columns() == cells.size()
                                    ? static_cast<double>(sizer->bytesOf(cells))
                                    : results::absent;
        }};
        const SqlReply reply =
            FB_TRY(read("SELECT * FROM " + schema::quotedName(table.table), reader));
        FB_TRY(within("cannot read table " + table.table, neededReply(reply)));
        table.rows = reply.rows;
    }
    return all;
}

} // namespace fernbench::targets
