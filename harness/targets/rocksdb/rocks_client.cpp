#include "harness/targets/rocksdb/rocks_client.h"

#include "harness/targets/api/range_reading.h"
#include "harness/targets/rocksdb/rocks_cursor.h"

namespace fernbench::targets {

namespace {

using schema::Row;
using workload::Action;

class RocksClient final : public Client {
public:
    RocksClient(RocksTables& shared, bool loads)
        : shared_(shared), options_(shared.writeOptions), view_{*shared.database} {
        ++shared_.clients;
        options_.disableWAL = loads;
        options_.sync = options_.sync && !loads;
    }
    ~RocksClient() override { --shared_.clients; }

    Result<std::uint64_t> execute(workload::Transaction& transaction) override {
        if (transaction.isOwnSql()) {
            return fail(ErrorCode::Unavailable, "{}", hasNoSql);
        }
        FB_TRY(prepare(transaction));
        // The clients of a phase all connect before any of them starts.
        const bool locks = !hashes_.empty() && shared_.clients > 1;
        if (locks) {
            shared_.locks.lock(hashes_);
        }
        Result<std::uint64_t> outcome = run(transaction);
        if (locks) {
            shared_.locks.unlock(hashes_);
        }
        view_.pending = nullptr;
        return outcome;
    }

    Status scan(std::size_t table, const RowVisitor& visit) override {
        RocksCursor cursor(view_, shared_.tables[table], {}, {});
        while (FB_TRY(cursor.next()) && visit(cursor.row())) {
        }
        return {};
    }

    Result<results::Answer> runSql(const std::string& /*statement*/, bool /*writes*/) override {
        return fail(ErrorCode::Unavailable, "RocksDB has no SQL; the target myrocks has");
    }

    Status addIndexes(std::size_t number) override {
        if (shared_.clients > 1) {
            return fail(ErrorCode::Unavailable,
                        "RocksDB cannot build an index beside other work; the target myrocks can");
        }
        RocksTable& table = shared_.tables[number];
        RocksCursor cursor(view_, table, {}, {});
        for (bool more = FB_TRY(cursor.next()); more;) {
            if (cancelled_) {
                return fail(ErrorCode::Cancelled, "it was cancelled");
            }
            begin(hasUniqueIndex(table));
            for (int rows = 0; more && rows < 1000; ++rows, more = FB_TRY(cursor.next())) {
                FB_TRY(writeEntries(table, cursor.key(), nullptr, &cursor.row()));
            }
            FB_TRY(commit());
        }
        view_.pending = nullptr;
        table.isIndexed = true;
        return {};
    }

    void cancel() override { cancelled_ = true; }

    Status finish() override {
        for (const RocksTable& table : shared_.tables) {
            FB_TRY(options_.disableWAL ? checked(shared_.database->Flush({}, table.rows.get()))
                                       : Status());
        }
        return {};
    }

private:
    static bool hasUniqueIndex(const RocksTable& table) {
        return std::ranges::any_of(table.codec.table().indexes, &schema::Index::unique);
    }

    static Status makeKey(RocksTable& table, Action action, Row& row, std::string& key) {
        const schema::TableSchema& definition = table.codec.table();
        key.clear();
        if (action > Action::Upsert) {
            return table.codec.appendPrimaryKey(key, row);
        }
        if (definition.primaryKey.empty()) {
            key.resize(schema::RowCodec::hiddenKeyBytes);
            storeBigEndian(key.data(), static_cast<std::uint64_t>(table.number()), key.size());
        } else if (const std::size_t first = definition.primaryKey.front();
                   definition.columns[first].autoIncrement) {
            row[first] = table.number(schema::isNull(row[first])
                                          ? std::nullopt
                                          : std::optional(std::get<Int128>(row[first])));
        }
        table.codec.appendKey(key, definition.primaryKey, row);
        return {};
    }

    /// Makes the keys of the rows that will be written, and finds whether the transaction must see
    /// its own writes, which costs RocksDB an index on its batch.
    Status prepare(workload::Transaction& transaction) {
        hashes_.clear();
        std::size_t keys = 0;
        bool readsAfterWriting = false;
        merges_ = true;
        for (workload::Statement& statement : transaction.statements) {
            const workload::Step& step = *statement.step;
            if (!workload::writes(step.action)) {
                readsAfterWriting |= keys > 0;
                merges_ &= keys == 0; // A cursor cannot show a merge that is not committed.
                continue;
            }
            RocksTable& table = shared_.tables[step.table];
            keys_.resize(std::max(keys_.size(), keys + statement.rows.size()));
            for (Row& row : statement.rows) {
                FB_TRY(makeKey(table, step.action, row, keys_[keys]));
                hashes_.push_back(checksum(keys_[keys++], step.table));
            }
            if (table.isIndexed &&
                hasUniqueIndex(table)) { // Its values are not known yet, so it locks the table.
                readsAfterWriting = true;
                hashes_.push_back(step.table);
            }
        }
        if (!std::is_sorted(keys_.begin(), keys_.begin() + static_cast<std::ptrdiff_t>(keys),
                            std::less_equal())) {
            std::ranges::sort(hashes_);
            readsAfterWriting |= std::ranges::adjacent_find(hashes_) != hashes_.end();
        }
        begin(readsAfterWriting);
        return {};
    }

    void begin(bool seesOwnWrites) {
        view_.pending = seesOwnWrites ? &indexed_ : nullptr;
        batch_ = seesOwnWrites ? static_cast<rocksdb::WriteBatchBase*>(&indexed_) : &plain_;
        batch_->Clear();
    }

