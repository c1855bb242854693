// Records in the order of their keys, in memory or, beyond the session's sort buffer, on disk. It
// serves ORDER BY, groups, sets, and joins that have no index.
#pragma once

#include "engine/mysql/query/environment.h"
#include "engine/mysql/query/sorting/scratch_file.h"

namespace fernbench::mysql {

/// Records with equal keys keep the order of their adding. All are added before any is read.
class Sorter {
public:
    /// It may drop all but the first `wanted` records.
    explicit Sorter(Environment& environment, std::uint64_t wanted = UINT64_MAX)
        : environment_(environment), wanted_(wanted) {}

    /// False if a record with this key would be dropped.
    bool wants(Bytes key) const { return !cutOff_ || key < *cutOff_; }
    bool add(Bytes key, Bytes payload);

    class Reader {
    public:
        /// False at the end, and after a failure.
        bool next();
        Bytes key() const { return key_; }
        Bytes payload() const { return payload_; }

    private:
        friend class Sorter;
        Reader(const Sorter& sorter, Bytes prefix) : sorter_(sorter), prefix_(prefix) {}
        bool step();

        const Sorter& sorter_;
        Bytes prefix_;
        std::size_t position_ = 0;
        std::optional<ScratchFile::Reader> file_;
        Bytes key_;
        Bytes payload_;
    };
    /// The records whose keys start with `prefix`, which must outlive the reader.
    Reader read(Bytes prefix = {});

private:
    struct Entry {
        std::uint64_t prefix = 0;
        std::size_t offset = 0;
        std::uint32_t keyBytes = 0;
        std::uint32_t payloadBytes = 0;
    };
    /// Where a stretch of the file starts, and the start of its first key.
    struct Landmark {
        std::string key;
        std::uint64_t offset = 0;
    };

    Bytes keyOf(const Entry& entry) const { return {bytes_.data() + entry.offset, entry.keyBytes}; }
    Bytes payloadOf(const Entry& entry) const {
        return {bytes_.data() + entry.offset + entry.keyBytes, entry.payloadBytes};
    }
    void sort();
    void dropUnwanted();
    Status writeRun();
    Status mergeRuns();
    Status mergeInto(ScratchFile& out, std::span<const std::uint64_t> bounds);
    Status finish();

    Environment& environment_;
    std::uint64_t wanted_;
    std::optional<std::string> cutOff_;
    bool isFinished_ = false;
    std::string bytes_;
    std::vector<Entry> entries_;

    std::unique_ptr<ScratchFile> file_;
    std::vector<std::uint64_t> runBounds_; ///< Each run's start, and the last one's end.
    std::vector<Landmark> landmarks_;
};

} // namespace fernbench::mysql
