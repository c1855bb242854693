#include "engine/ft/storage/store_folder.h"

#include "engine/ft/storage/log_format.h"
#include "engine/ft/storage/superblock.h"

#include <algorithm>
#include <cerrno>
#include <utility>

namespace fernbench::ft {
namespace {

constexpr const char* unfinishedName = "unfinished-copy";

Result<bool> hasDataFile(FileSystem& files, const std::string& directory) {
    const std::vector<std::string> names = FB_TRY(files.list(directory));
    if (std::ranges::count(names, "data") > 0) {
        return true;
    }
    if (std::ranges::count(names, unfinishedName) > 0) {
        return invalid(ErrorKind::NoSuchStore,
                       "{} is not a store: it holds a copy that was not finished", directory);
    }
    if (!FB_TRY(listSegments(files, directory)).empty()) {
        return fail(ErrorCode::Damaged, "the data file {}/data is missing", directory);
    }
    return false;
}

/// A store that should exist was given by a path that cannot be listed, which is the caller's
/// fault.
Failure unlistedFolder(Error error) {
    error.code = ErrorCode::InvalidInput;
    if (error.systemNumber == ENOENT || error.systemNumber == ENOTDIR) {
        error.kind = ErrorKind::NoSuchStore;
    }
    return Failure(std::move(error));
}

Status makeEmptyFolder(FileSystem& files, const std::string& directory) {
    FB_TRY(files.createDirectory(directory));
    if (!FB_TRY(files.list(directory)).empty()) {
        return invalid(ErrorKind::NotEmpty, "{} is not empty, and a copy needs a new folder",
                       directory);
    }
    return {};
}

} // namespace

Result<bool> findStore(const std::string& directory, const Options& options) {
    FileSystem& files = *options.fileSystem;
    if (options.create) {
        FB_TRY(files.createDirectory(directory));
        // What is wrong with the folder shows when it is locked and its data file is opened.
        return hasDataFile(files, directory).value_or(false);
    }
    Result<bool> found = hasDataFile(files, directory);
    if (!found && found.error().code == ErrorCode::Io) {
        return unlistedFolder(found.error());
    }
    if (found && !*found) {
        return invalid(ErrorKind::NoSuchStore, "{} is not a store: it has no data file", directory);
    }
    return found;
}

Result<std::unique_ptr<File>> openLocked(FileSystem& files, const std::string& path,
                                         OpenMode mode) {
    auto file = FB_TRY(files.open(path, mode));
    FB_TRY(file->lock());
    return file;
}

Result<std::unique_ptr<File>> lockForReading(FileSystem& files, const std::string& directory) {
    auto file = openLocked(files, directory + "/lock", {.readOnly = true});
    if (!file && file.error().systemNumber == ENOENT) {
        return nullptr;
    }
    return file;
}

// A new data file gets its name only when it is whole.
Result<std::unique_ptr<File>> openDataFile(const std::string& directory, const Options& options) {
    FileSystem& files = *options.fileSystem;
    const std::string path = directory + "/data";
    if (!FB_TRY(hasDataFile(files, directory))) {
        FB_TRY(files.syncDirectory(directory + "/.."));
        FB_TRY(startDataFile(*FB_TRY(files.open(path + ".new", {.create = true}))));
        FB_TRY(files.rename(path + ".new", path));
    }
    // Also for an old file, since its maker may have been killed just before this.
    FB_TRY(files.syncDirectory(directory));
    return openLocked(files, path, {.direct = options.directIo});
}

UnfinishedCopy::~UnfinishedCopy() {
    if (!path_.empty()) {
        static_cast<void>(files_.remove(path_));
    }
}

Result<std::unique_ptr<File>> UnfinishedCopy::create() {
    if (Status made = makeEmptyFolder(files_, directory_); !made) {
        Error& error = made.error();
        if (error.systemNumber == ENOENT || error.systemNumber == ENOTDIR) {
            error.code = ErrorCode::InvalidInput;
        }
        return Failure(error);
    }
    std::string path = directory_ + "/" + unfinishedName;
    auto file = FB_TRY(openLocked(files_, path, {.create = true, .direct = isDirect_}));
    path_ = std::move(path);
    return file;
}

Status UnfinishedCopy::finish() {
    FB_TRY(files_.syncDirectory(directory_ + "/.."));
    FB_TRY(files_.rename(path_, directory_ + "/data"));
    path_ = directory_ + "/data";
    FB_TRY(files_.syncDirectory(directory_));
    path_.clear();
    return {};
}

Result<Footprint> Footprint::of(FileSystem& files, const std::string& directory, DataFile& data) {
    Footprint footprint;
    footprint.segments = FB_TRY(listSegments(files, directory));
    footprint.sizeBytes = FB_TRY(data.file().size());
    footprint.allocatedBytes = FB_TRY(data.file().allocatedBytes());
    footprint.freeRanges = data.space().freeRanges(pageBytes);
    return footprint;
}

Status Footprint::restore(FileSystem& files, const std::string& directory, DataFile& data) const {
    File& file = data.file();
    if (FB_TRY(file.size()) > sizeBytes) {
        FB_TRY(file.truncate(sizeBytes));
    }
    if (FB_TRY(file.allocatedBytes()) > allocatedBytes) {
        for (const Range range : freeRanges) {
            FB_TRY(file.discard(range.offset, range.length));
        }
    }
    const std::vector<std::uint64_t> present = FB_TRY(listSegments(files, directory));
    for (const std::uint64_t number : present) {
        if (!std::ranges::binary_search(segments, number)) {
            FB_TRY(files.remove(segmentPath(directory, number)));
        }
    }
    return {};
}

} // namespace fernbench::ft
