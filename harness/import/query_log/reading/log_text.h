// Cuts a log into entries, holding little more than one of them in memory.
#pragma once

#include "harness/import/query_log/log_reader.h"
#include "harness/import/query_log/reading/entry_head.h"
#include "harness/import/text_file.h"

namespace fernbench::workload {

/// Its texts are valid until the next piece is taken.
struct LogPiece {
    enum class Kind { Entry, Banner, Damaged, TooLong, End };

    Kind kind = Kind::End;
    EntryHead head;
    std::string_view text;       ///< A statement, a command's argument or a banner's version.
    bool hasPlaceholder = false; ///< A `?` stands for a value.
    bool mayBeCut = false;       ///< The file ends in it, without its usual ending.
    bool isBeforeDamage = false; ///< What follows it belongs to no entry.
};

class LogText {
public:
    /// Errors do not name the file.
    static Result<LogText> open(const std::string& path);

    Result<LogPiece> next();
    LogFacts::Format format() const { return format_; }
    double progress() const { return file_.progress(); }
    /// Some of the text after the last piece.
    std::string_view unread() const { return std::string_view(buffer_).substr(taken_); }

private:
    explicit LogText(TextFile file) : file_(std::move(file)) {}

    bool isSlow() const { return format_ == LogFacts::Format::Slow; }
    Status recognise();
    void dropCarriageReturns(std::size_t from);
    Status fill(std::size_t bytes);
    bool startsPiece(std::string_view text, bool followsEnd) const;
    std::size_t nextStart(std::string_view text, std::size_t from) const;
    std::size_t endBeyondQuotation(std::string_view text, std::size_t quote, std::size_t end);
    std::size_t cut(std::string_view text, LogPiece& piece);
    Status skipToStart();

    TextFile file_;
    LogFacts::Format format_ = LogFacts::Format::Slow;
    std::string buffer_;
    std::size_t taken_ = 0;
    std::uint64_t dropped_ = 0;       ///< The bytes that came before the buffer.
    std::uint64_t searchedUntil_ = 0; ///< For a quotation's end, in vain.
    bool hasCarriageReturns_ = false;
    bool isAllRead_ = false;
};

} // namespace fernbench::workload
