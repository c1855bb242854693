#include "harness/workspace/scratch_folder.h"

#include "harness/results/storage/user_folders.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <thread>

namespace fernbench::run {

namespace {

constexpr std::string_view scratchPrefix = "fernbench-scratch-";
constexpr std::string_view randomPart = "XXXXXX";

targets::Descriptor openFolder(const std::string& path) {
    return targets::Descriptor(
        ::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
}

bool isLeft(const std::filesystem::path& path) {
    const std::string name = path.filename();
    if (!name.starts_with(scratchPrefix) ||
        name.size() != scratchPrefix.size() + randomPart.size()) {
        return false;
    }
    const targets::Descriptor folder = openFolder(path);
    struct stat status{};
    return ::fstat(folder.number(), &status) == 0 && status.st_uid == ::geteuid() &&
           (status.st_mode & (S_IRWXG | S_IRWXO)) == 0 &&
           ::flock(folder.number(), LOCK_EX | LOCK_NB) == 0;
}

} // namespace

std::string ScratchFolder::defaultRoot(const std::string& preferred) {
    for (const std::string& root : {results::environmentVariable("FERNBENCH_SCRATCH"), preferred,
                                    results::environmentVariable("TMPDIR")}) {
        if (!root.empty()) {
            return root;
        }
    }
    return "/var/tmp";
}

Result<ScratchFolder> ScratchFolder::create(const std::string& root) {
    std::error_code ignored;
    std::string path =
        std::filesystem::absolute(root, ignored) / fmt::format("{}{}", scratchPrefix, randomPart);
    if (::mkdtemp(path.data()) == nullptr) {
        return invalid(
            "cannot make a scratch folder in {}: {}; choose another place for scratch data", root,
            systemMessage(errno));
    }
    return ScratchFolder(std::move(path));
}

ScratchFolder::ScratchFolder(std::string path) : path_(std::move(path)), lock_(openFolder(path_)) {
    ::flock(lock_.number(), LOCK_SH);
}

ScratchFolder::~ScratchFolder() {
    // A process that was just killed may yet make a file or two.
    for (int attempt = 0; attempt < 20 && !path_.empty(); ++attempt) {
        std::error_code error;
        std::filesystem::remove_all(path_, error);
        if (!error) {
            return;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
}

std::vector<LeftFolder> leftFolders(const std::string& root) {
    constexpr double blockBytes = 512;
    std::vector<LeftFolder> found;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(root, error), end; entry != end;
         entry.increment(error)) {
        if (isLeft(entry->path())) {
            LeftFolder& folder = found.emplace_back(LeftFolder{entry->path()});
            for (std::filesystem::recursive_directory_iterator file(entry->path(), error), last;
                 file != last; file.increment(error)) {
                struct stat status{};
                folder.bytes += ::lstat(file->path().c_str(), &status) == 0
                                    ? blockBytes * static_cast<double>(status.st_blocks)
                                    : 0;
            }
        }
    }
    std::ranges::sort(found, {}, &LeftFolder::path);
    return found;
}

Status removeLeftFolder(const std::string& path) {
    if (!isLeft(path)) {
        return invalid("{} is in use, or is no folder that Fernbench left", path);
    }
    std::error_code error;
    std::filesystem::remove_all(path, error);
    return error ? fail(ErrorCode::Io, "cannot remove {}: {}", path, error.message()) : Status();
}

} // namespace fernbench::run
