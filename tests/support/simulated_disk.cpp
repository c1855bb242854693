#include "tests/support/simulated_disk.h"

#include <algorithm>
#include <utility>

namespace fernbench::test {
namespace {

constexpr std::size_t sectorBytes = 512;

void markDirty(SimulatedDisk::Inode& inode, std::size_t offset, std::size_t length) {
    for (std::size_t sector = offset / sectorBytes; sector * sectorBytes < offset + length;
         ++sector) {
        inode.dirtySectors.insert(inode.dirtySectors.end(), sector);
    }
}

/// A disk that loses power spoils only the bytes that were being changed.
void writeOut(SimulatedDisk::Inode& inode, std::size_t sector,
              std::mt19937_64* garbling = nullptr) {
    const std::size_t end =
        std::min({(sector + 1) * sectorBytes, inode.durable.size(), inode.current.size()});
    for (std::size_t i = sector * sectorBytes; i < end; ++i) {
        if (inode.durable[i] != inode.current[i]) {
            inode.durable[i] =
                garbling != nullptr ? static_cast<char>((*garbling)()) : inode.current[i];
        }
    }
}

void loseUnsynced(SimulatedDisk::Inode& inode, std::mt19937_64& random) {
    const auto [least, most] = std::minmax({inode.durable.size(), inode.current.size()});
    inode.durable.resize(random() % 2 == 0 ? inode.current.size()
                                           : least + random() % (most - least + 1));
    // With a high chance of loss, hardly any unsynced log record would ever come back.
    const std::uint64_t odds = random() % 2 == 0 ? 3 : 24;
    for (const std::size_t sector : std::exchange(inode.dirtySectors, {})) {
        if (const std::uint64_t fate = random() % odds; fate > 0) {
            writeOut(inode, sector, fate == 1 ? &random : nullptr);
        }
    }
    inode.current = inode.durable;
}

} // namespace

class SimulatedDisk::OpenFile final : public ft::File {
public:
    OpenFile(SimulatedDisk& disk, std::string path, bool direct)
        : disk_(disk), inode_(disk.names_[path]), path_(std::move(path)), direct_(direct) {}
    ~OpenFile() override {
        if (holdsLock_) {
            inode_->locked = false;
        }
    }

    Result<std::size_t> read(std::uint64_t offset, std::span<char> out) override {
        const std::lock_guard lock(disk_.mutex_);
        checkAlignment(offset, {out.data(), out.size()});
        FB_TRY(disk_.spend(Operation::Read));
        const std::string& bytes = inode_->current;
        return offset < bytes.size() ? bytes.copy(out.data(), out.size(), offset) : 0;
    }

    Status write(std::uint64_t offset, Bytes bytes) override {
        const std::lock_guard lock(disk_.mutex_);
        checkAlignment(offset, bytes);
        Status outcome = disk_.spend(Operation::Change);
        bytes = bytes.substr(0, outcome ? bytes.size() : bytes.size() / 2);
        inode_->current.resize(
            std::max<std::size_t>(inode_->current.size(), offset + bytes.size()));
        bytes.copy(inode_->current.data() + offset, bytes.size());
        markDirty(*inode_, offset, bytes.size());
        lastOffset_ = offset;
        wroteExtents_ |= offset > ft::pageBytes;
        return outcome;
    }

    Status sync() override {
        std::unique_lock lock(disk_.mutex_);
        const std::string what = purpose();
        hasSynced_ = true;
        lock.unlock();
        const bool performs = disk_.performsSync(what);
        lock.lock();
        const bool dropsPages = disk_.fault_ && disk_.fault_->isSingle;
        Status outcome = disk_.spend(Operation::Sync);
        if (outcome && performs) {
            inode_->durable.resize(inode_->current.size());
            for (const std::size_t sector : inode_->dirtySectors) {
                writeOut(*inode_, sector);
            }
        }
        if (outcome ? performs : dropsPages) {
            inode_->dirtySectors.clear();
        }
        return outcome;
    }

    Result<std::uint64_t> size() override {
        const std::lock_guard lock(disk_.mutex_);
        return inode_->current.size();
    }

    Result<std::uint64_t> allocatedBytes() override { return size(); }

    Status discard(std::uint64_t offset, std::uint64_t length) override {
        const std::lock_guard lock(disk_.mutex_);
        FB_TRY(disk_.spend(Operation::Change));
        std::string& bytes = inode_->current;
        offset = std::min<std::uint64_t>(offset, bytes.size());
        length = std::min<std::uint64_t>(length, bytes.size() - offset);
        std::fill_n(bytes.data() + offset, length, '\0');
        markDirty(*inode_, offset, length);
        return {};
    }

