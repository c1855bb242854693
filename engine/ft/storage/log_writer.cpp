#include "engine/ft/storage/log_writer.h"

#include <utility>

namespace fernbench::ft {
namespace {

void raiseTo(std::atomic<std::uint64_t>& number, std::uint64_t least) {
    std::uint64_t seen = number;
    while (seen < least && !number.compare_exchange_weak(seen, least)) {
    }
}

} // namespace

LogWriter::LogWriter(FileSystem& fileSystem, std::string directory, std::uint64_t lastSegment,
                     std::uint64_t lastSequence)
    : fileSystem_(fileSystem), directory_(std::move(directory)), current_{lastSegment},
      lastSequence_(lastSequence), durableSequence_(lastSequence) {}

Result<std::uint64_t> LogWriter::append(std::string& record, std::uint64_t payloadChecksum) {
    const RecordHeader header{static_cast<std::uint32_t>(record.size() - RecordHeader::bytes),
                              lastSequence_ + 1, durableSequence_, payloadChecksum};
    header.encode().copy(record.data(), RecordHeader::bytes);
    FB_TRY(current_.file->write(segmentBytes_, record));
    segmentBytes_ += record.size();
    writtenBytes_ += record.size();
    return ++lastSequence_;
}

Status LogWriter::syncThrough(std::uint64_t sequence) {
    const std::lock_guard syncLock(syncMutex_);
    if (durableSequence_ >= sequence) {
        return {};
    }
    FB_TRY(syncOutcome_);

    std::unique_lock lock(segmentsMutex_);
    const std::uint64_t reached = lastSequence_;
    const auto files = {std::exchange(previous_, nullptr), current_.file};
    lock.unlock();

    for (const auto& file : files) {
        if (file && syncOutcome_) {
            syncOutcome_ = file->sync();
        }
    }
    if (syncOutcome_) {
        raiseTo(durableSequence_, reached);
    }
    return syncOutcome_;
}

Result<LogWriter::Segment> LogWriter::createSegment() {
    const std::uint64_t number = current_.number + 1;
    auto file = FB_TRY(fileSystem_.open(segmentPath(directory_, number), {.create = true}));
    FB_TRY(fileSystem_.syncDirectory(directory_));
    return Segment{number, std::move(file)};
}

void LogWriter::switchTo(Segment segment) {
    const std::lock_guard lock(segmentsMutex_);
    previous_ = std::exchange(current_, std::move(segment)).file;
    olderBytes_ += segmentBytes_.exchange(0);
}

Status LogWriter::trim(std::uint64_t checkpointSequence) {
    raiseTo(durableSequence_, checkpointSequence);
    std::unique_lock lock(segmentsMutex_);
    const auto closed = std::exchange(previous_, nullptr);
    const std::uint64_t kept = current_.number;
    lock.unlock();

    const auto numbers = FB_TRY(listSegments(fileSystem_, directory_));
    for (const std::uint64_t number : numbers) {
        if (number < kept) {
            FB_TRY(fileSystem_.remove(segmentPath(directory_, number)));
        }
    }
    olderBytes_ = 0;
    return {};
}

} // namespace fernbench::ft