    Status commit() const {
        rocksdb::WriteBatch* batch = batch_->GetWriteBatch();
        if (batch->Count() == 0) {
            return {};
        }
        shared_.loggedBytes += options_.disableWAL ? 0 : batch->GetDataSize();
        return checked(shared_.database->Write(options_, batch));
    }

    Result<std::uint64_t> run(workload::Transaction& transaction) {
        std::uint64_t read = 0;
        auto key = keys_.begin();
        for (workload::Statement& statement : transaction.statements) {
            RocksTable& table = shared_.tables[statement.step->table];
            for (Row& row : statement.rows) {
                if (workload::writes(statement.step->action)) {
                    FB_TRY(change(table, *statement.step, *key++, row));
                } else {
                    read += FB_TRY(find(table, statement, row));
                }
            }
        }
        FB_TRY(commit());
        return read;
    }

    Result<std::uint64_t> find(const RocksTable& table, const workload::Statement& statement,
                               Row& row) {
        const workload::Step& step = *statement.step;
        const schema::TableSchema& definition = table.codec.table();
        if (step.action == Action::Get) {
            value_.clear();
            FB_TRY(table.codec.appendPrimaryKey(value_, row));
            return FB_TRY(view_.readRow(table, value_, row)) ? 1 : 0;
        }
        const std::size_t column = definition.keyColumns(step.index).front();
        const auto keyOf = [&](const schema::Value& value) {
            std::string key;
            table.codec.appendKeyPart(key, column, value,
                                      step.index ? definition.indexes[*step.index].prefixOf(0) : 0);
            return key;
        };
        RocksCursor cursor(
            view_, table, step.index,
            {keyOf(row[column]),
             step.span > 0
                 ? ft::keysWithPrefix(keyOf(workload::endOfSpan(step, definition, row))).to
                 : ""});
        return readRange(cursor, definition, statement);
    }

    Status change(RocksTable& table, const workload::Step& step, Bytes key, const Row& row) {
        const schema::TableSchema& definition = table.codec.table();
        const bool mayExist =
            step.action > Action::Upsert || (table.noteKey(key) && !definition.primaryKey.empty());
        const bool isBare = !table.isIndexed || definition.indexes.empty();
        if (step.action == Action::Delete && isBare) {
            return checked(batch_->Delete(table.rows.get(), key));
        }
        if (step.action == Action::Upsert && isBare && mayExist && merges_) {
            value_.clear();
            appendUpsert(value_, table.codec, row, step.assignments);
            return checked(batch_->Merge(table.rows.get(), key, value_));
        }
        const bool reads = mayExist && (step.action != Action::Insert || shared_.checksUniqueness);
        if (!reads || !FB_TRY(view_.readRow(table, key, old_))) {
            return step.action <= Action::Upsert ? write(table, key, nullptr, &row) : Status();
        }
        if (step.action == Action::Insert) {
            return fail(ErrorCode::DuplicateKey,
                        "duplicate entry for the primary key of table '{}'", definition.name);
        }
        changed_ = old_;
        applyAssignments(definition, step.assignments, row, changed_);
        return write(table, key, &old_, step.action == Action::Delete ? nullptr : &changed_);
    }

    Status write(const RocksTable& table, Bytes key, const Row* before, const Row* after) {
        FB_TRY(table.isIndexed ? writeEntries(table, key, before, after) : Status());
        if (after == nullptr) {
            return checked(batch_->Delete(table.rows.get(), key));
        }
        value_.clear();
        table.codec.appendValue(value_, *after);
        return checked(batch_->Put(table.rows.get(), key, value_));
    }

    Status writeEntries(const RocksTable& table, Bytes key, const Row* before, const Row* after) {
        for (std::size_t i = 0; i < table.indexes.size(); ++i) {
            rocksdb::ColumnFamilyHandle* family = table.indexes[i].get();
            for (const auto& [row, entry] :
                 {std::pair(before, &oldEntry_), std::pair(after, &entry_)}) {
                row != nullptr ? table.codec.makeIndexEntry(*entry, i, *row, key) : entry->clear();
            }
            const bool moves = oldEntry_.key() != entry_.key();
            FB_TRY(before != nullptr && moves ? checked(batch_->Delete(family, oldEntry_.key()))
                                              : Status());
            if (entry_.isUnique && moves && shared_.checksUniqueness) {
                if (rocksdb::PinnableSlice holder;
                    FB_TRY(view_.get(*family, entry_.key(), holder))) {
                    return fail(ErrorCode::DuplicateKey,
                                "duplicate entry for index '{}' of table '{}'",
                                table.codec.table().indexes[i].name, table.codec.table().name);
                }
            }
            FB_TRY(after != nullptr && oldEntry_.bytes != entry_.bytes
                       ? checked(batch_->Put(family, entry_.key(), entry_.value()))
                       : Status());
        }
        return {};
    }

    RocksTables& shared_;
    rocksdb::WriteOptions options_;
    RocksView view_;
    rocksdb::WriteBatch plain_;
    rocksdb::WriteBatchWithIndex indexed_{rocksdb::BytewiseComparator(), 0, true};
    rocksdb::WriteBatchBase* batch_ = &plain_;
    bool merges_ = true;
    std::atomic<bool> cancelled_ = false;
    std::vector<std::string> keys_;
    std::vector<std::uint64_t> hashes_;
    std::string value_;
    Row old_;
    Row changed_;
    schema::IndexEntry oldEntry_;
    schema::IndexEntry entry_;
};

} // namespace

std::unique_ptr<Client> makeRocksClient(RocksTables& shared, bool loads) {
    return std::make_unique<RocksClient>(shared, loads);
}

} // namespace fernbench::targets
