// A file without a name, for the records that a statement cannot hold in memory.
#pragma once

#include "engine/base/bytes.h"
#include "engine/base/descriptor.h"
#include "engine/base/result.h"

#include <memory>

namespace fernbench::mysql {

/// A record is a key and a payload. Its space is free again when it ends, or the process does.
class ScratchFile {
public:
    static Result<std::unique_ptr<ScratchFile>> make(const std::string& folder);
    explicit ScratchFile(int descriptor) : descriptor_(descriptor) {}

    /// Where the next record will start.
    std::uint64_t size() const { return written_ + pending_.size(); }
    Status append(Bytes key, Bytes payload);
    /// Makes all records readable.
    Status flush();

    /// Reads the records between two offsets.
    class Reader {
    public:
        Reader(const ScratchFile& file, std::uint64_t from, std::uint64_t to)
            : file_(&file), offset_(from), end_(to) {}

        Result<bool> next();
        Bytes key() const { return Bytes(buffer_).substr(keyStart_, keyBytes_); }
        Bytes payload() const {
            return Bytes(buffer_).substr(keyStart_ + keyBytes_, used_ - keyStart_ - keyBytes_);
        }

    private:
        Status need(std::size_t bytes);

        const ScratchFile* file_;
        std::uint64_t offset_; ///< Of what follows the buffer.
        std::uint64_t end_;
        std::string buffer_;
        std::size_t readAhead_ = 4 * kibibyte;
        std::size_t used_ = 0;
        std::size_t keyStart_ = 0;
        std::size_t keyBytes_ = 0;
    };

private:
    Descriptor descriptor_;
    std::uint64_t written_ = 0;
    std::string pending_;
};

} // namespace fernbench::mysql
