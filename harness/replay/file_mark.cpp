#include "harness/replay/file_mark.h"

#include "engine/base/bytes.h"

#include <filesystem>
#include <fstream>

namespace fernbench::replay {
namespace {

Result<std::uint64_t> sizeOfPlainFile(const std::string& path) {
    std::error_code error;
    const std::uint64_t size = std::filesystem::file_size(path, error);
    if (error == std::errc::not_supported) {
        return invalid(
            "{}: it must be a plain file, not a pipe or a device, as it is read more than once",
            path);
    }
    if (error) {
        return invalid("{}: it cannot be read: {}", path, error.message());
    }
    return size;
}

Failure changeOf(const workload::NamedFile& file) {
    return invalid("{} has changed since this workload was made from it, so the figures would not "
                   "be comparable; make the workload anew, from a copy that no server writes to",
                   file.path);
}

} // namespace

Result<std::string> markOf(const std::string& path, const Progress& progress) {
    const std::uint64_t size = FB_TRY(sizeOfPlainFile(path));
    std::ifstream file(path, std::ios::binary);
    std::string piece;
    std::uint64_t sum = 0;
    for (std::uint64_t done = 0; done < size; done += piece.size()) {
        FB_TRY(report(progress, static_cast<double>(done), static_cast<double>(size)));
        piece.resize(std::min(size - done, mebibyte));
        if (!file.read(piece.data(), static_cast<std::streamsize>(piece.size()))) {
            return invalid("{}: it cannot be read: {}", path,
                           file.eof() ? "it has shrunk meanwhile" : systemMessage(errno));
        }
        sum = checksum(piece, sum);
    }
    return fmt::format("{}:{:016x}", size, sum);
}

Status checkMarkedSize(const workload::NamedFile& file) {
    const std::uint64_t size = FB_TRY(sizeOfPlainFile(file.path));
    return file.mark.empty() || file.mark.starts_with(fmt::format("{}:", size))
               ? Status()
               : Status(changeOf(file));
}

Status checkMark(const workload::NamedFile& file, const Progress& progress) {
    FB_TRY(checkMarkedSize(file));
    if (!file.mark.empty() && FB_TRY(markOf(file.path, progress)) != file.mark) {
        return changeOf(file);
    }
    return {};
}

} // namespace fernbench::replay
