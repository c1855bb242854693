#include "harness/targets/mysql/session_schema.h"

#include "engine/schema/create_table.h"
#include "harness/targets/api/sql_words.h"
#include "harness/targets/mysql/client/server_session.h"
#include "harness/targets/mysql/definition_fitting.h"

namespace fernbench::targets {
namespace {

using TablesByName = std::map<std::string, schema::TableSchema>;

/// Rows of a table in `information_schema`, with the name of the schema's table before `columns`.
Result<std::vector<Connection::TextRow>> schemaFacts(Connection& connection,
                                                     const std::string& schemaName,
                                                     std::string_view columns,
                                                     std::string_view table) {
    return connection.query(
        fmt::format("SELECT TABLE_NAME, {} FROM information_schema.{} WHERE TABLE_SCHEMA = '{}'",
                    columns, table, schemaName));
}

std::uint32_t lengthIn(const std::optional<std::string>& text) {
    return numberIn<std::uint32_t>(text.value_or("")).value_or(0);
}

/// From its name, whether it takes NULL, its type and its length.
schema::Column roughColumnIn(const Connection::TextRow& row) {
    schema::Column column{.name = row[1].value_or(""), .nullable = row[2] == "YES"};
    if (row[4]) {
        column.type = {schema::TypeKind::Varchar, std::min(lengthIn(row[4]), 1024U)};
    } else if (row[3] == "bigint" || row[3] == "double" || row[3] == "decimal") {
        column.type.length = 8;
    }
    return column;
}

/// From its key's name, its column, whether the key takes duplicates, and its prefix.
void addKeyPart(schema::TableSchema& table, const Connection::TextRow& row) {
    const std::string name = row[1].value_or("");
    // A part that is an expression has no column, and is taken for one that may be NULL.
    const std::size_t column = table.findColumn(row[2].value_or("")).value_or(table.columns.size());
    table.columns.resize(std::max(table.columns.size(), column + 1));
    if (name == "PRIMARY") {
        table.primaryKey.push_back(column);
        return;
    }
    auto index = std::ranges::find(table.indexes, name, &schema::Index::name);
    if (index == table.indexes.end()) {
        index = table.indexes.insert(index, schema::Index{.name = name, .unique = row[3] == "0"});
    }
    index->columns.push_back(column);
    index->prefixes.push_back(lengthIn(row[4]));
}

Result<std::vector<schema::TableSchema>> tablesOfSchema(const ServerAddress& address,
                                                        const std::string& name) {
    Connection connection = FB_TRY(Connection::open(address));
    FB_TRY(connection.execute("SET SESSION lock_wait_timeout = 1"));
    TablesByName tables;
    for (const auto rows = FB_TRY(schemaFacts(connection, name, "TABLE_TYPE", "TABLES"));
         const auto& row : rows) {
        if (row[1] == "BASE TABLE" || row[1] == "SYSTEM VERSIONED") {
            tables[row[0].value_or("")].name = row[0].value_or("");
        }
    }
    for (const auto rows = FB_TRY(schemaFacts(
             connection, name, "COLUMN_NAME, IS_NULLABLE, DATA_TYPE, CHARACTER_MAXIMUM_LENGTH",
             "COLUMNS"));
         const auto& row : rows) {
        if (const auto table = tables.find(row[0].value_or("")); table != tables.end()) {
            table->second.columns.push_back(roughColumnIn(row));
        }
    }
    for (const auto rows = FB_TRY(schemaFacts(
             connection, name, "INDEX_NAME, COLUMN_NAME, NON_UNIQUE, SUB_PART", "STATISTICS"));
         const auto& row : rows) {
        if (const auto table = tables.find(row[0].value_or("")); table != tables.end()) {
            addKeyPart(table->second, row);
        }
    }
    std::vector<schema::TableSchema> found;
    found.reserve(tables.size());
    for (auto& entry : tables) {
        found.push_back(std::move(entry.second));
    }
    return found;
}

/// Where our reader does not know the table's types, the server is left to refuse a layout.
TablePlan planOfDefinition(std::string_view definition) {
    Result<schema::Schema> read = schema::readSchema(definition);
    return {read && read->tables.size() == 1
                ? std::move(read->tables.front())
                : schema::TableSchema{.name = "of the dump", .primaryKey = {0}}};
}

} // namespace

class SessionSchema::FittedSession final : public SqlSession {
public:
    FittedSession(SessionSchema& owner, std::unique_ptr<SqlSession> inner)
        : owner_(owner), inner_(std::move(inner)) {}

