#include "engine/table/inner/catalog.h"

#include "engine/base/text.h"
#include "engine/table/inner/catalog_entries.h"

#include <algorithm>
#include <set>

namespace fernbench::table {
namespace {

/// Whether it has the name and all the columns of an earlier definition.
bool carriesOn(const Table& current, const Table& earlier) {
    const std::vector<schema::Column>& columns = earlier.schema().columns;
    return current.database() == earlier.database() &&
           current.schema().name == earlier.schema().name &&
           std::ranges::mismatch(columns, current.schema().columns).in1 == columns.end();
}

} // namespace

TableState::TableState(const TablePtr& table, std::string keyCeiling)
    : ceilingStart_(keyPrefix(keyCeiling)), visible_(table), written_(table),
      keyCeiling_(std::move(keyCeiling)) {
    const schema::ColumnList& key = table->schema().primaryKey;
    if (key.empty()) {
        lastHiddenKey_ = loadBigEndian(keyCeiling_.data(), keyCeiling_.size());
    } else if (const auto& slot = table->codec().slot(key.front());
               table->numberedColumn() == key.front() && keyCeiling_.size() >= slot.width) {
        noteNumber(slot.least + loadBigEndian(keyCeiling_.data(), slot.width));
    }
}

TablePtr TableState::visible() const {
    const std::lock_guard lock(mutex_);
    return visible_;
}

void TableState::define(TablePtr visible, TablePtr written) {
    const std::lock_guard lock(mutex_);
    visible_ = std::move(visible);
    written_ = std::move(written);
    ++definitions_;
}

bool TableState::mayHold(Bytes key) const {
    return keyPrefix(key) <= ceilingStart_.load(std::memory_order_relaxed);
}

bool TableState::noteKey(Bytes key) {
    const std::lock_guard lock(mutex_);
    if (key <= keyCeiling_) {
        return true;
    }
    keyCeiling_ = key;
    // A reader of this key gets its lock after the writer, which orders the two.
    ceilingStart_.store(keyPrefix(key), std::memory_order_relaxed);
    return false;
}

Catalog::Place Catalog::placeOf(const Table& table) {
    return {lowered(table.database()), lowered(table.schema().name)};
}

Status Catalog::read(ft::Store& store) {
    const ft::Snapshot snapshot = store.snapshot();
    std::vector<ft::TreeId> trees = snapshot.trees();
    std::erase(trees, spareCatalogTree);
    lastTree_ = static_cast<std::uint64_t>(trees.back());
    CatalogEntries entries = FB_TRY(readCatalogEntries(snapshot));
    CatalogUpdate all{.newDatabases = std::move(entries.databases)};
    for (const TablePtr& table : entries.tables) {
        std::string keyCeiling = FB_TRY(snapshot.keyCeiling(table->rowTree()));
        all.tables.push_back(
            {nullptr, table, std::make_shared<TableState>(table, std::move(keyCeiling))});
        if (const auto number = entries.numbers.find(table->rowTree());
            number != entries.numbers.end()) {
            all.tables.back().lastNumber = number->second;
        }
    }
    apply(all, store);
    return {};
}

void Catalog::settleNumbers(ft::Store& store) const {
    ft::WriteBatch batch;
    for (const TablePtr& table : tables()) {
        stateOf(*table)->numbering_.settle(batch);
    }
    // If this fails, the numbers go on after a gap.
    static_cast<void>(batch.empty() || store.commit(batch));
}

Status Catalog::checkDatabaseNames(const CatalogUpdate& update) const {
    for (const std::string& name : update.droppedDatabases) {
        const auto found = databases_.find(lowered(name));
        if (found == databases_.end() || found->second != name) {
            return invalid(ErrorKind::NoSuchDatabase, "there is no database '{}'", name);
        }
        if (name == mainDatabase) {
            return invalid(ErrorKind::Misuse, "the database '{}' cannot be dropped", name);
        }
    }
    std::set<std::string> taken;
    for (const std::string& name : update.newDatabases) {
        if (databases_.contains(lowered(name)) || !taken.insert(lowered(name)).second) {
            return invalid(ErrorKind::DatabaseExists, "database '{}' exists already", name);
        }
    }
    return {};
}

Status Catalog::checkNames(const CatalogUpdate& update) const {
    const std::lock_guard lock(mutex_);
    FB_TRY(checkDatabaseNames(update));
    std::set<Place> freed;
    for (const TableChange& change : update.tables) {
        if (change.before) {
            freed.insert(placeOf(*change.before));
        }
    }
    std::set<Place> taken;
    for (const TableChange& change : update.tables) {
        if (!change.after) {
            continue;
        }
        const Place place = placeOf(*change.after);
        const std::string& database = change.after->database();
        const auto found = databases_.find(place.first);
        const bool stays = found != databases_.end() && found->second == database &&
                           std::ranges::count(update.droppedDatabases, database) == 0;
        if (!stays && std::ranges::count(update.newDatabases, database) == 0) {
            return invalid(ErrorKind::NoSuchDatabase, "there is no database '{}'", database);
        }
        if ((byPlace_.contains(place) && !freed.contains(place)) || !taken.insert(place).second) {
            return invalid(ErrorKind::TableExists, "table '{}' exists already",
                           change.after->schema().name);
        }
    }
    for (const std::string& name : update.droppedDatabases) {
        const std::string database = lowered(name);
        for (auto table = byPlace_.lower_bound({database, ""});
             table != byPlace_.end() && table->first.first == database; ++table) {
            if (!freed.contains(table->first)) {
                return invalid(ErrorKind::NotEmpty, "database '{}' still has the table '{}'", name,
                               table->first.second);
            }
        }
    }
    return {};
}

void Catalog::apply(const CatalogUpdate& update, ft::Store& store) {
    const std::lock_guard lock(mutex_);
    for (const TableChange& change : update.tables) {
        if (change.before) {
            FB_CHECK(byRowTree_.contains(change.before->rowTree()));
            const TableStatePtr state = byRowTree_.extract(change.before->rowTree()).mapped();
            byPlace_.erase(placeOf(*change.before));
            if (!change.keepsRows()) {
                state->define(nullptr, nullptr);
            }
        }
    }
    for (const TableChange& change : update.tables) {
        if (change.after) {
            change.state->define(change.after, change.after);
            byRowTree_.emplace(change.after->rowTree(), change.state);
            byPlace_.emplace(placeOf(*change.after), change.state);
            if (change.after->numberedColumn() && (change.lastNumber || !change.keepsRows())) {
                change.state->numbering_.keepIn(store, *change.after, change.lastNumber);
            }
        }
    }
    for (const std::string& name : update.droppedDatabases) {
        databases_.erase(lowered(name));
    }
    for (const std::string& name : update.newDatabases) {
        databases_.emplace(lowered(name), name);
    }
    ++version_;
}

void Catalog::show(TableState& state, const TablePtr& table) {
    state.define(table, table);
    ++version_;
}

std::vector<std::string> Catalog::databases() const {
    const std::lock_guard lock(mutex_);
    std::vector<std::string> names;
    names.reserve(databases_.size());
    for (const auto& [key, name] : databases_) {
        names.push_back(name);
    }
    return names;
}

std::optional<std::string> Catalog::findDatabase(std::string_view name) const {
    const std::lock_guard lock(mutex_);
    const auto found = databases_.find(lowered(name));
    return found != databases_.end() ? std::optional(found->second) : std::nullopt;
}

std::vector<TablePtr> Catalog::tables() const {
    const std::lock_guard lock(mutex_);
    std::vector<TablePtr> all;
    all.reserve(byRowTree_.size());
    for (const auto& [id, state] : byRowTree_) {
        all.push_back(state->visible());
    }
    return all;
}

TablePtr Catalog::find(std::string_view database, std::string_view name) const {
    const Place place{lowered(database), lowered(name)};
    const std::lock_guard lock(mutex_);
    const auto found = byPlace_.find(place);
    return found != byPlace_.end() ? found->second->visible() : nullptr;
}

TableStatePtr Catalog::stateOf(const Table& table) const {
    const std::lock_guard lock(mutex_);
    const auto found = byRowTree_.find(table.rowTree());
    if (found == byRowTree_.end()) {
        return nullptr;
    }
    const TablePtr current = found->second->visible();
    return current.get() == &table || carriesOn(*current, table) ? found->second : nullptr;
}

std::pair<TableStatePtr, TablePtr> Catalog::forWriting(const Table& table) const {
    auto& stripe = answers_.nearest();
    const std::lock_guard lock(stripe.mutex);
    std::shared_ptr<const Answer>& answer =
        stripe.own[static_cast<std::uint64_t>(table.rowTree()) % stripe.own.size()];
    if (!answer || answer->visible.get() != &table ||
        answer->definitions != answer->state->definitions_) {
        const TableStatePtr state = stateOf(table);
        if (!state) {
            return {};
        }
        const std::lock_guard stateLock(state->mutex_);
        answer = std::make_shared<const Answer>(
            Answer{state, state->definitions_, state->visible_, state->written_});
    }
    return {TableStatePtr(answer, answer->state.get()), TablePtr(answer, answer->written.get())};
}

} // namespace fernbench::table
