#include "engine/sql/inner/virtual_table.h"

#include "engine/base/text.h"
#include "engine/sql/inner/plan.h"
#include "engine/sql/inner/values.h"

#include <algorithm>

namespace fernbench::sql {
namespace {

struct VirtualTable : sqlite3_vtab {
    Context* context;
    const table::Table* table;
    sqlite3* connection;

    const schema::TableSchema& definition() const { return table->schema(); }
    Context::Statement& statement() const { return *context->statement; }

    int codeOf(const Status& status) {
        if (status) {
            return SQLITE_OK;
        }
        // This lets INSERT OR IGNORE and UPDATE OR IGNORE pass over the row.
        if (status.error().code == ErrorCode::DuplicateKey &&
            sqlite3_vtab_on_conflict(connection) == SQLITE_IGNORE) {
            return SQLITE_CONSTRAINT;
        }
        const bool needsPlace = status.error().code == ErrorCode::Damaged;
        statement().error =
            (needsPlace ? within("table '" + definition().name + "'", status) : status).error();
        return SQLITE_ERROR;
    }
};

struct VirtualCursor : sqlite3_vtab_cursor {
    std::optional<table::RowCursor> rows;            ///< Empty at the end.
    const schema::ColumnList* heldColumns = nullptr; ///< On a secondary index.

    VirtualTable& owner() const { return *static_cast<VirtualTable*>(pVtab); }

    Status advance() {
        if (!FB_TRY(rows->next())) {
            rows.reset();
        }
        return {};
    }

    Status start(int plan, std::span<sqlite3_value*> arguments) {
        rows.reset();
        const table::Table& table = *owner().table;
        const auto scan = scanOf(table, plan, arguments);
        if (!scan) {
            return {};
        }
        heldColumns = scan->index ? &table.codec().heldColumns(*scan->index) : nullptr;
        rows = FB_TRY(table::RowCursor::open(owner().statement().snapshot, table, *scan));
        return advance();
    }

