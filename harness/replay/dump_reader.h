// Streams the statements of an SQL dump of any size, cut as the `mysql` client cuts them.
#pragma once

#include "harness/import/text_file.h"

#include <cstdint>
#include <optional>
#include <string>

namespace fernbench::replay {

struct DumpStatement {
    enum class Kind {
        Table,    ///< CREATE, ALTER or DROP of a table or an index.
        Rows,     ///< INSERT or REPLACE.
        Setting,  ///< SET.
        Database, ///< USE, and CREATE, ALTER or DROP of a database.
        Program,  ///< A view, a trigger, a routine or an event.
        Framing,  ///< Locks, transactions and DISABLE KEYS, which change no row.
        Other,
    };

    Kind kind = Kind::Other;
    /// Its own bytes, without the delimiter and the plain comments before it.
    std::string text;
    /// "CREATE TABLE", "INSERT", "CREATE VIEW": its leading keywords, in capitals.
    std::string verb;
    /// The table, program or database that it is about; empty if that is not plain.
    std::string name;
    /// From the last USE, or else from the dump's heading; empty if there is neither.
    std::string database;
    std::uint64_t line = 0;
};

class DumpReader {
public:
    /// As a server's largest packet.
    static constexpr std::size_t statementLimitBytes = std::size_t{1} << 30;

    /// The file may be packed. Errors name it, and hold none of its values.
    static Result<DumpReader> open(const std::string& path);

    /// False at the end. Fails if the file ends within a string or a comment.
    Result<bool> next(DumpStatement& statement);
    /// The share of the file that has been read.
    double progress() const { return file_.progress(); }
    /// At the end: it began as `mysqldump` writes a dump, and lacks that program's last line.
    bool lacksEnding() const { return lacksEnding_; }

private:
    DumpReader(std::string path, workload::TextFile file)
        : path_(std::move(path)), file_(std::move(file)) {}

    /// Whether so many bytes follow `start_`, after reading on if need be.
    Result<bool> has(std::size_t bytes);
    /// The offset from `start_` just after the next `text` from an offset on; none at the end.
    Result<std::optional<std::size_t>> offsetAfter(std::string_view text, std::size_t from);
    Result<std::size_t> endOfQuoted(std::size_t opening);
    /// The offset after the plain comment that starts at this one, or the same if none does.
    Result<std::size_t> endOfComment(std::size_t offset);
    void noteComment(std::string_view comment);
    /// Passes over blanks, comments and DELIMITER lines. False at the end.
    Result<bool> skipToStatement();
    Result<std::size_t> endOfStatement();
    void consume(std::size_t bytes);
    std::string_view unread() const { return std::string_view(buffer_).substr(start_); }

    std::string path_;
    workload::TextFile file_;
    std::string buffer_;
    std::size_t start_ = 0;
    bool isAtEnd_ = false;
    bool lacksEnding_ = false;
    std::uint64_t line_ = 1;
    std::string delimiter_ = ";";
    std::string database_;
};

} // namespace fernbench::replay
