// Reads a text file as UTF-8, however it was saved.
#pragma once

#include "harness/import/byte_file.h"
#include "harness/import/encoding.h"

#include <optional>

namespace fernbench::workload {

struct TextReading {
    /// If empty, it is recognised where the text first goes beyond ASCII.
    std::string encoding;
    Decoder::BadBytes badBytes = Decoder::BadBytes::Replaced;
    /// For a file that holds binary values too: only a wide encoding is converted.
    bool keepsBytes = false;
    /// Then a zero byte is no sign of UTF-16.
    bool zerosAreValues = false;
};

class TextFile {
public:
    /// Errors do not name the file.
    static Result<TextFile> open(const std::string& path, const TextReading& reading = {});

    /// Appends the next piece, without a byte order mark; false at the end.
    Result<bool> read(std::string& out);
    double progress() const { return file_.progress(); }

    /// Then its pieces are not converted.
    bool givesBytes() const { return givesBytes_; }
    /// Empty while nothing had to be converted.
    std::string encoding() const { return decoder_ ? decoder_->encoding() : ""; }

private:
    TextFile(ByteFile file, Decoder::BadBytes badBytes)
        : file_(std::move(file)), badBytes_(badBytes) {}

    Status fill(std::size_t bytes);
    Status recogniseIfBeyondAscii();

    ByteFile file_;
    Decoder::BadBytes badBytes_;
    std::optional<Decoder> decoder_;
    std::string raw_;
    bool givesBytes_ = false;
    bool isAtStart_ = true;
};

bool isAscii(std::string_view bytes);

/// As UTF-8, for the text among a file's bytes.
Result<std::string> textOf(std::string_view bytes);

/// A whole profile or schema, with its lines ending in LF. Errors name the file.
Result<std::string> readTextFile(const std::string& path);

/// The file's name without its extensions.
std::string stemOf(const std::string& path);

} // namespace fernbench::workload
