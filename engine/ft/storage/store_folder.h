// The files of a store: finding, making and locking them.
#pragma once

#include "engine/ft/options.h"
#include "engine/ft/storage/data_file.h"

namespace fernbench::ft {

/// Whether the folder holds a store. If the options allow no new one, it must.
Result<bool> findStore(const std::string& directory, const Options& options);

Result<std::unique_ptr<File>> openLocked(FileSystem& files, const std::string& path, OpenMode mode);
/// Null if the lock file is missing. Then the lock on the data file alone keeps writers out.
Result<std::unique_ptr<File>> lockForReading(FileSystem& files, const std::string& directory);
/// For writing, and locked. It is made if it is missing.
Result<std::unique_ptr<File>> openDataFile(const std::string& directory, const Options& options);

/// The data file of a copy. Until it is finished it has a name that no opener accepts, and
/// destroying this removes it.
class UnfinishedCopy {
public:
    UnfinishedCopy(std::string directory, const Options& options)
        : files_(*options.fileSystem), directory_(std::move(directory)),
          isDirect_(options.directIo) {}
    UnfinishedCopy(const UnfinishedCopy&) = delete;
    UnfinishedCopy& operator=(const UnfinishedCopy&) = delete;
    ~UnfinishedCopy();

    /// The folder must be new or empty.
    Result<std::unique_ptr<File>> create();
    /// Makes the folder a store, durably. The file must have been synced.
    Status finish();

private:
    FileSystem& files_;
    std::string directory_;
    bool isDirect_;
    std::string path_; ///< Empty while there is nothing to remove.
};

/// The room that a store takes before its recovery, so that one that fails can give the rest back.
struct Footprint {
    static Result<Footprint> of(FileSystem& files, const std::string& directory, DataFile& data);
    /// No superblock may have been written since.
    Status restore(FileSystem& files, const std::string& directory, DataFile& data) const;

    std::vector<std::uint64_t> segments;
    std::uint64_t sizeBytes = 0;
    std::uint64_t allocatedBytes = 0;
    std::vector<Range> freeRanges;
};

} // namespace fernbench::ft
