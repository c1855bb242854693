#include "engine/sql/session.h"

#include "engine/base/text.h"
#include "engine/sql/inner/functions.h"
#include "engine/sql/inner/sqlite_error.h"
#include "engine/sql/inner/translation.h"
#include "engine/sql/inner/values.h"
#include "engine/sql/inner/virtual_table.h"
#include "engine/sql/inner/words.h"

#include <map>

namespace fernbench::sql {
namespace {

using Prepared = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;

Cell cellOf(sqlite3_stmt* statement, int column, const Type& type) {
    const int kind = sqlite3_column_type(statement, column);
    if (kind == SQLITE_INTEGER) {
        return std::int64_t{sqlite3_column_int64(statement, column)};
    }
    if (kind == SQLITE_FLOAT) {
        return sqlite3_column_double(statement, column);
    }
    const auto* data = static_cast<const char*>(sqlite3_column_blob(statement, column));
    std::string bytes(Bytes(data, sqlite3_column_bytes(statement, column)));
    if (const auto number = type.sort == Sort::Wide ? Decimal::read(bytes) : std::nullopt) {
        return shown(*number, type);
    }
    return kind == SQLITE_NULL
               ? Cell()
               : (kind == SQLITE_BLOB ? Cell(Blob{std::move(bytes)}) : Cell(std::move(bytes)));
}

} // namespace

class Session::Connection {
public:
    explicit Connection(table::Database& database)
        : database_(database), version_(database.definitionsVersion()),
          context_{database.tables()} {}
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;
    ~Connection() { sqlite3_close(sqlite_); }

    bool isCurrent() const { return version_ == database_.definitionsVersion(); }

    Status open() {
        FB_TRY(checked(sqlite3_open(":memory:", &sqlite_)));
        FB_TRY(checked(addFunctions(sqlite_, context_)));
        FB_TRY(checked(sqlite3_create_module(sqlite_, "fernbench", &tableModule(), &context_)));
        // Otherwise a misspelt name in double quotes would be taken for a text.
        FB_TRY(checked(sqlite3_db_config(sqlite_, SQLITE_DBCONFIG_DQS_DML, 0, nullptr)));
        for (std::size_t i = 0; i < context_.tables.size(); ++i) {
            std::string name = lowered(context_.tables[i]->schema().name);
            if (!name.starts_with("sqlite_")) { // SQLite keeps those names for itself.
                undeclared_.emplace(std::move(name), i);
            }
        }
        FB_TRY(checked(sqlite3_set_authorizer(
            sqlite_,
            [](void* self, int action, const char* table, const char*, const char* schema,
               const char*) {
                return static_cast<Connection*>(self)->allow(action, table, schema) ? SQLITE_OK
                                                                                    : SQLITE_DENY;
            },
            this)));
        return setUp("PRAGMA case_sensitive_like = ON; PRAGMA temp_store = FILE");
    }

    Result<std::uint64_t> execute(std::string_view text, const Receiver& receiver,
                                  Locking locking) {
        context_.statement.emplace(Context::Statement{database_.store().snapshot()});
        context_.statement->isCancelled = receiver.isCancelled;
        sqlite3_progress_handler(
            sqlite_, receiver.isCancelled ? 10'000 : 0,
            [](void* asked) { return static_cast<const Receiver*>(asked)->isCancelled() ? 1 : 0; },
            const_cast<Receiver*>(&receiver));
        Result<std::uint64_t> outcome = run(text, receiver, locking);
        context_.statement.reset();
        return outcome;
    }

private:
    /// Runs statements of our own, which may do anything.
    Status setUp(const std::string& statements) {
        isSettingUp_ = true;
        const int code = sqlite3_exec(sqlite_, statements.c_str(), nullptr, nullptr, nullptr);
        isSettingUp_ = false;
        return checked(code);
    }

