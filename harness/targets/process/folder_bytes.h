// What an engine's files take, by one rule for all targets.
#pragma once

#include <functional>
#include <string>

namespace fernbench::targets {

/// The sums are absent if the folder cannot be read.
struct FolderBytes {
    double allocated = 0; ///< The blocks on disk, which is the size of data.
    double length = 0;    ///< Without what is reserved ahead, which is the size of a log.
};

/// Of the files directly in it whose extension is wanted.
FolderBytes bytesInFolder(const std::string& folder,
                          const std::function<bool(const std::string& extension)>& isWanted);
FolderBytes bytesInFolder(const std::string& folder, const char* extension);

} // namespace fernbench::targets