    Status give(sqlite3_context* result, std::size_t column) {
        const std::vector<schema::Column>& columns = owner().definition().columns;
        if (column == columns.size()) {
            const Bytes key = rows->rowKey();
            sqlite3_result_blob64(result, key.data(), key.size(), SQLITE_TRANSIENT);
        } else if (sqlite3_vtab_nochange(result) == 0) {
            FB_TRY(heldColumns != nullptr && std::ranges::count(*heldColumns, column) == 0
                       ? rows->complete()
                       : Status());
            setResult(result, columns[column].type, rows->row()[column]);
        }
        return {};
    }
};

/// SQLite gives an UPDATE or a DELETE its row by a single key column. No real column's name can end
/// in a space.
int connect(sqlite3* connection, void* context, int /*count*/, const char* const* arguments,
            sqlite3_vtab** made, char** /*error*/) {
    auto* shared = static_cast<Context*>(context);
    const table::Table& table = *shared->tables.at(std::stoul(arguments[3]));
    std::string declaration = "CREATE TABLE x (";
    for (const schema::Column& column : table.schema().columns) {
        declaration +=
            fmt::format("{} {}, ", enclosed(column.name, '"'), declarationOf(column.type));
    }
    declaration += R"("row key " BLOB HIDDEN PRIMARY KEY) WITHOUT ROWID)";
    const int code = sqlite3_declare_vtab(connection, declaration.c_str());
    if (code == SQLITE_OK) {
        sqlite3_vtab_config(connection, SQLITE_VTAB_CONSTRAINT_SUPPORT, 1);
        *made = new VirtualTable{{}, shared, &table, connection};
    }
    return code;
}

int disconnect(sqlite3_vtab* table) {
    delete static_cast<VirtualTable*>(table);
    return SQLITE_OK;
}

/// Locks a row, and fails if another writer has changed it since the statement's snapshot.
Status claimRow(const VirtualTable& self, Bytes key) {
    Context::Statement& statement = self.statement();
    FB_TRY(statement.changes->lockAt(*self.table, key));
    const ft::Snapshot latest = statement.sharedStore->snapshot();
    if (latest.lastCommit() == statement.snapshot.lastCommit()) {
        return {};
    }
    const auto seen = FB_TRY(statement.snapshot.get(self.table->rowTree(), key));
    if (seen != FB_TRY(latest.get(self.table->rowTree(), key))) {
        return fail(ErrorCode::Deadlock, ErrorKind::WriteConflict,
                    "another writer has changed the row");
    }
    return {};
}

/// The arguments are the old key, or NULL for an insert, and then, unless it is a delete, the new
/// key and the columns.
Status change(const VirtualTable& self, std::span<sqlite3_value*> arguments) {
    table::Transaction& changes = *self.statement().changes;
    const bool isInsert = sqlite3_value_type(arguments[0]) == SQLITE_NULL;
    const Bytes key = bytesOf(arguments[0]);
    FB_TRY(!isInsert && self.statement().sharedStore != nullptr ? claimRow(self, key) : Status());
    if (arguments.size() == 1) {
        return changes.eraseAt(*self.table, key);
    }
    const std::vector<schema::Column>& columns = self.definition().columns;
    const std::vector<std::string>& named = self.statement().insertedColumns;
    schema::Row row(columns.size());
    if (!isInsert && !FB_TRY(changes.readAt(*self.table, key, row))) {
        return {};
    }
    for (std::size_t i = 0; i < columns.size(); ++i) {
        const auto isThis = [&](const std::string& name) {
            return equalIgnoringCase(name, columns[i].name);
        };
        if (isInsert && !named.empty() && std::ranges::none_of(named, isThis)) {
            row[i] = columns[i].defaultValue;
        } else if (sqlite3_value_nochange(arguments[2 + i]) == 0) {
            Result<schema::Value> value = valueToStore(columns[i].type, arguments[2 + i]);
            row[i] = FB_TRY(
                value ? std::move(value)
                      : within(fmt::format("column '{}'", columns[i].name), std::move(value)));
        }
    }
    return isInsert ? changes.insert(*self.table, row) : changes.replaceAt(*self.table, key, row);
}

VirtualCursor& cursorOf(sqlite3_vtab_cursor* cursor) {
    return *static_cast<VirtualCursor*>(cursor);
}

} // namespace

const sqlite3_module& tableModule() {
    static const sqlite3_module module{
        .iVersion = 1,
        // A different function from xConnect, or the module's own name would be a table too.
        .xCreate = [](auto... arguments) { return connect(arguments...); },
        .xConnect = connect,
        .xBestIndex =
            [](sqlite3_vtab* table, sqlite3_index_info* request) {
                const auto& self = *static_cast<VirtualTable*>(table);
                choosePlan(*self.table,
                           static_cast<double>(self.statement()
                                                   .snapshot.estimateEntries(self.table->rowTree())
                                                   .value_or(0)),
                           *request);
                return SQLITE_OK;
            },
        .xDisconnect = disconnect,
        .xDestroy = disconnect,
        .xOpen =
            [](sqlite3_vtab*, sqlite3_vtab_cursor** cursor) {
                *cursor = new VirtualCursor{};
                return SQLITE_OK;
            },
        .xClose =
            [](sqlite3_vtab_cursor* cursor) {
                delete &cursorOf(cursor);
                return SQLITE_OK;
            },
        .xFilter =
            [](sqlite3_vtab_cursor* cursor, int plan, const char*, int count,
               sqlite3_value** arguments) {
                return cursorOf(cursor).owner().codeOf(
                    cursorOf(cursor).start(plan, std::span(arguments, count)));
            },
        .xNext =
            [](sqlite3_vtab_cursor* cursor) {
                return cursorOf(cursor).owner().codeOf(cursorOf(cursor).advance());
            },
        .xEof = [](sqlite3_vtab_cursor* cursor) { return cursorOf(cursor).rows ? 0 : 1; },
        .xColumn =
            [](sqlite3_vtab_cursor* cursor, sqlite3_context* result, int column) {
                return cursorOf(cursor).owner().codeOf(cursorOf(cursor).give(result, column));
            },
        .xUpdate =
            [](sqlite3_vtab* table, int count, sqlite3_value** arguments, sqlite3_int64*) {
                auto& self = *static_cast<VirtualTable*>(table);
                return self.codeOf(change(self, std::span(arguments, count)));
            },
    };
    return module;
}

} // namespace fernbench::sql