    Status listTables() {
        std::string statements = "DROP TABLE IF EXISTS temp.fernbench_tables;"
                                 "CREATE TABLE temp.fernbench_tables (name TEXT, definition TEXT);";
        for (const table::TablePtr& table : context_.tables) {
            statements += fmt::format("INSERT INTO temp.fernbench_tables VALUES ({}, {});",
                                      enclosed(table->schema().name, '\''),
                                      enclosed(table->schema().toSql(), '\''));
        }
        FB_TRY(setUp(statements));
        hasListedTables_ = true;
        return {};
    }

    /// Tells SQLite of the tables that a statement may name, since that takes as long as a short
    /// query for each. Its own catalogue has them all.
    Status declareTablesOf(std::string_view text) {
        for (Word word = takeWord(text); word.kind != Word::Kind::End; word = takeWord(text)) {
            if (word.kind == Word::Kind::Number || word.kind == Word::Kind::Symbol) {
                continue;
            }
            const std::string name = lowered(word.text());
            const bool needsAll = name.starts_with("sqlite_");
            FB_TRY(!hasListedTables_ && (needsAll || name == "fernbench_tables") ? listTables()
                                                                                 : Status());
            auto [next, end] = needsAll ? std::pair(undeclared_.begin(), undeclared_.end())
                                        : undeclared_.equal_range(name);
            for (; next != end; next = undeclared_.erase(next)) {
                FB_TRY(setUp(fmt::format(
                    "CREATE VIRTUAL TABLE main.{} USING fernbench({})",
                    enclosed(context_.tables[next->second]->schema().name, '"'), next->second)));
            }
        }
        return {};
    }

    bool allow(int action, const char* table, const char* schema) {
        if (isSettingUp_) {
            return true;
        }
        if (action == SQLITE_INSERT || action == SQLITE_UPDATE || action == SQLITE_DELETE) {
            for (const table::TablePtr& one : context_.tables) {
                if (Bytes(schema) == "main" && one->schema().name == table) {
                    written_ = one.get();
                    return true;
                }
            }
        }
        return action == SQLITE_SELECT || action == SQLITE_READ || action == SQLITE_FUNCTION ||
               action == SQLITE_RECURSIVE;
    }

    Status checked(int code) const {
        if (code == SQLITE_OK) {
            return {};
        }
        if (context_.statement && context_.statement->error) {
            return Failure(*context_.statement->error);
        }
        return sqliteFailure(sqlite_, code, database_);
    }

    /// Null if `text` has no statement. What is read is taken off it.
    Result<Prepared> prepare(std::string_view& text) {
        sqlite3_stmt* statement = nullptr;
        const char* end = text.data();
        FB_TRY(checked(text.empty()
                           ? SQLITE_OK
                           : sqlite3_prepare_v2(sqlite_, text.data(), static_cast<int>(text.size()),
                                                &statement, &end)));
        text.remove_prefix(end - text.data());
        return Prepared(statement, sqlite3_finalize);
    }

    Status beginChanges(const Translation& translation, Locking locking) {
        Context::Statement& statement = *context_.statement;
        if (translation.replaces) {
            return invalid(ErrorKind::NotSupported,
                           "REPLACE is not supported; use INSERT OR IGNORE, UPDATE or DELETE");
        }
        statement.insertedColumns = translation.insertedColumns;
        statement.changes.emplace(database_);
        if (locking == Locking::Rows) {
            statement.sharedStore = &database_.store();
        } else {
            FB_TRY(statement.changes->lock(*written_));
        }
        statement.snapshot = database_.store().snapshot();
        return {};
    }

