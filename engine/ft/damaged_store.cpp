#include "engine/ft/damaged_store.h"

#include "engine/ft/storage/store_folder.h"
#include "engine/ft/store_writer.h"
#include "engine/ft/tree/inbox_merge.h"
#include "engine/ft/tree/version_file.h"
#include "engine/ft/walks/log_rescuer.h"
#include "engine/ft/walks/tree_rescuer.h"
#include "engine/ft/walks/tree_shares.h"

namespace fernbench::ft {

/// Each member uses only those before it.
struct DamagedStore::Parts {
    explicit Parts(const SalvageOptions& given) : stated(given), options(given.store) {
        stated.store.create = false;
        options.memoryBytes = given.store.memoryBytes / 2; // The rest is for a copy's writer.
    }

    Status open(const std::string& directory, const Progress& progress) {
        FileSystem& files = *stated.store.fileSystem;
        FB_TRY(findStore(directory, stated.store));
        lockFile = FB_TRY(lockForReading(files, directory));
        auto file = FB_TRY(openLocked(files, directory + "/data",
                                      {.direct = stated.store.directIo, .readOnly = true}));
        const Superblock checkpoint = FB_TRY(readSuperblock(*file)).newer;
        // As if the file had no end, so that a run beyond it does not take its node with it.
        data.emplace(std::move(file), superblockBytes, UINT64_MAX / 2);
        pool.emplace(*data, options);
        LoadedVersion loaded = FB_TRY(readVersion(checkpoint.directory, *pool, BadNode::IsLost));
        forest.emplace(*pool, events, Forest::Pinned{loaded.version, checkpoint.sequence});
        logDamage = FB_TRY(rescueLog(
            files, directory, checkpoint, [this](Bytes payload) { return replay(payload); },
            progress));
        pinned = forest->sealArenas();
        pool->exemptDirty();
        return {};
    }

    bool commit(const WriteBatch& batch, SortedSections sorted) {
        if (!forest->check(batch)) {
            return false;
        }
        const bool madeRuns = forest->apply(batch, std::move(sorted), forest->pin().sequence + 1);
        return !madeRuns || mergeInboxes(*forest, *pool, batch).has_value();
    }

    /// What a lost commit must have made or dropped for this one to fit.
    WriteBatch missedBefore(const WriteBatch& batch) const {
        const VersionPtr version = forest->pin().version;
        WriteBatch missed;
        for (const WriteBatch::Section& section : batch.sections()) {
            const bool isCreated = section.fate == WriteBatch::Fate::Created;
            const bool exists = version->find(section.tree) != nullptr;
            if (isCreated && exists) {
                missed.dropTree(section.tree);
            } else if (!isCreated && !exists) {
                missed.createTree(section.tree);
            }
        }
        return missed;
    }

    bool replay(Bytes payload) {
        Result<CommitRecord> record = readCommit(payload);
        if (!record) {
            return false;
        }
        const WriteBatch missed = missedBefore(record->batch);
        return (missed.empty() || commit(missed, forest->sort(missed))) &&
               commit(record->batch, std::move(record->sorted));
    }

    SalvageOptions stated;
    LiveOptions options;
    std::unique_ptr<File> lockFile;
    EventQueue events;
    std::optional<DataFile> data;
    std::optional<RunPool> pool;
    std::optional<Forest> forest;
    Forest::Pinned pinned;
    LogDamage logDamage;
};

DamagedStore::DamagedStore(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
DamagedStore::DamagedStore(DamagedStore&&) noexcept = default;
DamagedStore::~DamagedStore() = default;

Result<DamagedStore> DamagedStore::open(const std::string& directory, const SalvageOptions& options,
                                        const Progress& progress) {
    FB_TRY(validate(options.store));
    auto parts = std::make_unique<Parts>(options);
    FB_TRY(parts->open(directory, progress));
    return DamagedStore(std::move(parts));
}

const LogDamage& DamagedStore::logDamage() const {
    return parts_->logDamage;
}

Snapshot DamagedStore::snapshot() const {
    return {parts_->pinned.version, parts_->pinned.sequence};
}

Result<SalvagedTree> DamagedStore::read(TreeId tree, const Visit& visit,
                                        const Progress& progress) const {
    const Tree& found = *FB_TRY(parts_->pinned.version->require(tree));
    SalvagedTree saved = FB_TRY(rescueTree(found, parts_->stated.keepsDoubtful, visit, progress));
    saved.tree = tree;
    return saved;
}

Result<std::vector<SalvagedTree>> DamagedStore::salvage(const std::string& folder,
                                                        const Progress& progress) const {
    StoreWriter writer = FB_TRY(StoreWriter::begin(folder, parts_->stated.store));
    const Snapshot all = snapshot();
    std::vector<SalvagedTree> saved;
    for (const TreeShare& share : sharesOfTrees(all)) {
        const TreeId tree = share.tree;
        const TreeLayout layout = FB_TRY(all.layout(tree));
        FB_TRY(writer.add({{tree, layout}}, [&](const StoreWriter::Put& put) -> Status {
            const auto keep = [&](Bytes key, Bytes value) { return put(tree, key, value); };
            saved.push_back(FB_TRY(read(tree, keep, partOf(progress, share.start, share.end))));
            return {};
        }));
    }
    FB_TRY(std::move(writer).finish());
    return saved;
}

} // namespace fernbench::ft
