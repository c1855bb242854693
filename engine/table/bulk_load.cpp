#include "engine/table/bulk_load.h"

#include "engine/ft/loader.h"
#include "engine/table/inner/row_writer.h"

namespace fernbench::table {

struct BulkLoad::Work {
    explicit Work(DatabaseParts& parts) : writes(parts, defaultLockTimeout) {}

    WriteSet writes;
    TablePtr given;
    const HeldTable* held = nullptr;
    std::optional<ft::Loader> loader;
    std::string key;
    std::string value;
    schema::IndexEntry entry;
};

BulkLoad::BulkLoad(std::unique_ptr<Work> work) : work_(std::move(work)) {}
BulkLoad::BulkLoad(BulkLoad&&) noexcept = default;
BulkLoad::~BulkLoad() = default;

Result<BulkLoad> BulkLoad::begin(Database& database, const Table& table, unsigned threads) {
    auto work = std::make_unique<Work>(*database.parts_);
    work->given = table.shared_from_this();
    work->held = FB_TRY(work->writes.hold(table, Access::Alone));
    if (FB_TRY(FB_TRY(database.store().snapshot().scan(table.rowTree())).next())) {
        return invalid(ErrorKind::NotEmpty,
                       "table '{}' has rows, and a bulk load needs an empty one",
                       table.schema().name);
    }
    const TablePtr& current = work->held->table;
    const auto describe = [current](ft::TreeId tree, Bytes key) {
        return current->describeDuplicate(tree, key);
    };
    work->loader.emplace(
        FB_TRY(ft::Loader::open(database.store(), current->trees(), {threads, describe})));
    return BulkLoad(std::move(work));
}

Status BulkLoad::add(schema::Row& row) {
    Work& work = *work_;
    const Table& table = *work.held->table;
    FB_TRY(RowWriter::fit(*work.held, *work.given, row));
    FB_TRY(RowWriter::prepareRow(*work.held, row, work.key));
    FB_TRY(RowWriter::encode(*work.held, row, work.value));
    work.held->state->noteKey(work.key);
    RowWriter::noteWritten(*work.held, row);
    FB_TRY(work.loader->put(table.rowTree(), work.key, work.value));
    for (std::size_t index = 0; index < table.indexTrees().size(); ++index) {
        table.codec().makeIndexEntry(work.entry, index, row, work.key);
        FB_TRY(
            work.loader->put(table.indexTrees()[index].id, work.entry.key(), work.entry.value()));
    }
    return {};
}

Status BulkLoad::commit(const Progress& progress) && {
    const std::unique_ptr<Work> work = std::move(work_);
    work->writes.adopt(FB_TRY(std::move(*work->loader).finish(progress)));
    return work->writes.commit();
}

} // namespace fernbench::table
