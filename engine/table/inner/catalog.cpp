#include "engine/table/inner/catalog.h"

#include "engine/schema/create_table.h"

namespace fernbench::table {
namespace {

constexpr std::uint64_t entryVersion = 1;

Result<TablePtr> readEntry(Bytes name, Bytes entry) {
    ByteReader in(entry);
    if (const std::uint64_t version = in.varint(); version != entryVersion) {
        return fail(ErrorCode::Unsupported, ErrorKind::NewerFormat,
                    "table '{}' has format version {}, and this build reads version {}", name,
                    version, entryVersion);
    }
    auto definitions = schema::readCreateTables(in.sized());
    const std::uint64_t originalColumns = in.varint();
    const ft::TreeId rowTree{in.varint()};
    std::vector<Table::IndexTree> indexTrees;
    while (!in.atEnd()) {
        indexTrees.push_back({ft::TreeId{in.varint()}, ft::CommitId{}});
    }
    if (!definitions || !in.ok() || indexTrees.size() != definitions->front().indexes.size()) {
        return fail(ErrorCode::Damaged, "the definition of table '{}' is malformed", name);
    }
    return std::make_shared<const Table>(std::move(definitions->front()), originalColumns, rowTree,
                                         std::move(indexTrees));
}

} // namespace

TableState::TableState(const TablePtr& table, std::string keyCeiling)
    : visible_(table), written_(table), keyCeiling_(std::move(keyCeiling)) {
    const schema::TableSchema& definition = table->schema();
    if (definition.primaryKey.empty()) {
        lastNumber_ = loadBigEndian(keyCeiling_.data(), keyCeiling_.size());
    } else if (const auto& slot = table->codec().slot(definition.primaryKey.front());
               definition.columns[definition.primaryKey.front()].autoIncrement &&
               keyCeiling_.size() >= slot.width) {
        noteNumber(slot.least + loadBigEndian(keyCeiling_.data(), slot.width));
    }
}

TablePtr TableState::visible() const {
    const std::lock_guard lock(mutex_);
    return visible_;
}

TablePtr TableState::written() const {
    const std::lock_guard lock(mutex_);
    return written_;
}

void TableState::define(TablePtr visible, TablePtr written) {
    const std::lock_guard lock(mutex_);
    visible_ = std::move(visible);
    written_ = std::move(written);
}

bool TableState::mayHold(Bytes key) const {
    const std::lock_guard lock(mutex_);
    return key <= keyCeiling_;
}

bool TableState::noteKey(Bytes key) {
    const std::lock_guard lock(mutex_);
    if (key <= keyCeiling_) {
        return true;
    }
    keyCeiling_ = key;
    return false;
}

Int128 TableState::takeNumber() {
    const std::lock_guard lock(mutex_);
    return ++lastNumber_;
}

void TableState::noteNumber(Int128 number) {
    const std::lock_guard lock(mutex_);
    lastNumber_ = std::max(lastNumber_, number);
}

Status Catalog::read(const ft::Snapshot& snapshot) {
    lastTree_ = static_cast<std::uint64_t>(snapshot.trees().back());
    ft::Cursor cursor =
        FB_TRY(snapshot.scan(tree, {std::string(1, 0)})); // The empty key names no table.
    while (FB_TRY(within("the list of tables", cursor.next()))) {
        const TablePtr table = FB_TRY(readEntry(cursor.key(), cursor.value()));
        add(table, FB_TRY(snapshot.keyCeiling(table->rowTree())));
    }
    return {};
}

void Catalog::putEntry(ft::WriteBatch& batch, const Table& table) {
    std::string entry;
    appendVarint(entry, entryVersion);
    appendSized(entry, table.schema().toSql());
    appendVarint(entry, table.codec().originalColumns());
    for (const ft::TreeId id : table.trees()) {
        appendVarint(entry, static_cast<std::uint64_t>(id));
    }
    batch.put(tree, table.schema().name, entry);
}

void Catalog::add(const TablePtr& table, std::string keyCeiling) {
    const std::lock_guard lock(mutex_);
    byRowTree_.emplace(table->rowTree(),
                       std::make_shared<TableState>(table, std::move(keyCeiling)));
}

void Catalog::remove(const Table& table) {
    const std::lock_guard lock(mutex_);
    FB_CHECK(byRowTree_.contains(table.rowTree()));
    byRowTree_.extract(table.rowTree()).mapped()->define(nullptr, nullptr);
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

TableStatePtr Catalog::stateOf(const Table& table) const {
    const std::lock_guard lock(mutex_);
    const auto found = byRowTree_.find(table.rowTree());
    return found != byRowTree_.end() ? found->second : nullptr;
}

} // namespace fernbench::table
