#include "engine/sql/inner/scratch_file.h"

namespace fernbench::sql {
namespace {

/// SQLite's files take no more at a time.
constexpr std::size_t transferBytes = 64 * kibibyte;

Status scratchStatus(int code) {
    return code == SQLITE_OK ? Status()
                             : failIo(code == SQLITE_FULL ? ENOSPC : errno,
                                      "SQLite's temporary file: {}", sqlite3_errstr(code));
}

} // namespace

void ScratchFile::Close::operator()(sqlite3_file* file) const {
    if (file->pMethods != nullptr) {
        file->pMethods->xClose(file);
    }
    sqlite3_free(file);
}

Status ScratchFile::open() {
    sqlite3_vfs* files = sqlite3_vfs_find(nullptr);
    void* memory = sqlite3_malloc(files->szOsFile);
    FB_TRY(scratchStatus(memory != nullptr ? SQLITE_OK : SQLITE_NOMEM));
    std::unique_ptr<sqlite3_file, Close> file(new (memory) sqlite3_file{});
    constexpr int flags = SQLITE_OPEN_TEMP_JOURNAL | SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE |
                          SQLITE_OPEN_EXCLUSIVE | SQLITE_OPEN_DELETEONCLOSE;
    FB_TRY(scratchStatus(files->xOpen(files, nullptr, file.get(), flags, nullptr)));
    file_ = std::move(file);
    return {};
}

Status ScratchFile::append(Bytes bytes) {
    FB_TRY(file_ ? Status() : open());
    for (std::size_t at = 0; at < bytes.size(); at += transferBytes) {
        const Bytes part = bytes.substr(at, transferBytes);
        FB_TRY(scratchStatus(file_->pMethods->xWrite(file_.get(), part.data(),
                                                     static_cast<int>(part.size()),
                                                     static_cast<sqlite3_int64>(size_))));
        size_ += part.size();
    }
    return {};
}

Status ScratchFile::read(std::uint64_t offset, std::uint64_t length, std::string& out) const {
    const std::size_t start = out.size();
    out.resize(start + length);
    for (std::size_t at = 0; at < length; at += transferBytes) {
        FB_TRY(scratchStatus(file_->pMethods->xRead(
            file_.get(), &out[start + at], static_cast<int>(std::min(transferBytes, length - at)),
            static_cast<sqlite3_int64>(offset + at))));
    }
    return {};
}

} // namespace fernbench::sql
