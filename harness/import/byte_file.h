// Reads a file in pieces, unpacking it if it is gzip or zstd.
#pragma once

#include "engine/base/result.h"

#include <memory>

namespace fernbench::workload {

class ByteFile {
public:
    static Result<ByteFile> open(const std::string& path);
    ByteFile(ByteFile&&) noexcept;
    ByteFile& operator=(ByteFile&&) noexcept;
    ~ByteFile();

    /// Appends the next piece; false at the end. Errors do not name the file.
    Result<bool> read(std::string& out);
    /// The share of the file that has been read.
    double progress() const;

private:
    struct State;
    explicit ByteFile(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

} // namespace fernbench::workload
