#include "engine/ft/file_system.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>

namespace fernbench::ft {
namespace {

Failure ioFailure(std::string_view action, const std::string& path, int number = errno) {
    return failIo(number, "cannot {} {}: {}", action, path, systemMessage(number));
}

Status checked(int outcome, std::string_view action, const std::string& path) {
    if (outcome != 0) {
        return ioFailure(action, path);
    }
    return {};
}

class PosixFile final : public File {
public:
    PosixFile(int descriptor, std::string path, OpenMode mode)
        : descriptor_(descriptor), path_(std::move(path)), mode_(mode) {}
    PosixFile(const PosixFile&) = delete;
    PosixFile& operator=(const PosixFile&) = delete;
    ~PosixFile() override { ::close(descriptor_); }

    Result<std::size_t> read(std::uint64_t offset, std::span<char> out) override {
        std::size_t done = 0;
        while (done < out.size()) {
            const ssize_t count = ::pread(descriptor_, out.data() + done, out.size() - done,
                                          static_cast<off_t>(offset + done));
            if (count == 0) {
                break;
            }
            if (count < 0 && errno != EINTR) {
                return ioFailure("read", path_);
            }
            done += std::max<ssize_t>(count, 0);
        }
        return done;
    }

    Status write(std::uint64_t offset, Bytes bytes) override {
        for (std::size_t done = 0; done < bytes.size();) {
            const ssize_t count = ::pwrite(descriptor_, bytes.data() + done, bytes.size() - done,
                                           static_cast<off_t>(offset + done));
            if (count < 0 && errno != EINTR) {
                return ioFailure("write", path_);
            }
            done += std::max<ssize_t>(count, 0);
        }
        return {};
    }

    Status sync() override { return checked(::fdatasync(descriptor_), "sync", path_); }

    void startWritingOut(std::uint64_t offset, std::uint64_t length) override {
        ::sync_file_range(descriptor_, static_cast<off_t>(offset), static_cast<off_t>(length),
                          SYNC_FILE_RANGE_WRITE);
    }

    Result<std::uint64_t> size() override { return FB_TRY(status()).st_size; }
    Result<std::uint64_t> allocatedBytes() override { return FB_TRY(status()).st_blocks * 512; }

    Status discard(std::uint64_t offset, std::uint64_t length) override {
        const int outcome = ::fallocate(descriptor_, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
                                        static_cast<off_t>(offset), static_cast<off_t>(length));
        if (outcome != 0 && errno != EOPNOTSUPP && errno != ENOSYS && errno != EINTR) {
            return ioFailure("free space in", path_);
        }
        return {};
    }

    Status truncate(std::uint64_t size) override {
        return checked(::ftruncate(descriptor_, static_cast<off_t>(size)), "shorten", path_);
    }

    // flock belongs to the open file, so a refused second open in this process cannot drop it.
    Status lock() override {
        const int outcome = ::flock(descriptor_, (mode_.readOnly ? LOCK_SH : LOCK_EX) | LOCK_NB);
        if (outcome != 0 && errno == EWOULDBLOCK) {
            return fail(ErrorCode::AlreadyOpen, "the store is already open: {} is locked", path_);
        }
        return checked(outcome, "lock", path_);
    }

    bool isDirect() const override { return mode_.direct; }

private:
    Result<struct stat> status() const {
        struct stat facts{};
        FB_TRY(checked(::fstat(descriptor_, &facts), "examine", path_));
        return facts;
    }

    int descriptor_;
    std::string path_;
    OpenMode mode_;
};

class PosixFileSystem final : public FileSystem {
public:
    Result<std::unique_ptr<File>> open(const std::string& path, OpenMode mode) override {
        const int flags =
            (mode.readOnly ? O_RDONLY : O_RDWR) | O_CLOEXEC | (mode.create ? O_CREAT : 0);
        int descriptor = ::open(path.c_str(), flags | (mode.direct ? O_DIRECT : 0), 0644);
        if (descriptor < 0 && mode.direct && errno == EINVAL) {
            mode.direct = false;
            descriptor = ::open(path.c_str(), flags, 0644);
        }
        if (descriptor < 0) {
            return ioFailure("open", path);
        }
        return std::make_unique<PosixFile>(descriptor, path, mode);
    }

    Status createDirectory(const std::string& path) override {
        return checked(::mkdir(path.c_str(), 0755) == 0 || errno == EEXIST ? 0 : -1, "create",
                       path);
    }

    Result<std::vector<std::string>> list(const std::string& directory) override {
        std::vector<std::string> names;
        std::error_code error;
        for (std::filesystem::directory_iterator entry(directory, error), end;
             !error && entry != end; entry.increment(error)) {
            names.push_back(entry->path().filename());
        }
        if (error) {
            return ioFailure("list", directory, error.value());
        }
        return names;
    }

    Status rename(const std::string& from, const std::string& to) override {
        return checked(::rename(from.c_str(), to.c_str()), "rename", from);
    }

    Status remove(const std::string& path) override {
        return checked(::unlink(path.c_str()), "remove", path);
    }

    Status syncDirectory(const std::string& path) override {
        const int descriptor = ::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        if (descriptor < 0) {
            return ioFailure("open", path);
        }
        Status status = checked(::fsync(descriptor), "sync", path);
        ::close(descriptor);
        return status;
    }
};

} // namespace

FileSystem& posixFileSystem() {
    static PosixFileSystem fileSystem;
    return fileSystem;
}

} // namespace fernbench::ft
