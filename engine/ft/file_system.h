// The store's only way to the disk. Tests replace it with one that loses power and fails.
#pragma once

#include "engine/base/bytes.h"
#include "engine/base/result.h"

#include <memory>
#include <span>
#include <vector>

namespace fernbench::ft {

/// Offsets, lengths and buffers of a direct file are multiples of this.
constexpr std::uint64_t pageBytes = 4096;

/// An open file. Any thread may call any method. Here and in `FileSystem`, `failIo` makes the
/// errors.
class File {
public:
    virtual ~File() = default;
    /// Returns the bytes read, which are fewer than asked only at the end of the file.
    virtual Result<std::size_t> read(std::uint64_t offset, std::span<char> out) = 0;
    virtual Status write(std::uint64_t offset, Bytes bytes) = 0;
    virtual Status sync() = 0;
    /// A hint to begin writing a range out, without waiting. It makes nothing durable, and a
    /// failure shows in `sync`.
    virtual void startWritingOut(std::uint64_t /*offset*/, std::uint64_t /*length*/) {}
    virtual Result<std::uint64_t> size() = 0;
    virtual Result<std::uint64_t> allocatedBytes() = 0;
    /// Gives a range's space back. A file system that cannot do so keeps it, without an error.
    virtual Status discard(std::uint64_t offset, std::uint64_t length) = 0;
    virtual Status truncate(std::uint64_t size) = 0;
    /// Claims the file until it is closed, or fails with `AlreadyOpen`. Those who opened it for
    /// reading only may share the claim.
    virtual Status lock() = 0;
    virtual bool isDirect() const = 0;
};

struct OpenMode {
    bool create = false;   ///< Make the file if it is missing.
    bool direct = false;   ///< Bypass the kernel's cache where the file system can.
    bool readOnly = false; ///< Ask for no right to write.
};

class FileSystem {
public:
    virtual ~FileSystem() = default;
    virtual Result<std::unique_ptr<File>> open(const std::string& path, OpenMode mode) = 0;
    /// Makes a directory unless it exists.
    virtual Status createDirectory(const std::string& path) = 0;
    virtual Result<std::vector<std::string>> list(const std::string& directory) = 0;
    virtual Status rename(const std::string& from, const std::string& to) = 0;
    virtual Status remove(const std::string& path) = 0;
    /// Makes earlier creations, renamings and removals in the directory durable.
    virtual Status syncDirectory(const std::string& path) = 0;
};

FileSystem& posixFileSystem();

} // namespace fernbench::ft