    Result<SqlReply> read(std::string_view statement, const Reader& reader) override {
        if (!startsDefinition(scannerOf(statement).next())) {
            return readWithKnownCollations(statement, reader);
        }
        Result<SqlReply> reply = readWithKnownCollations(FB_TRY(owner_.fitted(statement)), reader);
        owner_.hasNewTables_ = true;
        return reply;
    }

    void cancel() override { inner_->cancel(); }

private:
    Result<SqlReply> readWithKnownCollations(std::string_view statement, const Reader& reader) {
        constexpr int unknownCollation = 1273;
        Result<SqlReply> reply = inner_->read(statement, reader);
        if (!reply || reply->errorNumber != unknownCollation) {
            return reply;
        }
        std::map<std::string, std::string> replaced;
        const std::string other = withKnownCollations(statement, owner_.flavour_, replaced);
        for (const auto& [lacking, nearest] : replaced) {
            owner_.note(
                fmt::format("It has no collation {}, and took {} in its place.", lacking, nearest));
        }
        return replaced.empty() ? reply : inner_->read(other, reader);
    }

    SessionSchema& owner_;
    const std::unique_ptr<SqlSession> inner_;
};

Result<ServerAddress> SessionSchema::sessionsAddress() {
    if (!address_.isPrivate) {
        return address_;
    }
    ServerAddress limited = address_;
    limited.user = "replay";
    const std::lock_guard lock(mutex_);
    if (!hasAccount_) {
        Connection root = FB_TRY(Connection::open(address_));
        FB_TRY(root.execute(fmt::format("CREATE USER IF NOT EXISTS {}@localhost", limited.user)));
        FB_TRY(root.execute(
            fmt::format("GRANT ALL ON {}.* TO {}@localhost", setup_.schemaName, limited.user)));
        hasAccount_ = true;
    }
    return limited;
}

Result<std::unique_ptr<SqlSession>> SessionSchema::open(const SessionOptions& options) {
    const ServerAddress address = FB_TRY(sessionsAddress());
    return std::make_unique<FittedSession>(
        *this, FB_TRY(openServerSession(address, setup_.schemaName, options)));
}

Result<std::string> SessionSchema::fitted(std::string_view definition) {
    const std::string engine = " ENGINE=" + schema::quotedName(engine_.name());
    if (!choosesEngine(definition)) {
        return keepingEngine(definition, engine);
    }
    std::vector<std::string> notes;
    const std::string options =
        FB_TRY(engine_.tableOptions(planOfDefinition(definition), setup_, flavour_, notes));
    for (const std::string& text : notes) {
        note(text);
    }
    return withTableOptions(definition, engine + options);
}

Result<std::vector<schema::TableSchema>> SessionSchema::findTables() {
    hasNewTables_ = false;
    auto tables = tablesOfSchema(address_, setup_.schemaName);
    if (!tables) {
        hasNewTables_ = true;
    }
    return tables;
}

void SessionSchema::note(const std::string& text) {
    constexpr std::size_t noteLimit = 20;
    const std::lock_guard lock(mutex_);
    if (notes_.size() < noteLimit) {
        addOnce(notes_, text);
    }
}

std::vector<std::string> SessionSchema::notes() const {
    const std::lock_guard lock(mutex_);
    return notes_;
}

} // namespace fernbench::targets
