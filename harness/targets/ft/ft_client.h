// Runs a workload's transactions on our engine's tables.
#pragma once

#include "engine/mysql/system/instance.h"
#include "engine/table/transaction.h"
#include "harness/targets/api/target.h"

namespace fernbench::targets {

/// What the clients share. It must outlive them.
struct FtTables {
    table::Database* database = nullptr;
    mysql::Instance* instance = nullptr;
    /// With all their indexes, built or not.
    std::vector<schema::TableSchema> definitions;
    table::UpsertMode upsertMode = table::UpsertMode::Blind;
    table::TransactionOptions options;
};

/// A transaction that loses a deadlock is tried again.
std::unique_ptr<Client> makeFtClient(const FtTables& shared);
/// Its rows go to the bulk loader, and show when it finishes.
Result<std::unique_ptr<Client>> makeFtLoadingClient(const FtTables& shared, std::size_t table,
                                                    unsigned threads);

} // namespace fernbench::targets
