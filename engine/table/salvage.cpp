#include "engine/table/salvage.h"

#include "engine/base/text.h"
#include "engine/ft/store_writer.h"
#include "engine/table/inner/catalog_rescue.h"
#include "engine/table/inner/catalog_trees.h"
#include "engine/table/inner/table_claim.h"

#include <algorithm>
#include <set>

namespace fernbench::table {
namespace {

std::string textOrHex(Bytes bytes) {
    if (utf8Length(bytes)) {
        return std::string(bytes);
    }
    std::string digits = "0x";
    for (const char byte : bytes) {
        digits += fmt::format("{:02X}", static_cast<unsigned char>(byte));
    }
    return digits;
}

LostRows::Key keyValuesOf(const Table& table, Bytes key) {
    const schema::TableSchema& definition = table.schema();
    if (definition.primaryKey.empty()) {
        return {std::to_string(loadBigEndian(key.data(), key.size()))};
    }
    schema::Row row;
    ByteReader in(key);
    table.codec().readKey(in, definition.primaryKey, row);
    LostRows::Key values;
    values.reserve(definition.primaryKey.size());
    for (const std::size_t column : definition.primaryKey) {
        values.push_back(textOrHex(formatValue(definition.columns[column].type, row[column])));
    }
    return values;
}

/// A plain tree has no table.
SalvagedTable accountOf(const ft::SalvagedTree& tree, const Table* table) {
    SalvagedTable account{.rows = tree.entries, .doubtfulRows = tree.doubtful};
    if (table == nullptr) {
        account.name = std::to_string(static_cast<std::uint64_t>(tree.tree));
        account.keyColumns = {"key"};
    } else {
        account.name = table->fullName();
        for (const std::size_t column : table->schema().primaryKey) {
            account.keyColumns.push_back(table->schema().columns[column].name);
        }
    }
    const auto bound = [&](const std::optional<std::string>& key) -> std::optional<LostRows::Key> {
        if (!key) {
            return std::nullopt;
        }
        return table != nullptr ? keyValuesOf(*table, *key) : LostRows::Key{textOrHex(*key)};
    };
    for (const ft::LostKeys& keys : tree.lost) {
        account.lost.push_back({bound(keys.after), bound(keys.before), keys.cause});
    }
    return account;
}

/// Writes the tables that a damaged store's catalog names, and then a catalog of them.
class DatabaseSalvager {
public:
    DatabaseSalvager(const ft::DamagedStore& source, ft::StoreWriter writer, SalvageReport& report)
        : source_(source), snapshot_(source.snapshot()), writer_(std::move(writer)),
          report_(report) {}

    Status run(const Progress& progress) && {
        RescuedCatalog catalog = FB_TRY(rescueCatalog(source_));
        std::vector<TablePtr>& tables = catalog.entries.tables;
        std::ranges::sort(tables, {}, &Table::rowTree);
        // Outdated entries may give one table two names.
        tables.erase(std::ranges::unique(tables, {}, &Table::rowTree).begin(), tables.end());
        noteLostTables(catalog);

        double total = 0;
        for (const TablePtr& table : tables) {
            total += weightOf(*table);
        }
        double done = 0;
        for (const TablePtr& table : tables) {
            const double start = std::exchange(done, done + weightOf(*table));
            FB_TRY(saveTable(table, catalog.entries.numbers[table->rowTree()],
                             partOf(progress, start / total, done / total)));
        }
        for (const std::string& name : catalog.entries.databases) {
            putDatabaseEntry(entries_, name);
        }
        FB_TRY(saveCatalog());
        FB_TRY(report(progress, 1));
        FB_TRY(std::move(writer_).finish());
        return {};
    }

private:
    double weightOf(const Table& table) const {
        const std::uint64_t rows = snapshot_.estimateEntries(table.rowTree()).value_or(0);
        return static_cast<double>((rows + 1) * (table.indexTrees().size() + 1));
    }

    void noteLostTables(const RescuedCatalog& catalog) {
        for (const ft::LostKeys& keys : catalog.lost) {
            const auto bound = [](std::string_view word, const std::optional<std::string>& key) {
                return key && !key->empty() ? fmt::format(" {} '{}'", word, textOrHex(*key)) : "";
            };
            report_.problems.push_back(
                fmt::format("The list of tables cannot be read{}{}, so tables may be missing: {}.",
                            bound("after", keys.after), bound("before", keys.before), keys.cause));
        }
        std::set<ft::TreeId> known{catalogTree, spareCatalogTree};
        for (const TablePtr& table : catalog.entries.tables) {
            std::ranges::copy(table->trees(), std::inserter(known, known.end()));
        }
        const auto unknown = std::ranges::count_if(
            snapshot_.trees(), [&](ft::TreeId tree) { return !known.contains(tree); });
        // Without damage, those are what a change of a definition has left behind.
        if (unknown > 0 && !report_.problems.empty()) {
            report_.problems.push_back(fmt::format(
                "Tables and indexes that have no definition were left out: {}.", unknown));
        }
    }