    /// The columns are named as in the statement that was given.
    Status deliver(sqlite3_stmt* given, sqlite3_stmt* statement, std::vector<Type> types,
                   const Receiver& receiver) const {
        std::vector<Cell> cells(sqlite3_column_count(statement));
        if (sqlite3_stmt_isexplain(statement) != 0 || types.size() != cells.size()) {
            types.assign(cells.size(), {});
        }
        int code = sqlite3_step(statement);
        if (receiver.columns && !cells.empty() && (code == SQLITE_ROW || code == SQLITE_DONE)) {
            std::vector<std::string> names(cells.size());
            for (int i = 0; i < std::ssize(names); ++i) {
                names[i] = sqlite3_column_name(given, i);
            }
            FB_TRY(receiver.columns(names));
        }
        for (; code == SQLITE_ROW; code = sqlite3_step(statement)) {
            for (int i = 0; i < std::ssize(cells); ++i) {
                cells[i] = cellOf(statement, i, types[i]);
            }
            FB_TRY(receiver.row ? receiver.row(cells) : Status());
        }
        return checked(code == SQLITE_DONE ? SQLITE_OK : code);
    }

    Result<std::uint64_t> run(std::string_view text, const Receiver& receiver, Locking locking) {
        written_ = nullptr;
        for (const char* word :
             {"alter", "create", "desc", "describe", "show"}) { // For these SQLite has other words.
            if (std::string_view start = text; takeWord(start).is(word)) {
                return notAllowed();
            }
        }
        FB_TRY(declareTablesOf(text));
        std::string_view rest = text;
        const Prepared statement = FB_TRY(prepare(rest));
        if (!statement) {
            return invalid(ErrorKind::EmptyStatement, "there is no statement");
        }
        const std::string_view given = text.substr(0, text.size() - rest.size());
        if (const auto second = prepare(rest); !second || *second) {
            return invalid(ErrorKind::NotSupported, "give one statement at a time; none was run");
        }
        if (sqlite3_bind_parameter_count(statement.get()) > 0) {
            return invalid(ErrorKind::NotSupported, "a statement cannot have parameters");
        }
        const Translation translation = FB_TRY(translate(given, context_.tables));
        std::string_view changed =
            translation.text == given ? "" : std::string_view(translation.text);
        const Prepared translated = FB_TRY(prepare(changed));
        const bool writes = written_ != nullptr && sqlite3_stmt_isexplain(statement.get()) == 0;
        FB_TRY(writes ? beginChanges(translation, locking) : Status());
        FB_TRY(deliver(statement.get(), (translated ? translated : statement).get(),
                       translation.types, receiver));
        FB_TRY(writes ? std::move(*context_.statement->changes).commit() : Status());
        return writes ? sqlite3_changes64(sqlite_) : 0;
    }

    table::Database& database_;
    std::uint64_t version_; ///< Of the definitions. It is read before they are.
    Context context_;
    sqlite3* sqlite_ = nullptr;
    const table::Table* written_ = nullptr;
    /// Their positions in the context, by their names in lower case.
    std::map<std::string, std::size_t> undeclared_;
    bool hasListedTables_ = false;
    bool isSettingUp_ = false;
};

Session::Session(table::Database& database, Locking locking)
    : database_(database), locking_(locking) {}
Session::~Session() = default;

Result<std::uint64_t> Session::execute(std::string_view statement, const Receiver& receiver) {
    if (!connection_ || !connection_->isCurrent()) {
        auto fresh = std::make_unique<Connection>(database_);
        FB_TRY(fresh->open());
        connection_ = std::move(fresh);
    }
    Result<std::uint64_t> outcome = connection_->execute(statement, receiver, locking_);
    if (!outcome && outcome.error().isRetryable() && locking_ == Locking::Rows) {
        return connection_->execute(statement, receiver, Locking::Table);
    }
    return outcome;
}

Result<std::vector<std::vector<Cell>>> Session::query(std::string_view statement) {
    std::vector<std::vector<Cell>> rows;
    FB_TRY(execute(statement, {.row = [&](const std::vector<Cell>& cells) {
                       rows.push_back(cells);
                       return Status();
                   }}));
    return rows;
}

} // namespace fernbench::sql
