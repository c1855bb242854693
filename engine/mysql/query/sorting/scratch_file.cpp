#include "engine/mysql/query/sorting/scratch_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>

namespace fernbench::mysql {
namespace {

constexpr std::size_t transferBytes = 64 * kibibyte;
constexpr std::size_t longestHeader = 20;

Failure scratchFailure(std::string_view action, int number) {
    return failIo(number, "cannot {} a temporary file for the statement: {}", action,
                  systemMessage(number));
}

} // namespace

Result<std::unique_ptr<ScratchFile>> ScratchFile::make(const std::string& folder) {
    std::string path = folder + "/sort-XXXXXX";
    const int descriptor = mkostemp(path.data(), O_CLOEXEC);
    if (descriptor < 0) {
        return scratchFailure("make", errno);
    }
    unlink(path.c_str());
    return std::make_unique<ScratchFile>(descriptor);
}

Status ScratchFile::append(Bytes key, Bytes payload) {
    appendVarint(pending_, key.size());
    appendVarint(pending_, payload.size());
    pending_.append(key).append(payload);
    return pending_.size() < transferBytes ? Status() : flush();
}

Status ScratchFile::flush() {
    for (Bytes rest = pending_; !rest.empty();) {
        const ssize_t count = write(descriptor_.number(), rest.data(), rest.size());
        if (count < 0) {
            return scratchFailure("write", errno);
        }
        rest.remove_prefix(count);
    }
    written_ += pending_.size();
    pending_.clear();
    return {};
}

Status ScratchFile::Reader::need(std::size_t bytes) {
    const std::size_t held = buffer_.size() - used_;
    if (held >= bytes || offset_ == end_) {
        return {};
    }
    // A search reads little, and a long walk much at a time.
    const auto wanted = std::min<std::uint64_t>(std::max(bytes - held, readAhead_), end_ - offset_);
    readAhead_ = std::min(2 * readAhead_, transferBytes);
    buffer_.erase(0, std::exchange(used_, 0));
    buffer_.resize(held + wanted);
    const ssize_t count = pread(file_->descriptor_.number(), buffer_.data() + held, wanted,
                                static_cast<off_t>(offset_));
    if (std::cmp_not_equal(count, wanted)) {
        return scratchFailure("read", count < 0 ? errno : EIO);
    }
    offset_ += wanted;
    return {};
}

Result<bool> ScratchFile::Reader::next() {
    FB_TRY(need(longestHeader));
    if (used_ == buffer_.size()) {
        return false;
    }
    ByteReader header(Bytes(buffer_).substr(used_));
    keyBytes_ = header.varint();
    const std::size_t bytes = keyBytes_ + header.varint();
    used_ = buffer_.size() - header.rest().size();
    FB_TRY(need(bytes));
    keyStart_ = used_;
    used_ += bytes;
    return true;
}

} // namespace fernbench::mysql
