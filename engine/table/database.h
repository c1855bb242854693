// Tables with secondary indexes, on a store. A table is one tree for its rows and one for each
// index; tree 0 holds the definitions.
#pragma once

#include "engine/ft/store.h"
#include "engine/schema/row_codec.h"

#include <atomic>
#include <deque>
#include <mutex>

namespace fernbench::table {

/// Lives as long as its database.
class Table {
public:
    Table(schema::TableSchema definition, ft::TreeId firstTree)
        : codec_(std::move(definition)), firstTree_(firstTree) {}

    const schema::TableSchema& schema() const { return codec_.table(); }
    const schema::RowCodec& codec() const { return codec_; }
    ft::TreeId rowTree() const { return firstTree_; }
    ft::TreeId indexTree(std::size_t index) const {
        return static_cast<ft::TreeId>(static_cast<std::size_t>(firstTree_) + 1 + index);
    }

private:
    friend class Database;
    friend class Transaction;

    schema::RowCodec codec_;
    ft::TreeId firstTree_;
    /// No row has a greater key, so an insert above it needs no read to know that it is unique.
    /// Guarded by the database's write lock.
    std::string keyCeiling_;
};

/// Since the database was opened.
struct UpsertCounts {
    std::uint64_t blind = 0;
    std::uint64_t read = 0; ///< Those that had to read their row first, or were asked to.
};

/// Any thread may call any method. Transactions and cursors must end before the database does.
class Database {
public:
    static Result<std::unique_ptr<Database>> open(const std::string& directory,
                                                  const ft::Options& options);

    /// Waits for the transaction that holds the write lock, so the caller must have none open.
    Result<Table*> createTable(const schema::TableSchema& definition);
    /// Null if there is none.
    Table* findTable(std::string_view name);

    ft::Store& store() { return *store_; }

    UpsertCounts upsertCounts() const { return {blindUpserts_, upsertsThatRead_}; }

private:
    friend class Transaction;

    explicit Database(std::unique_ptr<ft::Store> store) : store_(std::move(store)) {}
    Status readCatalog();
    Table& addTable(schema::TableSchema definition, ft::TreeId firstTree);

    std::unique_ptr<ft::Store> store_;
    std::atomic<std::uint64_t> blindUpserts_ = 0;
    std::atomic<std::uint64_t> upsertsThatRead_ = 0;

    std::mutex writeMutex_;
    ft::TreeId nextTree_{1};

    std::mutex tablesMutex_;
    std::deque<Table> tables_;
};

} // namespace fernbench::table
