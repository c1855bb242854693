#include "harness/targets/process/scratch_folder.h"

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <thread>

namespace fernbench::targets {

Result<ScratchFolder> ScratchFolder::create() {
    std::filesystem::path root = "/var/tmp";
    for (const char* name : {"TMPDIR", "FERNBENCH_SCRATCH"}) {
        if (const char* value = std::getenv(name); value != nullptr && *value != '\0') {
            root = value;
        }
    }
    std::error_code ignored;
    std::string path = std::filesystem::absolute(root, ignored) / "fernbench-XXXXXX";
    if (::mkdtemp(path.data()) == nullptr) {
        return invalid(
            "cannot make a scratch folder in {}: {}; set FERNBENCH_SCRATCH to another place",
            root.string(), systemMessage(errno));
    }
    return ScratchFolder(std::move(path));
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

} // namespace fernbench::targets
