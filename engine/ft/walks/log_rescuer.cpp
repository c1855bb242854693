#include "engine/ft/walks/log_rescuer.h"

#include "engine/ft/storage/log_format.h"

#include <algorithm>

namespace fernbench::ft {
namespace {

/// Reads a file through a window. A page that the disk cannot give reads as junk.
class ForgivingFile {
public:
    ForgivingFile(File& file, std::uint64_t size) : file_(file), size_(size) {}

    /// At least `length` bytes from `offset`, or all up to the end of the file.
    Bytes from(std::uint64_t offset, std::uint64_t length) {
        length = std::min(length, size_ - offset);
        if (offset + length > start_ + window_.size()) {
            start_ = offset / pageBytes * pageBytes;
            window_.resize(std::min(length + mebibyte, size_ - start_));
            if (!reads(0, window_.size())) {
                readByPages();
            }
        }
        return Bytes(window_).substr(offset - start_);
    }

private:
    bool reads(std::size_t at, std::size_t length) {
        return file_.read(start_ + at, std::span(window_).subspan(at, length)).value_or(0) ==
               length;
    }

    void readByPages() {
        for (std::size_t at = 0; at < window_.size(); at += pageBytes) {
            if (const std::size_t length = std::min<std::size_t>(pageBytes, window_.size() - at);
                !reads(at, length)) {
                window_.replace(at, length, length, '?');
            }
        }
    }

    File& file_;
    std::uint64_t size_;
    std::uint64_t start_ = 0;
    std::string window_;
};

class LogRescuer {
public:
    LogRescuer(std::uint64_t sequence, const std::function<bool(Bytes)>& apply)
        : last_(sequence), apply_(apply) {}

    Status readSegment(File& file, const std::string& path, const Progress& progress) {
        const std::uint64_t size = FB_TRY(file.size());
        ForgivingFile segment(file, size);
        std::uint64_t recordsEnd = 0;
        for (std::uint64_t offset = 0; offset < size;) {
            FB_TRY(report(progress, static_cast<double>(offset), static_cast<double>(size)));
            const Bytes bytes = segment.from(offset, RecordHeader::bytes);
            const auto header = RecordHeader::decode(bytes);
            if (header && mayComeNext(header->sequence, offset, offset - recordsEnd)) {
                const Bytes payload = segment.from(offset + RecordHeader::bytes, header->length)
                                          .substr(0, header->length);
                takeRecord(*header, payload, {path, recordsEnd});
                recordsEnd = offset += RecordHeader::bytes + header->length;
                continue;
            }
            const Bytes passed = bytes.substr(0, bytes.find(RecordHeader::magic[0], 1));
            if (passed.find_first_not_of('\0') != Bytes::npos && !junk_) {
                isCut_ = size - recordsEnd < RecordHeader::bytes;
                junk_ = Place{path, recordsEnd}.text();
            }
            offset += passed.size();
        }
        return {};
    }

    void addTo(LogDamage& damage) const {
        if (lost_ > 0) {
            damage.losses.push_back(fmt::format(
                "{} of the log cannot be read, from {} on. The others were applied. Any row may "
                "lack those changes.",
                lost_ == 1 ? "One commit" : fmt::format("{} commits", lost_), firstLoss_));
        }
        if (junk_ && isCut_) {
            damage.notes.push_back(fmt::format("The log ends in part of a record, at {}. A crash "
                                               "leaves that of a commit that had not returned.",
                                               *junk_));
        } else if (junk_) {
            damage.losses.push_back(
                fmt::format("The end of the log cannot be read, from {} on. Any row may lack the "
                            "changes of the last commits.",
                            *junk_));
        }
    }

private:
    struct Place {
        const std::string& path;
        std::uint64_t offset = 0;

        std::string text() const { return fmt::format("offset {} of {}", offset, path); }
    };

    /// A value may look like a record, so what was skipped must have room for the missing commits.
    bool mayComeNext(std::uint64_t sequence, std::uint64_t offset, std::uint64_t skipped) const {
        const std::uint64_t missing = sequence - last_ - 1;
        return sequence > last_ && (offset == 0 || ((missing > 0) == (skipped > 0) &&
                                                    missing <= skipped / RecordHeader::bytes));
    }

    void takeRecord(const RecordHeader& header, Bytes payload, const Place& place) {
        lose(header.sequence - last_ - 1, place);
        junk_.reset();
        isCut_ = payload.size() < header.length;
        last_ = isCut_ ? header.sequence - 1 : header.sequence;
        if (isCut_) {
            junk_ = place.text();
        } else if (checksum(payload) != header.payloadChecksum || !apply_(payload)) {
            lose(1, place);
        }
    }

    void lose(std::uint64_t commits, const Place& place) {
        if (lost_ == 0 && commits > 0) {
            firstLoss_ = junk_.value_or(place.text());
        }
        lost_ += commits;
    }

    std::uint64_t last_;
    const std::function<bool(Bytes)>& apply_;
    std::uint64_t lost_ = 0;
    std::string firstLoss_;
    /// Where bytes begin that are no record and that no record has yet followed.
    std::optional<std::string> junk_;
    bool isCut_ = false; ///< Whether those are a record that the file's end cuts short.
};

} // namespace

Result<LogDamage> rescueLog(FileSystem& files, const std::string& directory,
                            const Superblock& checkpoint,
                            const std::function<bool(Bytes payload)>& apply,
                            const Progress& progress) {
    std::vector<std::uint64_t> numbers = FB_TRY(listSegments(files, directory));
    std::erase_if(numbers, [&](std::uint64_t number) { return number < checkpoint.firstSegment; });
    LogDamage damage;
    const auto lackFile = [&](const std::string& cause) {
        damage.losses.push_back(fmt::format(
            "Part of the log is lost: {}. Any row may lack the changes of its commits.", cause));
    };
    if (checkpoint.firstSegment != 0 && std::ranges::count(numbers, checkpoint.firstSegment) == 0) {
        lackFile(segmentPath(directory, checkpoint.firstSegment) + " is missing");
    }
    LogRescuer rescuer(checkpoint.sequence, apply);
    const double step = 1 / static_cast<double>(std::max<std::size_t>(numbers.size(), 1));
    double done = 0;
    for (const std::uint64_t number : numbers) {
        const std::string path = segmentPath(directory, number);
        if (const auto file = files.open(path, {.readOnly = true})) {
            FB_TRY(rescuer.readSegment(**file, path, partOf(progress, done, done + step)));
        } else {
            lackFile(file.error().message);
        }
        done += step;
    }
    rescuer.addTo(damage);
    return damage;
}

} // namespace fernbench::ft
