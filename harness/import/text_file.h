// Reads a text file as UTF-8, however it was saved: UTF-8 with or without a mark, UTF-16, or
// Windows-1252. Bytes that are not UTF-8 are taken for Windows-1252 wherever they occur.
#pragma once

#include "harness/import/byte_file.h"

namespace fernbench::workload {

class TextFile {
public:
    /// Errors do not name the file.
    static Result<TextFile> open(const std::string& path);

    /// Appends the next piece; false at the end.
    Result<bool> read(std::string& out);
    double progress() const { return file_.progress(); }

private:
    enum class Encoding { Utf8, Utf16LittleEndian, Utf16BigEndian };

    explicit TextFile(ByteFile file) : file_(std::move(file)) {}
    /// These return how much of `raw_` they used.
    std::size_t decodeUtf8(std::string& out, bool isLast) const;
    Result<std::size_t> decodeUtf16(std::string& out) const;

    ByteFile file_;
    Encoding encoding_ = Encoding::Utf8;
    std::string raw_;
};

/// A whole profile or schema, with its lines ending in LF. Errors name the file.
Result<std::string> readTextFile(const std::string& path);

/// The file's name without its extensions.
std::string stemOf(const std::string& path);

} // namespace fernbench::workload
