#include "harness/targets/ft_client.h"

#include "engine/table/bulk_load.h"

namespace fernbench::targets {
namespace {

using workload::Action;

class FtClient : public Client {
public:
    explicit FtClient(const FtTables& shared) : shared_(shared) {}

    Result<std::uint64_t> execute(workload::Transaction& transaction) override {
        for (int attempts = 1;; ++attempts) {
            Result<std::uint64_t> outcome = attempt(transaction);
            if (outcome || !outcome.error().isRetryable() || !pauseToRetry(attempts)) {
                return outcome;
            }
        }
    }

    Status scan(std::size_t table, const RowVisitor& visit) override {
        auto cursor = FB_TRY(
            table::RowCursor::open(shared_.database->store().snapshot(), *shared_.tables[table]));
        while (FB_TRY(cursor.next()) && visit(cursor.row())) {
        }
        return {};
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
        const table::Table& table = *shared_.tables[step.table];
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
        const table::Table& table = *shared_.tables[step.table];
        std::uint64_t read = 0;
        for (schema::Row& row : statement.rows) {
            if (step.action == Action::Get) {
                read += FB_TRY(table::readRow(snapshot, table, row)) ? 1 : 0;
                continue;
            }
            const table::Bound from{{row[table.schema().keyColumns(step.index).front()]}};
            auto cursor = FB_TRY(table::RowCursor::open(snapshot, table, {step.index, from}));
            for (const std::uint64_t most = read + step.limit;
                 read < most && FB_TRY(cursor.next());) {
                ++read;
            }
        }
        return read;
    }

    const FtTables& shared_;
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
        shared, FB_TRY(table::BulkLoad::begin(*shared.database, *shared.tables[table], threads)));
}

} // namespace fernbench::targets
