#include "engine/ft/storage/log_writer.h"

#include <utility>

namespace fernbench::ft {
namespace {

constexpr std::uint64_t zerosLimitBytes = 256 * kibibyte;
constexpr std::uint64_t writeOutBytes = 256 * kibibyte;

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

Result<std::uint64_t> LogWriter::append(std::string& record, std::uint64_t payloadChecksum,
                                        bool willBeSynced) {
    FB_CHECK(current_.file && record.size() >= RecordHeader::bytes);
    const RecordHeader header{static_cast<std::uint32_t>(record.size() - RecordHeader::bytes),
                              lastSequence_ + 1, durableSequence_, payloadChecksum};
    FB_CHECK(header.durableSequence < header.sequence);
    header.encode().copy(record.data(), RecordHeader::bytes);
    const std::uint64_t end = segmentBytes_ + record.size();
    if (end > filledBytes_) {
        // A sync is quicker where the file has not grown, so small records are written over zeros.
        const bool fills = willBeSynced && record.size() < zerosLimitBytes / 8 && end > pageBytes;
        record.resize(record.size() + (fills ? std::min(end, zerosLimitBytes) : 0));
        filledBytes_ = segmentBytes_ + record.size();
    }
    FB_TRY(current_.file->write(segmentBytes_, record));
    appendedBytes_ += end - segmentBytes_.exchange(end);
    writtenBytes_ += record.size();
    return ++lastSequence_;
}

void LogWriter::startWritingOut() {
    std::unique_lock lock(mutex_);
    const std::uint64_t end = segmentBytes_ / writeOutBytes * writeOutBytes;
    const std::uint64_t start = std::exchange(startedBytes_, end);
    const std::shared_ptr<File> file = current_.file;
    lock.unlock();
    if (end > start) {
        file->startWritingOut(start, end - start);
    }
}

Status LogWriter::syncThrough(std::uint64_t sequence) {
    if (durableSequence_ >= sequence) {
        return {};
    }
    std::unique_lock lock(mutex_);
    synced_.wait(lock, [&] { return !isSyncing_ || durableSequence_ >= sequence; });
    if (durableSequence_ >= sequence) {
        return {};
    }
    FB_TRY(syncOutcome_);
    isSyncing_ = true;
    const std::uint64_t reached = lastSequence_;
    const auto files = {std::exchange(previous_, nullptr), current_.file};
    lock.unlock();
    Status outcome;
    for (const auto& file : files) {
        if (file && outcome) {
            outcome = file->sync();
        }
    }
    lock.lock();
    isSyncing_ = false;
    syncOutcome_ = outcome;
    if (outcome) {
        raiseTo(durableSequence_, reached);
    }
    lock.unlock();
    synced_.notify_all();
    return outcome;
}

Result<LogWriter::Segment> LogWriter::createSegment() {
    const std::uint64_t number = current_.number + 1;
    auto file = FB_TRY(fileSystem_.open(segmentPath(directory_, number), {.create = true}));
    FB_TRY(fileSystem_.syncDirectory(directory_));
    return Segment{number, countedFile(std::move(file), counts_)};
}

void LogWriter::switchTo(Segment segment) {
    const std::lock_guard lock(mutex_);
    FB_CHECK(segment.number == current_.number + 1);
    FB_CHECK(!previous_); // Or a sync would pass over its commits.
    previous_ = std::exchange(current_, std::move(segment)).file;
    olderBytes_ += segmentBytes_.exchange(0);
    startedBytes_ = filledBytes_ = 0;
}

Status LogWriter::retire(std::uint64_t checkpointSequence) {
    FB_CHECK(checkpointSequence <= lastSequence_);
    raiseTo(durableSequence_, checkpointSequence);
    std::unique_lock lock(mutex_);
    const auto closed = std::exchange(previous_, nullptr);
    const std::uint64_t kept = current_.number;
    lock.unlock();

    retired_ = FB_TRY(listSegments(fileSystem_, directory_));
    std::erase_if(retired_, [kept](std::uint64_t number) { return number >= kept; });
    olderBytes_ = 0;
    return {};
}

Status LogWriter::removeRetired(std::uint64_t mostBytes) {
    for (; !retired_.empty(); retired_.pop_back()) {
        const std::string path = segmentPath(directory_, retired_.back());
        const auto file = FB_TRY(fileSystem_.open(path, {}));
        const std::uint64_t size = FB_TRY(file->size());
        if (size > mostBytes) {
            return file->truncate(size - mostBytes);
        }
        FB_TRY(fileSystem_.remove(path));
        mostBytes -= size;
    }
    return {};
}

} // namespace fernbench::ft