    Status truncate(std::uint64_t size) override {
        const std::lock_guard lock(disk_.mutex_);
        FB_TRY(disk_.spend(Operation::Change));
        inode_->current.resize(size);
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
    std::string purpose() const {
        if (!path_.ends_with("/data")) {
            return path_.ends_with(".new")
                       ? "new data file"
                       : (path_ == disk_.lastCreated_ ? "newest log" : "older log");
        }
        if (!wroteExtents_) {
            return hasSynced_ ? "repaired superblock" : "data file as found";
        }
        return *lastOffset_ > ft::pageBytes
                   ? "extents"
                   : (*lastOffset_ == 0 ? "first superblock" : "second superblock");
    }

    void checkAlignment(std::uint64_t offset, Bytes bytes) const {
        const auto address = reinterpret_cast<std::uintptr_t>(bytes.data());
        FB_CHECK(!direct_ || (offset | bytes.size() | address) % ft::pageBytes == 0);
    }

    SimulatedDisk& disk_;
    std::shared_ptr<Inode> inode_;
    std::string path_;
    bool direct_;
    bool holdsLock_ = false;
    bool wroteExtents_ = false;
    bool hasSynced_ = false;
    std::optional<std::uint64_t> lastOffset_;
};

void SimulatedDisk::plan(std::optional<Fault> fault) {
    const std::lock_guard lock(mutex_);
    fault_ = fault;
    hasFailed_ = false;
}

Status SimulatedDisk::spend(Operation operation) {
    if (!fault_ || (operation == Operation::Read && !fault_->isSingle)) {
        return {};
    }
    if (!hasFailed_ &&
        ((fault_->countsSyncsOnly && operation != Operation::Sync) || fault_->after-- > 0)) {
        return {};
    }
    hasFailed_ = true;
    const int systemNumber = fault_->systemNumber;
    if (fault_->isSingle) {
        fault_.reset();
    }
    return failIo(systemNumber, "simulated disk failure");
}

Result<std::unique_ptr<ft::File>> SimulatedDisk::open(const std::string& path, ft::OpenMode mode) {
    const std::lock_guard lock(mutex_);
    if (!names_.contains(path)) {
        if (!mode.create) {
            return failIo(ENOENT, "no file {}", path);
        }
        FB_TRY(spend(Operation::Change));
        names_[path] = std::make_shared<Inode>();
    }
    lastCreated_ = mode.create ? path : lastCreated_;
    return std::make_unique<OpenFile>(*this, path, mode.direct);
}

Result<std::vector<std::string>> SimulatedDisk::list(const std::string& directory) {
    const std::lock_guard lock(mutex_);
    std::vector<std::string> found;
    found.reserve(names_.size());
    for (const auto& [path, inode] : names_) {
        found.push_back(path.substr(directory.size() + 1));
    }
    return found;
}

Status SimulatedDisk::rename(const std::string& from, const std::string& to) {
    const std::lock_guard lock(mutex_);
    FB_TRY(spend(Operation::Change));
    names_[to] = names_.extract(from).mapped();
    return {};
}

Status SimulatedDisk::remove(const std::string& path) {
    const std::lock_guard lock(mutex_);
    FB_TRY(spend(Operation::Change));
    names_.erase(path);
    return {};
}

Status SimulatedDisk::syncDirectory(const std::string& path) {
    const std::lock_guard lock(mutex_);
    FB_TRY(spend(Operation::Sync));
    if (path.ends_with("..")) {
        directoryIsDurable_ |= performsSync("name of the store");
    } else if (performsSync(lastCreated_.find("/log") != std::string::npos
                                ? "name of a log"
                                : "name of the data file")) {
        durableNames_ = names_;
    }
    return {};
}

void SimulatedDisk::losePower(std::mt19937_64& random) {
    auto all = names_;
    all.insert(durableNames_.begin(), durableNames_.end());
    const bool directorySurvives = directoryIsDurable_ || random() % 2 == 0;
    for (const auto& [path, inode] : all) {
        const bool settled = names_.contains(path) && durableNames_.contains(path);
        // A renaming is atomic, so the file never ends up under both names.
        const bool wasRenamed = path.ends_with(".new") && !names_.contains(path);
        if (directorySurvives && !wasRenamed && (settled || random() % 2 == 0)) {
            names_[path] = inode;
            loseUnsynced(*inode, random);
        } else {
            names_.erase(path);
        }
    }
    durableNames_ = names_;
    directoryIsDurable_ = !names_.empty();
    plan({});
}

void SimulatedDisk::copyFrom(const SimulatedDisk& other) {
    names_.clear();
    for (const auto& [path, inode] : other.names_) {
        names_[path] = std::make_shared<Inode>(Inode{inode->current, inode->current});
    }
    durableNames_ = names_;
    directoryIsDurable_ = true;
}

} // namespace fernbench::test
