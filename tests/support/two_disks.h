// Two simulated disks as one file system, for a store and its copy.
#pragma once

#include "tests/support/expect.h"
#include "tests/support/simulated_disk.h"

namespace fernbench::test {

/// The folder `copy` is on a disk of its own.
class TwoDisks final : public ft::FileSystem {
public:
    explicit TwoDisks(SimulatedDisk& original) : original_(original) {}

    Result<std::unique_ptr<ft::File>> open(const std::string& path, ft::OpenMode mode) override {
        std::unique_ptr<ft::File> file = FB_TRY(diskOf(path).open(path, mode));
        if (badPage && badPage->first == path) {
            return std::make_unique<FileWithBadPage>(std::move(file), badPage->second);
        }
        return file;
    }
    Status createDirectory(const std::string& /*path*/) override { return {}; }
    Result<std::vector<std::string>> list(const std::string& directory) override {
        return diskOf(directory).list(directory);
    }
    Status rename(const std::string& from, const std::string& to) override {
        return diskOf(from).rename(from, to);
    }
    Status remove(const std::string& path) override { return diskOf(path).remove(path); }
    Status syncDirectory(const std::string& path) override {
        return diskOf(path).syncDirectory(path);
    }

    /// Each file of the original, by its name.
    std::map<std::string, std::string> originalFiles() const {
        std::map<std::string, std::string> files;
        for (const std::string& name : must(original_.list("store"))) {
            files[name] = original_.inode("store/" + name).current;
        }
        return files;
    }
    void clearCopy() { copy = std::make_unique<SimulatedDisk>(); }

    std::unique_ptr<SimulatedDisk> copy = std::make_unique<SimulatedDisk>();
    /// A path and an offset. Reads that touch that page fail, as they do on a bad sector.
    std::optional<std::pair<std::string, std::uint64_t>> badPage;

private:
    class FileWithBadPage final : public ft::File {
    public:
        FileWithBadPage(std::unique_ptr<ft::File> file, std::uint64_t page)
            : file_(std::move(file)), page_(page) {}

        Result<std::size_t> read(std::uint64_t offset, std::span<char> out) override {
            if (offset < page_ + ft::pageBytes && offset + out.size() > page_) {
                return failIo(EIO, "a bad sector at offset {}", page_);
            }
            return file_->read(offset, out);
        }
        Status write(std::uint64_t offset, Bytes bytes) override {
            return file_->write(offset, bytes);
        }
        Status sync() override { return file_->sync(); }
        Result<std::uint64_t> size() override { return file_->size(); }
        Result<std::uint64_t> allocatedBytes() override { return file_->allocatedBytes(); }
        Status discard(std::uint64_t offset, std::uint64_t length) override {
            return file_->discard(offset, length);
        }
        Status truncate(std::uint64_t size) override { return file_->truncate(size); }
        Status lock() override { return file_->lock(); }
        bool isDirect() const override { return file_->isDirect(); }

    private:
        std::unique_ptr<ft::File> file_;
        std::uint64_t page_;
    };

    SimulatedDisk& diskOf(const std::string& path) const {
        return path.starts_with("copy") ? *copy : original_;
    }

    SimulatedDisk& original_;
};

} // namespace fernbench::test
