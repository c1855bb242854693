#include "harness/targets/ft/ft_client.h"

#include "engine/sql/session.h"
#include "engine/table/bulk_load.h"
#include "harness/targets/api/range_reading.h"
#include "harness/targets/ft/ft_session.h"

namespace fernbench::targets {
namespace {

using workload::Action;

std::optional<std::string> textOf(const sql::Cell& cell) {
    if (const auto* whole = std::get_if<std::int64_t>(&cell)) {
        return std::to_string(*whole);
    }
    if (const auto* real = std::get_if<double>(&cell)) {
        return fmt::format("{:#}", *real);
    }
    if (const auto* blob = std::get_if<sql::Blob>(&cell)) {
        return blob->bytes;
    }
    const auto* text = std::get_if<std::string>(&cell);
    return text != nullptr ? std::optional(*text) : std::nullopt;
}

class FtClient : public Client {
public:
    explicit FtClient(const FtTables& shared)
        : shared_(shared), tables_(shared.database->tables()),
          session_(*shared.database, sql::Locking::Rows),
          port_(*shared.instance, shared.options.uniqueChecks,
                shared.upsertMode == table::UpsertMode::Blind) {}

    Result<std::uint64_t> execute(workload::Transaction& transaction) override {
        if (transaction.isOwnSql()) {
            return executeSql(port_, transaction);
        }
        for (int attempts = 1;; ++attempts) {
            Result<std::uint64_t> outcome = attempt(transaction);
            if (outcome || !outcome.error().isRetryable() || !pauseToRetry(attempts)) {
                return outcome;
            }
        }
    }

    Status scan(std::size_t table, const RowVisitor& visit) override {
        auto cursor =
            FB_TRY(table::RowCursor::open(shared_.database->store().snapshot(), *tables_[table]));
        while (FB_TRY(cursor.next()) && visit(cursor.row())) {
        }
        return {};
    }

    Result<results::Answer> runSql(const std::string& statement, bool writes) override {
        results::Answer answer{statement};
        results::Answer::Row row;
        const sql::Receiver receiver{[&](const std::vector<std::string>& names) {
                                         answer.columns = names;
                                         return Status();
                                     },
                                     [&](const std::vector<sql::Cell>& cells) {
                                         row.resize(cells.size());
                                         std::ranges::transform(cells, row.begin(), textOf);
                                         answer.add(row);
                                         return Status();
                                     },
                                     [this] { return cancelled_.load(); }};
        for (int attempts = 1;; ++attempts) {
            const Result<std::uint64_t> changed = session_.execute(statement, receiver);
            if (changed || !changed.error().isRetryable() || !pauseToRetry(attempts)) {
                const std::uint64_t rows = FB_TRY(changed);
                answer.rowCount = writes ? rows : answer.rowCount;
                return answer;
            }
        }
    }

    Status addIndexes(std::size_t table) override {
        tables_[table] =
            FB_TRY(shared_.database->addIndexes(*tables_[table], shared_.definitions[table].indexes,
                                                [this](double) { return !cancelled_; }));
        return {};
    }

    void cancel() override {
        cancelled_ = true;
        port_.cancel();
    }

private:
    Result<std::uint64_t> attempt(workload::Transaction& transaction) const {
        std::optional<table::Transaction> changes;
        std::uint64_t read = 0;
        for (workload::Statement& statement : transaction.statements) {
            if (workload::writes(statement.step->action)) {
                FB_TRY(
                    write(changes ? *changes : changes.emplace(*shared_.database, shared_.options),
                          statement));
            } else {
                read += FB_TRY(find(changes ? FB_TRY(changes->snapshot())
                                            : shared_.database->store().snapshot(),
                                    statement));
            }
        }
        FB_TRY(changes ? std::move(*changes).commit() : Status());
        return read;
    }

    Status write(table::Transaction& changes, workload::Statement& statement) const {
        const workload::Step& step = *statement.step;
        const table::Table& table = *tables_[step.table];
        for (schema::Row& row : statement.rows) {
            switch (step.action) {
            case Action::Insert:
                FB_TRY(changes.insert(table, row));
                break;
            case Action::Upsert:
                FB_TRY(changes.upsert(table, row, step.assignments, shared_.upsertMode));
                break;
            case Action::Update:
                FB_TRY(changes.update(table, row, step.assignments));
                break;
            default:
                FB_TRY(changes.erase(table, row));
            }
        }
        return {};
    }

    Result<std::uint64_t> find(const ft::Snapshot& snapshot, workload::Statement& statement) const {
        const workload::Step& step = *statement.step;
        const table::Table& table = *tables_[step.table];
        std::uint64_t read = 0;
        for (schema::Row& row : statement.rows) {
            read += step.action == Action::Get ? FB_TRY(table::readRow(snapshot, table, row))
                                               : FB_TRY(readFrom(snapshot, table, statement, row));
        }
        return read;
    }

    static Result<std::uint64_t> readFrom(const ft::Snapshot& snapshot, const table::Table& table,
                                          const workload::Statement& statement,
                                          const schema::Row& start) {
        const workload::Step& step = *statement.step;
        const schema::TableSchema& definition = table.schema();
        const schema::ColumnList& key = definition.keyColumns(step.index);
        table::Scan scan{step.index, {{start[key.front()]}}};
        if (step.span > 0) {
            scan.to = {{workload::endOfSpan(step, definition, start)}};
        }
        auto cursor = FB_TRY(table::RowCursor::open(snapshot, table, scan));
        return readRange(cursor, definition, statement);
    }

    const FtTables& shared_;
    std::vector<table::TablePtr> tables_;
    sql::Session session_;
    FtPort port_;
    std::atomic<bool> cancelled_ = false;
};

class LoadingClient final : public FtClient {
public:
    LoadingClient(const FtTables& shared, table::BulkLoad load)
        : FtClient(shared), load_(std::move(load)) {}

    Result<std::uint64_t> execute(workload::Transaction& transaction) override {
        for (schema::Row& row : transaction.statements.front().rows) {
            FB_TRY(load_.add(row));
        }
        return 0;
    }

    Status finish() override { return std::move(load_).commit(); }

private:
    table::BulkLoad load_;
};

} // namespace

std::unique_ptr<Client> makeFtClient(const FtTables& shared) {
    return std::make_unique<FtClient>(shared);
}

Result<std::unique_ptr<Client>> makeFtLoadingClient(const FtTables& shared, std::size_t table,
                                                    unsigned threads) {
    return std::make_unique<LoadingClient>(
        shared, FB_TRY(table::BulkLoad::begin(*shared.database, *shared.database->tables()[table],
                                              threads)));
}

} // namespace fernbench::targets
