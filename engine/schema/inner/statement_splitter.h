// Cuts a script into statements as the `mysql` client does, while the script arrives in pieces.

#pragma once

#include "engine/schema/dump.h"
#include "engine/schema/inner/notices.h"

#include <optional>

namespace fernbench::schema {

struct ScriptStatement {
    enum class Kind {
        Definition, ///< It may change a table's definition.
        Other,      ///< It cannot, so its text is not kept.
        Line,       ///< No SQL: a command to the client, or stray text. It ends with its line.
    };

    Kind kind = Kind::Line;
    /// Its first word, in lower case.
    std::string verb;
    /// Without comments, but with its line breaks and with what a server runs of `/*! ... */`.
    std::string text;
    int line = 0;
    /// A semicolon ended it while another delimiter was set, so more may belong to it.
    bool isContinued = false;
};

class StatementSplitter {
public:
    StatementSplitter(const TextSource& source, int firstLine)
        : source_(source), line_(firstLine) {}

    /// Empty at the end. Within a routine, all is a `Definition`, whatever its first word.
    Result<std::optional<ScriptStatement>> next(bool isInRoutine);

    bool hasOwnDelimiter() const { return delimiter_ != ";"; }

    /// What is wrong with a text that ended within a quotation or a comment.
    const std::optional<Loss>& unclosed() const { return unclosed_; }

private:
    /// Whether so many characters are left. The source's failure ends the text.
    bool has(std::size_t count) { return buffer_.size() - place_ >= count || fill(count); }
    bool fill(std::size_t count);
    std::string_view ahead(std::size_t count);
    bool at(std::string_view text) { return ahead(text.size()) == text; }
    /// These add what they pass to `kept`, unless that is null.
    void pass(std::size_t count, std::string* kept);
    void passAllBut(std::string_view stops, std::string* kept);
    void passQuotation(std::string* kept);
    bool passComment(std::string* kept);

    void skipToStatement();
    bool acceptEnd(ScriptStatement& statement);
    void readDelimiter();
    void readLine(ScriptStatement& statement);
    void readSql(ScriptStatement& statement);

    const TextSource& source_;
    std::string buffer_;
    std::size_t place_ = 0;
    std::size_t keptBytes_ = 0;
    int line_;
    std::string delimiter_ = ";";
    bool isInVersionedComment_ = false;
    bool isExhausted_ = false;
    Status failure_;
    std::optional<Loss> unclosed_;
};

} // namespace fernbench::schema
