#include "engine/sql/inner/virtual_table.h"

#include "engine/base/text.h"
#include "engine/sql/inner/grouped_rows.h"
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

    int codeOf(const Status& status) { return status ? SQLITE_OK : codeOfFailure(status); }

    [[gnu::cold]] int codeOfFailure(const Status& status) {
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

class VirtualCursor : public sqlite3_vtab_cursor {
public:
    VirtualCursor() : sqlite3_vtab_cursor{} {}

    VirtualTable& owner() const { return *static_cast<VirtualTable*>(pVtab); }
    bool isAtEnd() const { return !rows_; }

    Status advance() {
        if (!FB_TRY(groups_ ? groups_->next(row_) : rows_->nextInto(row_))) {
            rows_.reset();
        }
        return {};
    }

    Status start(int planNumber, std::span<sqlite3_value*> arguments) {
        rows_.reset();
        groups_.reset();
        const table::Table& table = *owner().table;
        const Plan& plan = owner().statement().plans.at(planNumber);
        const auto scan = scanOf(table, plan, arguments);
        if (!scan) {
            return {};
        }
        if (std::exchange(planNumber_, planNumber) != planNumber) {
            follow(plan);
        }
        rows_ = FB_TRY(table::RowCursor::open(owner().statement().snapshot, table, *scan));
        FB_TRY(plan.groupKeys.empty() ? Status() : group(plan));
        return advance();
    }

    int give(sqlite3_context* result, std::size_t column) {
        if (sources_[column] != Source::Scan) [[unlikely]] {
            return owner().codeOf(fetch(result, column));
        }
        if (!owner().statement().changes || sqlite3_vtab_nochange(result) == 0) {
            setResult(result, owner().definition().columns[column].type, row_[column]);
        }
        return SQLITE_OK;
    }

private:
    /// Where a column's value comes from.
    enum class Source : std::uint8_t { Scan, Completion, Unforeseen, RowKey };

    void follow(const Plan& plan) {
        const schema::RowCodec& codec = owner().table->codec();
        row_.resize(codec.table().columns.size());
        sources_.assign(row_.size(), Source::Unforeseen);
        sources_.push_back(Source::RowKey);
        for (const std::size_t column : plan.columns) {
            const bool isHeld = !plan.index || codec.table().indexes[*plan.index].clustering ||
                                std::ranges::count(codec.heldColumns(*plan.index), column) > 0;
            sources_[column] = isHeld ? Source::Scan : Source::Completion;
        }
    }

    Status group(const Plan& plan) {
        const std::function<bool()>& isCancelled = owner().statement().isCancelled;
        groups_.emplace(owner().table->codec(), plan.groupKeys, plan.groupedColumns);
        for (std::uint64_t count = 1; FB_TRY(rows_->nextInto(row_)); ++count) {
            FB_TRY(groups_->add(row_));
            if (count % 4096 == 0 && isCancelled && isCancelled()) {
                return fail(ErrorCode::Cancelled, "it was cancelled");
            }
        }
        return {};
    }

    Status fetch(sqlite3_context* result, std::size_t column) {
        if (groups_) {
            return invalid(ErrorKind::NotSupported,
                           "SQLite reads a column that it left out of its plan");
        }
        if (sources_[column] == Source::RowKey) {
            const Bytes key = rows_->rowKeyOf(row_);
            sqlite3_result_blob64(result, key.data(), key.size(), SQLITE_TRANSIENT);
        } else if (sqlite3_vtab_nochange(result) == 0) {
            FB_TRY(sources_[column] == Source::Completion ? rows_->completeInto(row_)
                                                          : readWhole());
            setResult(result, owner().definition().columns[column].type, row_[column]);
        }
        return {};
    }

    /// SQLite calls its list of the columns in use a hint.
    Status readWhole() {
        const table::Table& table = *owner().table;
        const Bytes key = rows_->rowKeyOf(row_);
        const auto value = FB_TRY(owner().statement().snapshot.get(table.rowTree(), key));
        return table.codec().readRow(key, value.value_or(""), row_);
    }

    std::optional<table::RowCursor> rows_; ///< Empty at the end.
    std::optional<GroupedRows> groups_;    ///< If set, it has taken all of those.
    int planNumber_ = -1;
    std::vector<Source> sources_; ///< For each column, and then the hidden one.
    schema::Row row_;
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

int offerPlan(sqlite3_vtab* table, sqlite3_index_info* request) {
    const auto& self = *static_cast<VirtualTable*>(table);
    Context::Statement& statement = self.statement();
    const auto rows = statement.snapshot.estimateEntries(self.table->rowTree()).value_or(0);
    request->idxNum = static_cast<int>(statement.plans.size());
    statement.plans.push_back(choosePlan(*self.table, static_cast<double>(rows), *request));
    return SQLITE_OK;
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
        .xBestIndex = offerPlan,
        .xDisconnect = disconnect,
        .xDestroy = disconnect,
        .xOpen =
            [](sqlite3_vtab*, sqlite3_vtab_cursor** cursor) {
                *cursor = new VirtualCursor;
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
        .xEof = [](sqlite3_vtab_cursor* cursor) { return cursorOf(cursor).isAtEnd() ? 1 : 0; },
        .xColumn = [](sqlite3_vtab_cursor* cursor, sqlite3_context* result,
                      int column) { return cursorOf(cursor).give(result, column); },
        .xUpdate =
            [](sqlite3_vtab* table, int count, sqlite3_value** arguments, sqlite3_int64*) {
                auto& self = *static_cast<VirtualTable*>(table);
                return self.codeOf(change(self, std::span(arguments, count)));
            },
    };
    return module;
}

} // namespace fernbench::sql
