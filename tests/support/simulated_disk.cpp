#include "tests/support/simulated_disk.h"

#include <algorithm>
#include <utility>

namespace fernbench::test {
namespace {

constexpr std::size_t sectorBytes = 512;

void loseUnsynced(SimulatedDisk::Inode& inode, std::mt19937_64& random) {
    std::string& bytes = inode.current;
    const std::size_t syncedSize = inode.durable.size();
    if (random() % 2 == 0) {
        bytes.resize(syncedSize + random() % (bytes.size() - syncedSize + 1));
    }
    inode.durable.resize(bytes.size());
    for (std::size_t start = 0; start < bytes.size(); start += sectorBytes) {
        const std::uint64_t fate = random() % 8;
        for (std::size_t i = start; i < std::min(start + sectorBytes, bytes.size()); ++i) {
            if (bytes[i] != inode.durable[i] && fate < 3) {
                bytes[i] = fate == 0 ? static_cast<char>(random()) : inode.durable[i];
            }
        }
    }
    inode.durable = bytes;
}

} // namespace

class SimulatedDisk::OpenFile final : public ft::File {
public:
    OpenFile(SimulatedDisk& disk, std::shared_ptr<Inode> inode, bool direct)
        : disk_(disk), inode_(std::move(inode)), direct_(direct) {}
    ~OpenFile() override {
        if (holdsLock_) {
            inode_->locked = false;
        }
    }

    Result<std::size_t> read(std::uint64_t offset, std::span<char> out) override {
        const std::lock_guard lock(disk_.mutex_);
        checkAlignment(offset, {out.data(), out.size()});
        const std::string& bytes = inode_->current;
        return offset < bytes.size() ? bytes.copy(out.data(), out.size(), offset) : 0;
    }

    Status write(std::uint64_t offset, Bytes bytes) override {
        const std::lock_guard lock(disk_.mutex_);
        checkAlignment(offset, bytes);
        Status outcome = disk_.spendOperation();
        bytes = bytes.substr(0, outcome ? bytes.size() : bytes.size() / 2);
        inode_->current.resize(
            std::max<std::size_t>(inode_->current.size(), offset + bytes.size()));
        bytes.copy(inode_->current.data() + offset, bytes.size());
        return outcome;
    }

    Status sync() override {
        const std::lock_guard lock(disk_.mutex_);
        FB_TRY(disk_.spendOperation());
        inode_->durable = inode_->current;
        return {};
    }

    Result<std::uint64_t> size() override {
        const std::lock_guard lock(disk_.mutex_);
        return inode_->current.size();
    }
    Result<std::uint64_t> allocatedBytes() override { return size(); }

    Status discard(std::uint64_t offset, std::uint64_t length) override {
        const std::lock_guard lock(disk_.mutex_);
        FB_TRY(disk_.spendOperation());
        std::string& bytes = inode_->current;
        offset = std::min<std::uint64_t>(offset, bytes.size());
        std::fill_n(bytes.data() + offset, std::min<std::uint64_t>(length, bytes.size() - offset),
                    '\0');
        return {};
    }

    Status lock() override {
        if (std::exchange(inode_->locked, true)) {
            return fail(ErrorCode::AlreadyOpen, "the store is already open");
        }
        holdsLock_ = true;
        return {};
    }

    bool isDirect() const override { return direct_; }

private:
    void checkAlignment(std::uint64_t offset, Bytes bytes) const {
        const auto address = reinterpret_cast<std::uintptr_t>(bytes.data());
        FB_CHECK(!direct_ || (offset | bytes.size() | address) % ft::pageBytes == 0);
    }

    SimulatedDisk& disk_;
    std::shared_ptr<Inode> inode_;
    bool direct_;
    bool holdsLock_ = false;
};

Status SimulatedDisk::spendOperation() {
    if (operationsLeft_ == 0) {
        return fail(ErrorCode::Io, "simulated disk failure");
    }
    if (operationsLeft_) {
        --*operationsLeft_;
    }
    return {};
}

Result<std::unique_ptr<ft::File>> SimulatedDisk::open(const std::string& path, ft::OpenMode mode) {
    const std::lock_guard lock(mutex_);
    if (!names_.contains(path)) {
        if (!mode.create) {
            return fail(ErrorCode::Io, "no file {}", path);
        }
        FB_TRY(spendOperation());
        names_[path] = std::make_shared<Inode>();
    }
    return std::make_unique<OpenFile>(*this, names_[path], mode.direct);
}

Result<std::vector<std::string>> SimulatedDisk::list(const std::string& directory) {
    const std::lock_guard lock(mutex_);
    std::vector<std::string> found;
    for (const auto& [path, inode] : names_) {
        if (path.starts_with(directory + "/")) {
            found.push_back(path.substr(directory.size() + 1));
        }
    }
    return found;
}

Status SimulatedDisk::rename(const std::string& from, const std::string& to) {
    const std::lock_guard lock(mutex_);
    FB_TRY(spendOperation());
    names_[to] = names_.extract(from).mapped();
    return {};
}

Status SimulatedDisk::remove(const std::string& path) {
    const std::lock_guard lock(mutex_);
    FB_TRY(spendOperation());
    names_.erase(path);
    return {};
}

Status SimulatedDisk::syncDirectory(const std::string& /*path*/) {
    const std::lock_guard lock(mutex_);
    FB_TRY(spendOperation());
    durableNames_ = names_;
    return {};
}

void SimulatedDisk::losePower(std::mt19937_64& random) {
    auto all = names_;
    all.insert(durableNames_.begin(), durableNames_.end());
    for (const auto& [path, inode] : all) {
        const bool settled = names_.contains(path) && durableNames_.contains(path);
        if (settled || random() % 2 == 0) {
            names_[path] = inode;
            loseUnsynced(*inode, random);
        } else {
            names_.erase(path);
        }
    }
    durableNames_ = names_;
    operationsLeft_.reset();
}

} // namespace fernbench::test
