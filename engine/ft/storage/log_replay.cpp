#include "engine/ft/storage/log_replay.h"

#include "engine/ft/storage/log_format.h"

#include <algorithm>

namespace fernbench::ft {
namespace {

/// Reads a file through a window, so that a segment need not fit in memory.
class SegmentReader {
public:
    SegmentReader(std::unique_ptr<File> file, std::uint64_t size)
        : file_(std::move(file)), size_(size) {}

    std::uint64_t size() const { return size_; }

    /// At least `length` bytes from `offset`, or all up to the end of the file.
    Result<Bytes> from(std::uint64_t offset, std::uint64_t length) {
        length = std::min(length, size_ - offset);
        if (offset < start_ || offset + length > start_ + window_.size()) {
            start_ = offset;
            window_.resize(std::min(std::max(length, mebibyte), size_ - offset));
            window_.resize(FB_TRY(file_->read(offset, window_)));
        }
        return Bytes(window_).substr(offset - start_);
    }

private:
    std::unique_ptr<File> file_;
    std::uint64_t size_;
    std::uint64_t start_ = 0;
    std::string window_;
};

/// Returns the offset at which the series ends.
Result<std::uint64_t> replaySegment(SegmentReader& segment, std::uint64_t& sequence,
                                    const ReplayVisitor& visit) {
    for (std::uint64_t offset = 0;;) {
        const auto header = RecordHeader::decode(FB_TRY(segment.from(offset, RecordHeader::bytes)));
        if (!header || header->sequence != sequence + 1) {
            return offset;
        }
        const Bytes payload = FB_TRY(segment.from(offset + RecordHeader::bytes, header->length))
                                  .substr(0, header->length);
        if (payload.size() != header->length || checksum(payload) != header->payloadChecksum) {
            return offset;
        }
        FB_TRY(visit(++sequence, payload));
        offset += RecordHeader::bytes + header->length;
    }
}

/// Whether any header from `offset` on says that `sequence` was durable.
Result<bool> vouchesFor(SegmentReader& segment, std::uint64_t offset, std::uint64_t sequence) {
    while (offset + RecordHeader::bytes <= segment.size()) {
        const Bytes bytes = FB_TRY(segment.from(offset, RecordHeader::bytes));
        const auto header = RecordHeader::decode(bytes);
        if (header && header->durableSequence >= sequence) {
            return true;
        }
        const std::size_t next = std::min(bytes.find(RecordHeader::magic[0], 1), bytes.size());
        offset += header ? RecordHeader::bytes + header->length : std::max<std::size_t>(next, 1);
    }
    return false;
}

} // namespace

Result<LogEnd> replayLog(FileSystem& fileSystem, const std::string& directory,
                         const Superblock& checkpoint, OpenMode mode, const ReplayVisitor& visit) {
    const auto numbers = FB_TRY(listSegments(fileSystem, directory));
    if (checkpoint.firstSegment != 0 &&
        !std::ranges::binary_search(numbers, checkpoint.firstSegment)) {
        return fail(ErrorCode::Damaged, "the log file {} is missing",
                    segmentPath(directory, checkpoint.firstSegment));
    }
    LogEnd end{numbers.empty() ? 0 : numbers.back(), checkpoint.sequence};
    for (const std::uint64_t number : numbers) {
        if (number < checkpoint.firstSegment) {
            continue;
        }
        const std::string path = segmentPath(directory, number);
        auto file = FB_TRY(fileSystem.open(path, mode));
        const std::uint64_t size = FB_TRY(file->size());
        SegmentReader segment(std::move(file), size);
        const std::uint64_t offset = FB_TRY(replaySegment(segment, end.lastSequence, visit));
        if (FB_TRY(vouchesFor(segment, offset, end.lastSequence + 1))) {
            return fail(ErrorCode::Damaged,
                        "the log is damaged: commit {} was synced but cannot be read (at or before "
                        "offset {} of {})",
                        end.lastSequence + 1, offset, path);
        }
    }
    return end;
}

} // namespace fernbench::ft