    /// A unique index whose values repeat becomes a plain one, so that no row need go.
    Status saveTable(TablePtr table, Int128 lastNumber, const Progress& progress) {
        while (true) {
            Status saved = saveRows(*table, lastNumber, progress);
            if (saved) {
                break;
            }
            const auto& duplicate = writer_.duplicate();
            schema::TableSchema definition = table->schema();
            const IndexTrees& trees = table->indexTrees();
            const auto tree = duplicate
                                  ? std::ranges::find(trees, duplicate->tree, &Table::IndexTree::id)
                                  : trees.end();
            if (tree == trees.end() ||
                !std::exchange(definition.indexes[tree - trees.begin()].unique, false)) {
                return saved;
            }
            report_.problems.push_back(
                fmt::format("There is a {}. In the copy, that index is not unique.",
                            table->describeDuplicate(duplicate->tree, duplicate->key)));
            table = redefined(*table, std::move(definition), trees);
        }
        putTableEntry(entries_, *table);
        if (table->database() != mainDatabase) {
            putDatabaseEntry(entries_, table->database());
        }
        if (table->numberedColumn() && lastNumber > 0) {
            putNumberEntry(entries_, table->rowTree(), lastNumber);
        }
        return {};
    }

    Status saveRows(const Table& table, Int128& lastNumber, const Progress& progress) {
        const schema::RowCodec& codec = table.codec();
        std::vector<ft::StoreWriter::NewTree> trees{{table.rowTree(), {codec.fixedBytes()}}};
        for (std::size_t index = 0; index < table.indexTrees().size(); ++index) {
            trees.push_back(
                {table.indexTrees()[index].id,
                 {codec.fixedBytesOfIndex(index), table.schema().indexes[index].unique}});
        }
        const double readingShare = table.indexTrees().empty() ? 1 : 0.7;
        ft::SalvagedTree saved{.lost = {{.cause = "the tree of its rows is missing"}}};
        const auto fill = [&](const ft::StoreWriter::Put& put) -> Status {
            const auto visit = [&](Bytes key, Bytes value) {
                return saveRow(table, key, value, put, lastNumber);
            };
            if (snapshot_.hasTree(table.rowTree())) {
                saved =
                    FB_TRY(source_.read(table.rowTree(), visit, partOf(progress, 0, readingShare)));
            }
            return {};
        };
        FB_TRY(writer_.add(trees, fill, partOf(progress, readingShare, 1)));
        report_.tables.push_back(accountOf(saved, &table));
        return {};
    }

    Status saveRow(const Table& table, Bytes key, Bytes value, const ft::StoreWriter::Put& put,
                   Int128& lastNumber) {
        FB_TRY(table.codec().readRow(key, value, row_));
        for (std::size_t column = 0; column < row_.size(); ++column) {
            value_ = row_[column];
            if (const Status fits = table.codec().conformValue(column, value_); !fits) {
                return fail(ErrorCode::Damaged, "{}", fits.error().message);
            }
        }
        if (const std::optional<std::size_t> column = table.numberedColumn()) {
            if (const auto* number = std::get_if<Int128>(&row_[*column])) {
                lastNumber = std::max(lastNumber, *number);
            }
        }
        for (std::size_t index = 0; index < table.indexTrees().size(); ++index) {
            table.codec().makeIndexEntry(entry_, index, row_, key);
            FB_TRY(put(table.indexTrees()[index].id, entry_.key(), entry_.value()));
        }
        return put(table.rowTree(), key, value);
    }

    Status saveCatalog() {
        putCatalogMark(entries_);
        const auto fill = [&](const ft::StoreWriter::Put& put) -> Status {
            for (const ft::WriteBatch::Section& section : entries_.sections()) {
                std::set<Bytes> seen; // A database's entry comes with each of its tables.
                for (std::size_t offset = 0; offset < section.encoded.size();) {
                    const ft::Message entry = section.messageAt(offset);
                    offset = section.offsetAfter(entry);
                    if (seen.insert(entry.key).second) {
                        FB_TRY(put(section.tree, entry.key, entry.value));
                    }
                }
            }
            return {};
        };
        return writer_.add({{catalogTree}, {spareCatalogTree}}, fill);
    }

    const ft::DamagedStore& source_;
    ft::Snapshot snapshot_;
    ft::StoreWriter writer_;
    SalvageReport& report_;
    ft::WriteBatch entries_; ///< Of the copy's catalog.
    schema::Row row_;
    schema::Value value_;
    schema::IndexEntry entry_;
};

} // namespace

Result<SalvageReport> salvage(const std::string& store, const std::string& folder,
                              const ft::SalvageOptions& options, const Progress& progress) {
    constexpr double logShare = 0.1;
    double shown = 0; // A table may be read twice.
    const Progress rising = [&](double share) {
        return !progress || progress(shown = std::max(shown, share));
    };
    const ft::DamagedStore source =
        FB_TRY(ft::DamagedStore::open(store, options, partOf(rising, 0, logShare)));
    const Progress saving = partOf(rising, logShare, 1);
    SalvageReport found{.problems = source.logDamage().losses,
                        .notes = source.logDamage().notes,
                        .hasPlainTrees = !holdsTables(source),
                        .keptDoubtful = options.keepsDoubtful};
    if (found.hasPlainTrees) {
        for (const ft::SalvagedTree& tree : FB_TRY(source.salvage(folder, saving))) {
            found.tables.push_back(accountOf(tree, nullptr));
        }
    } else {
        ft::StoreWriter writer = FB_TRY(ft::StoreWriter::begin(folder, options.store));
        FB_TRY(DatabaseSalvager(source, std::move(writer), found).run(saving));
    }
    return found;
}

} // namespace fernbench::table
