#include "harness/targets/process/folder_bytes.h"

#include "harness/results/format.h"

#include <sys/stat.h>

#include <filesystem>

namespace fernbench::targets {

FolderBytes bytesInFolder(const std::string& folder,
                          const std::function<bool(const std::string&)>& isWanted) {
    constexpr double blockBytes = 512;
    FolderBytes bytes;
    std::error_code error;
    for (std::filesystem::directory_iterator file(folder, error), end; !error && file != end;
         file.increment(error)) {
        if (struct stat status{};
            isWanted(file->path().extension()) && ::stat(file->path().c_str(), &status) == 0) {
            bytes.allocated += blockBytes * static_cast<double>(status.st_blocks);
            bytes.length += static_cast<double>(status.st_size);
        }
    }
    return error ? FolderBytes{results::absent, results::absent} : bytes;
}

FolderBytes bytesInFolder(const std::string& folder, const char* extension) {
    return bytesInFolder(folder, [&](const std::string& found) { return found == extension; });
}

} // namespace fernbench::targets
