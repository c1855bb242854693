#include "engine/ft/backup.h"

#include "engine/ft/store_writer.h"
#include "engine/ft/walks/tree_shares.h"

namespace fernbench::ft {
namespace {

Status copyEntries(const Snapshot& snapshot, TreeId tree, const StoreWriter::Put& put,
                   const Progress& progress) {
    constexpr std::uint64_t bytesPerReport = 256 * kibibyte;
    const auto total = static_cast<double>(FB_TRY(snapshot.estimateEntries(tree)) + 1);
    Cursor cursor = FB_TRY(snapshot.scan(tree));
    std::uint64_t unreportedBytes = 0;
    for (std::uint64_t done = 0; FB_TRY(cursor.next()); ++done) {
        FB_TRY(put(tree, cursor.key(), cursor.value()));
        unreportedBytes += cursor.key().size() + cursor.value().size();
        if (unreportedBytes >= bytesPerReport) {
            unreportedBytes = 0;
            FB_TRY(report(progress, static_cast<double>(done), total));
        }
    }
    return report(progress, 1);
}

} // namespace

Result<BackupReport> backup(const Store& store, const std::string& folder,
                            const Progress& progress) {
    StoreWriter writer = FB_TRY(StoreWriter::begin(folder, store.options()));
    const Snapshot snapshot = store.snapshot();
    FB_TRY(report(progress, 0));
    for (const TreeShare& share : sharesOfTrees(snapshot)) {
        const TreeId tree = share.tree;
        const TreeLayout layout = FB_TRY(snapshot.layout(tree));
        FB_TRY(writer.add({{tree, layout}}, [&](const StoreWriter::Put& put) {
            return copyEntries(snapshot, tree, put, partOf(progress, share.start, share.end));
        }));
    }
    return BackupReport{FB_TRY(std::move(writer).finish())};
}

} // namespace fernbench::ft
