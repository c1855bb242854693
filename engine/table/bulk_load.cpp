#include "engine/table/bulk_load.h"

#include "engine/table/inner/row_loader.h"
#include "engine/table/inner/row_writer.h"

namespace fernbench::table {

struct BulkLoad::Work {
    explicit Work(DatabaseParts& parts) : writes(parts, defaultLockTimeout) {}

    WriteSet writes;
    TablePtr given;
    const HeldTable* held = nullptr;
    std::optional<RowLoader> loader;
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
    work->loader.emplace(FB_TRY(
        RowLoader::open(database.store(), *work->held, work->held->table->trees(), threads)));
    return BulkLoad(std::move(work));
}

Status BulkLoad::add(schema::Row& row) {
    FB_TRY(RowWriter::fit(*work_->held, *work_->given, row));
    return work_->loader->add(row);
}

Status BulkLoad::commit(const Progress& progress) && {
    const std::unique_ptr<Work> work = std::move(work_);
    work->writes.adopt(FB_TRY(std::move(*work->loader).finish(progress)));
    return work->writes.commit();
}

} // namespace fernbench::table
