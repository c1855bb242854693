// The write-ahead log: one record a commit, in segments that each checkpoint begins anew.
#pragma once

#include "engine/ft/storage/counted_file.h"
#include "engine/ft/storage/log_format.h"

#include <atomic>
#include <condition_variable>
#include <mutex>

namespace fernbench::ft {

/// `append` and `switchTo` need the store's commit lock; any thread may call the rest. Nothing can
/// be appended before the first `switchTo`.
class LogWriter {
public:
    struct Segment {
        std::uint64_t number = 0;
        std::shared_ptr<File> file;
    };

    LogWriter(FileSystem& fileSystem, std::string directory, std::uint64_t lastSegment,
              std::uint64_t lastSequence);

    /// `record` is room for a header, followed by the payload. Returns its sequence number.
    Result<std::uint64_t> append(std::string& record, std::uint64_t payloadChecksum,
                                 bool willBeSynced);
    /// Sends what has gathered on its way to the disk. Left to the sync, a second's worth would
    /// block all other I/O.
    void startWritingOut();

    /// Returns once the commit is durable. One sync serves all who are waiting, and after one has
    /// failed they all fail, since the kernel may have dropped the pages.
    Status syncThrough(std::uint64_t sequence);

    /// Makes the next segment's file, which is slow and so is done outside the commit lock.
    Result<Segment> createSegment();
    void switchTo(Segment segment);
    /// Notes that a checkpoint now holds the commits of the segments before the current one.
    Status retire(std::uint64_t checkpointSequence);
    /// Removes about so many bytes of those. Freeing a long file at once would block all other I/O.
    /// Only the thread that retired them may call this.
    Status removeRetired(std::uint64_t mostBytes);

    std::uint64_t lastSequence() const { return lastSequence_; }
    std::uint64_t sizeBytes() const { return olderBytes_ + segmentBytes_; }
    std::uint64_t segmentBytes() const { return segmentBytes_; }
    std::uint64_t writtenBytes() const { return writtenBytes_; }
    /// Without the zeros that are written ahead.
    std::uint64_t appendedBytes() const { return appendedBytes_; }
    const IoCounts& counts() const { return counts_; }

private:
    FileSystem& fileSystem_;
    const std::string directory_;
    IoCounts counts_;

    std::mutex mutex_;
    std::condition_variable synced_;
    bool isSyncing_ = false;
    Status syncOutcome_;
    Segment current_;
    std::shared_ptr<File> previous_; ///< Until it is synced or retired.
    std::uint64_t startedBytes_ = 0;

    std::uint64_t filledBytes_ = 0; ///< Of the current segment, with records or with zeros.
    std::vector<std::uint64_t> retired_;

    std::atomic<std::uint64_t> lastSequence_;
    std::atomic<std::uint64_t> durableSequence_;
    std::atomic<std::uint64_t> segmentBytes_ = 0;
    std::atomic<std::uint64_t> olderBytes_ = 0;
    std::atomic<std::uint64_t> writtenBytes_ = 0;
    std::atomic<std::uint64_t> appendedBytes_ = 0;
};

} // namespace fernbench::ft
